opcts_test_suite(runner opcts::runner)
add_dependencies(runner_tests opcts)
