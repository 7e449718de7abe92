opcts_test_suite(reference)
