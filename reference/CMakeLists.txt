find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(xtensor REQUIRED)

opcts_module(reference)
opcts_registry(opcts_reference FOLDER ops HEADER opcts/reference/reference.hpp NAMESPACE opcts::reference
               ENTRY Reference FUNCTION references)
target_link_libraries(opcts_reference PUBLIC opcts::core
                      PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:xtensor>)
