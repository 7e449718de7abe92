opcts_test_suite(core)
