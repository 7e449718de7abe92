# Programs that ci/extended builds with other compilers. As a project of its own, this needs no OpenCL.
cmake_minimum_required(VERSION 3.25)
project(opcts_standalone LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  set(OPCTS_GPU OFF)
  add_subdirectory(../.. opcts)
endif()

add_executable(fingerprint EXCLUDE_FROM_ALL fingerprint.cpp)
target_link_libraries(fingerprint PRIVATE opcts::fixtures)

# The runner's parsers, without the rest of it.
set(runner ${opcts_SOURCE_DIR}/runner)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/opcts)
file(CREATE_LINK ${runner} ${PROJECT_BINARY_DIR}/include/opcts/runner SYMBOLIC)
set(sources_of_npy ${runner}/npy/header.cpp ${runner}/npy/reader.cpp)
set(sources_of_baseline results/baseline.cpp results/baseline_line.cpp results/symptoms.cpp results/result.cpp
                        results/error_map.cpp descriptor.cpp digest.cpp files.cpp list_entry.cpp spool.cpp)
list(TRANSFORM sources_of_baseline PREPEND ${runner}/)

foreach(name case_name baseline npy)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz_${name}.cpp)
  if(PROJECT_IS_TOP_LEVEL)
    target_sources(fuzz_${name} PRIVATE ${sources_of_${name}})
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_BINARY_DIR}/include)
  target_link_libraries(fuzz_${name} PRIVATE opcts::fixtures -fsanitize=fuzzer)
endforeach()
