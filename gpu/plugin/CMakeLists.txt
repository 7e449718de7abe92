# The header that plug-ins include. It needs no OpenCL, so it is there in every build.
find_package(dlpack REQUIRED)

add_library(opcts_plugin INTERFACE)
add_library(opcts::plugin ALIAS opcts_plugin)
target_include_directories(opcts_plugin INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(opcts_plugin INTERFACE dlpack::dlpack)
