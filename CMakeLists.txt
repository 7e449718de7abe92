cmake_minimum_required(VERSION 3.25)
project(opcts VERSION 0.1.0 DESCRIPTION "Conformance suite for neural-network operators on GPUs"
        LANGUAGES C CXX)

option(OPCTS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(ci/cmake/modules.cmake)

add_subdirectory(core)
add_subdirectory(reference)
add_subdirectory(datasets)
add_subdirectory(validation)
add_subdirectory(fixtures)
add_subdirectory(kernels)
add_subdirectory(gpu)
add_subdirectory(runner)

if(OPCTS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
