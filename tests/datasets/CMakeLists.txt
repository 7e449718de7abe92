opcts_test_suite(datasets opcts::gpu)
