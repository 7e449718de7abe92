# A project of its own: copy this folder anywhere. It takes an installed opcts, or fetches one from OPCTS_URL.
cmake_minimum_required(VERSION 3.25)
project(opcts_examples LANGUAGES C CXX)

set(OPCTS_URL "" CACHE STRING "The git URL to fetch opcts from")
set(OPCTS_TAG main CACHE STRING "The tag, branch or commit to fetch")

if(OPCTS_URL)
  include(FetchContent)
  FetchContent_Declare(opcts GIT_REPOSITORY ${OPCTS_URL} GIT_TAG ${OPCTS_TAG})
  FetchContent_MakeAvailable(opcts)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(opcts REQUIRED COMPONENTS reference fixtures plugin OPTIONAL_COMPONENTS gpu)
endif()
enable_testing()

# Makes NAME.so.
function(add_plugin name)
  add_library(${name}_plugin MODULE ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name} CXX_STANDARD 17)
  target_link_libraries(${name}_plugin PRIVATE opcts::plugin)
  if(NOT PROJECT_IS_TOP_LEVEL)
    # Inside opcts's own build, only those that a test asks for are built.
    set_target_properties(${name}_plugin PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Makes the program NAME from library/NAME.cpp, and a test that runs it.
function(add_program name)
  add_executable(example_${name} library/${name}.cpp)
  target_link_libraries(example_${name} PRIVATE ${ARGN})
  add_test(NAME example_${name} COMMAND example_${name})
endfunction()

add_plugin(minimal minimal_plugin/shuffle.c)
add_plugin(extension extension/operators.c)

add_program(reference opcts::reference)
set_tests_properties(example_reference PROPERTIES PASS_REGULAR_EXPRESSION "^0 3 1 4 2 5")
if(TARGET opcts::gpu)
  find_package(OpenCL REQUIRED)
  add_program(own_queue opcts::gpu OpenCL::OpenCL)
  set_tests_properties(example_own_queue PROPERTIES PASS_REGULAR_EXPRESSION "^0 3 1 4 2 5")
endif()

# The rest needs other libraries, and each is built if its library is found.

find_package(doctest QUIET)
if(doctest_FOUND)
  add_program(with_doctest opcts::fixtures doctest::doctest)
endif()

find_package(GTest QUIET)
if(GTest_FOUND)
  add_program(with_googletest opcts::fixtures GTest::gtest_main)
endif()

# Both libraries' Debian packages need OpenCL.
find_package(OpenCL)
if(NOT OpenCL_FOUND)
  return()
endif()

find_package(CLBlast QUIET)
if(CLBlast_FOUND)
  add_plugin(clblast clblast/plugin.cpp)
  target_link_libraries(clblast_plugin PRIVATE clblast OpenCL::OpenCL)
endif()

find_package(dnnl QUIET)
if(dnnl_FOUND)
  file(GLOB onednn_sources CONFIGURE_DEPENDS onednn/*.cpp)
  add_plugin(onednn ${onednn_sources})
  target_link_libraries(onednn_plugin PRIVATE DNNL::dnnl)
endif()
