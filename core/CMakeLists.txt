find_package(fmt REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

opcts_module(core)
opcts_registry(opcts_core FOLDER ops HEADER opcts/core/contract.hpp NAMESPACE opcts
               ENTRY Contract FUNCTION contracts)
target_link_libraries(opcts_core PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# At -O2, g++ 12 vectorizes only loops whose length it knows.
set_source_files_properties(number.cpp placement.cpp PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
