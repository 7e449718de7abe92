find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(doctest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(opcts_test_support STATIC ${support_sources})
target_include_directories(opcts_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(opcts_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(opcts_test_support PUBLIC opcts::fixtures doctest::doctest rapidcheck)
opcts_compile_options(opcts_test_support)
# Only the suites that run the program depend on it: add_dependencies(NAME_tests opcts).
set_source_files_properties(support/program.cpp PROPERTIES
                            COMPILE_DEFINITIONS OPCTS_PROGRAM="${PROJECT_BINARY_DIR}/opcts")

# Makes the program NAME_tests from the current folder's *_test.cpp, linked to the further arguments.
function(opcts_test_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE opcts_test_support ${ARGN})
  opcts_compile_options(${name}_tests)
  # Test code only drives the product, and compiles several times faster unoptimized.
  target_compile_options(${name}_tests PRIVATE -O0)
  doctest_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES TIMEOUT 2400)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_executable(reference_times ${PROJECT_SOURCE_DIR}/ci/bench/reference_times.cpp)
target_link_libraries(reference_times PRIVATE opcts::reference opcts::datasets)
opcts_compile_options(reference_times)
