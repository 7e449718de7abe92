opcts_test_suite(gpu opcts::gpu)
add_dependencies(gpu_tests opcts)
