opcts_test_suite(bench opcts::runner)
add_dependencies(bench_tests opcts minimal_plugin)
target_compile_definitions(bench_tests PRIVATE MINIMAL_PLUGIN="$<TARGET_FILE:minimal_plugin>")
