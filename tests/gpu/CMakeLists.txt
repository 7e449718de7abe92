find_package(OpenCL REQUIRED)

opcts_test_suite(gpu opcts::gpu OpenCL::OpenCL)
add_dependencies(gpu_tests opcts)
