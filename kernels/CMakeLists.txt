# Turns every kernel file into a string of the library, which finds it by its name without the folder.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *.kernel *.cl *.h *.comp)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp)
add_custom_command(OUTPUT ${embedded}
                   COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DOUTPUT=${embedded}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
                   DEPENDS ${kernel_files} embed.cmake COMMENT "Embedding the kernels" VERBATIM)
add_custom_target(opcts_kernels DEPENDS ${embedded})
set(OPCTS_EMBEDDED_KERNELS ${embedded} PARENT_SCOPE)
