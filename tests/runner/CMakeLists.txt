find_package(pugixml REQUIRED)

opcts_test_suite(runner opcts::runner pugixml::pugixml)
target_sources(runner_tests PRIVATE rig.cpp)
target_compile_definitions(runner_tests PRIVATE OPCTS_FAULT_LAYER="$<TARGET_FILE:opcts_fault_layer>")
add_dependencies(runner_tests opcts opcts_fault_layer)
