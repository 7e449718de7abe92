opcts_module(validation)
target_link_libraries(opcts_validation PUBLIC opcts::core)
