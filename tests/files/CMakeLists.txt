opcts_test_suite(files opcts::runner)
add_dependencies(files_tests opcts)
