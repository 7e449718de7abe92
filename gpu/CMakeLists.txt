find_package(OpenCL REQUIRED)

opcts_module(gpu EXCLUDE "^gles/")
opcts_registry(opcts_gpu FOLDER variants HEADER opcts/gpu/variant.hpp NAMESPACE opcts::gpu
               ENTRY Variant FUNCTION variants)
target_sources(opcts_gpu PRIVATE ${OPCTS_EMBEDDED_KERNELS})
set_source_files_properties(${OPCTS_EMBEDDED_KERNELS} PROPERTIES GENERATED ON)
add_dependencies(opcts_gpu opcts_kernels)
target_link_libraries(opcts_gpu PUBLIC opcts::core OpenCL::OpenCL)
