find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

opcts_module(datasets)
opcts_registry(opcts_datasets FOLDER ops HEADER opcts/datasets/dataset.hpp NAMESPACE opcts::datasets
               ENTRY Dataset FUNCTION datasets)
target_include_directories(opcts_datasets SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(opcts_datasets PUBLIC opcts::core)
