# The manual describes the whole program.
if(OPCTS_ONNX AND OPCTS_GLES)
  find_program(PROTOC protoc REQUIRED)
  find_path(ONNX_PROTO_DIR onnx.proto PATH_SUFFIXES onnx REQUIRED)
  opcts_test_suite(docs)
  target_sources(docs_tests PRIVATE manual.cpp)
  add_dependencies(docs_tests opcts minimal_plugin)
  target_compile_definitions(docs_tests PRIVATE
    MINIMAL_PLUGIN="$<TARGET_FILE:minimal_plugin>"
    PROTOC="${PROTOC}"
    ONNX_PROTO_DIR="${ONNX_PROTO_DIR}"
    SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BINARY_DIR="${PROJECT_BINARY_DIR}"
    CMAKE_PROGRAM="${CMAKE_COMMAND}")
endif()
