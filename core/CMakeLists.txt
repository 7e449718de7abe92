find_package(fmt REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

opcts_module(core)
opcts_registry(opcts_core FOLDER ops HEADER opcts/core/contract.hpp NAMESPACE opcts
               ENTRY Contract FUNCTION contracts)
target_link_libraries(opcts_core PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
