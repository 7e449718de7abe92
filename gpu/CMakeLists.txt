option(OPCTS_GLES "Build the GLES back end, which needs the EGL and GLES headers" ${PROJECT_IS_TOP_LEVEL})

find_package(OpenCL REQUIRED)

if(OPCTS_GLES)
  opcts_module(gpu)
  find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
  find_path(GLES_INCLUDE_DIR GLES3/gl31.h REQUIRED)
  target_include_directories(opcts_gpu SYSTEM PRIVATE ${EGL_INCLUDE_DIR} ${GLES_INCLUDE_DIR})
  target_compile_definitions(opcts_gpu PUBLIC OPCTS_GLES)
else()
  opcts_module(gpu EXCLUDE "^gles/")
endif()

opcts_registry(opcts_gpu FOLDER variants HEADER opcts/gpu/variant.hpp NAMESPACE opcts::gpu
               ENTRY Variant FUNCTION variants)
target_sources(opcts_gpu PRIVATE ${OPCTS_EMBEDDED_KERNELS})
set_source_files_properties(${OPCTS_EMBEDDED_KERNELS} PROPERTIES GENERATED ON)
add_dependencies(opcts_gpu opcts_kernels)

# Only headers: the OpenCL loader and EGL are opened at run time.
target_include_directories(opcts_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${OpenCL_INCLUDE_DIRS}>)
target_link_libraries(opcts_gpu PUBLIC opcts::core PRIVATE $<BUILD_INTERFACE:opcts::plugin> ${CMAKE_DL_LIBS})
