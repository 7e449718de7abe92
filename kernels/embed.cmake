# Writes OUTPUT, a C++ source that holds the text of FILES.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  if(name IN_LIST names)
    message(FATAL_ERROR "Two kernel files are named ${name}")
  endif()
  list(APPEND names ${name})
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"opcts/gpu/kernel_library.hpp\"

std::span<const opcts::gpu::KernelFile> opcts::gpu::embedded_kernel_files() {
  static const KernelFile files[] = {
${entries}  };
  return files;
}
")
