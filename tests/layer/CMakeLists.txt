# An OpenCL layer that makes any driver misbehave. layer.hpp says how to use it and how to add a fault.
file(GLOB sources CONFIGURE_DEPENDS *.cpp faults/*.cpp)
add_library(opcts_fault_layer MODULE ${sources})
target_include_directories(opcts_fault_layer PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_features(opcts_fault_layer PRIVATE cxx_std_20)
# Reproducers load it too, and they have no sanitizer's runtime.
target_compile_options(opcts_fault_layer PRIVATE -O0 -fno-sanitize=all)
target_link_options(opcts_fault_layer PRIVATE -fno-sanitize=all)
opcts_compile_options(opcts_fault_layer)
set_target_properties(opcts_fault_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
