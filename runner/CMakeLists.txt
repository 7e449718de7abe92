option(OPCTS_ONNX "Build the onnx command and --model, which need libonnx" ON)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(left_out "^main\\.cpp$")
if(OPCTS_ONNX)
  string(APPEND left_out "|^without_onnx\\.cpp$")
else()
  string(APPEND left_out "|^onnx/|^commands/onnx\\.cpp$")
endif()

opcts_module(runner EXCLUDE "${left_out}")
opcts_registry(opcts_runner FOLDER commands EXCLUDE "${left_out}" HEADER opcts/runner/command.hpp
               NAMESPACE opcts::runner ENTRY CommandPointer FUNCTION commands)
target_include_directories(opcts_runner SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(opcts_runner PUBLIC opcts::fixtures opcts::gpu opcts::plugin nlohmann_json::nlohmann_json
                      PRIVATE CLI11::CLI11 pugixml::pugixml Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS OPCTS_VERSION="${PROJECT_VERSION}")
# Arguments are parsed once, and CLI11 compiles several times faster unoptimized.
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(OPCTS_ONNX)
  find_package(Protobuf REQUIRED)
  find_package(ONNX REQUIRED)
  opcts_registry(opcts_runner FOLDER onnx/ops HEADER opcts/runner/onnx/importer.hpp NAMESPACE opcts::onnx
                 ENTRY Importer FUNCTION importers)
  target_link_libraries(opcts_runner PRIVATE onnx_proto protobuf::libprotobuf)
endif()

add_executable(opcts main.cpp)
target_link_libraries(opcts PRIVATE opcts::runner)
opcts_compile_options(opcts)
set_target_properties(opcts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
