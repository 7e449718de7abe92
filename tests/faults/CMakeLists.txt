find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

opcts_test_suite(faults opcts::gpu)
add_dependencies(faults_tests opcts opcts_fault_layer)
target_compile_definitions(faults_tests PRIVATE OPCTS_FAULT_LAYER="$<TARGET_FILE:opcts_fault_layer>")

add_executable(list_programs list_programs.cpp)
target_link_libraries(list_programs PRIVATE opcts::gpu opcts::datasets)
opcts_compile_options(list_programs)

add_executable(judge_kernels judge_kernels.cpp)
target_link_libraries(judge_kernels PRIVATE opcts::gpu opcts::fixtures opcts::runner)
opcts_compile_options(judge_kernels)

set(apis --api opencl)
if(OPCTS_GLES)
  list(APPEND apis --api gles)
endif()

file(GLOB families CONFIGURE_DEPENDS planted/*.toml)
foreach(entries IN LISTS families)
  cmake_path(GET entries STEM family)
  add_test(NAME "faults: the quick level catches the faults planted in ${family}"
           COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/ci/mutation/planted.py
                   --program $<TARGET_FILE:opcts> ${apis} ${entries})
endforeach()

add_test(NAME "faults: every kernel file is in a sample of mutants"
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/ci/mutation/samples.py)

# Every survivor of these files has a reason, and a mutant's place in the sample depends on its own line alone.
add_test(NAME "faults: a sample of mutants dies"
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/ci/mutation/score.py @samples/portable.args
                 --share 0.03 --least 0 --build ${PROJECT_BINARY_DIR} ${apis}
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
