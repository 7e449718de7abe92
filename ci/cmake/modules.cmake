# Makes the library opcts::NAME from every source under the current folder, less those that match EXCLUDE.
# Its headers are reachable as "opcts/NAME/..." only by targets that link it, which enforces the layering.
function(opcts_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(opcts_${name} STATIC ${sources})
  add_library(opcts::${name} ALIAS opcts_${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    # A project that fetches this one builds only what it links.
    set_target_properties(opcts_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()

  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/opcts)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/opcts/${name} SYMBOLIC)
  target_include_directories(opcts_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_compile_features(opcts_${name} PUBLIC cxx_std_20)
  opcts_compile_options(opcts_${name})
endfunction()

function(opcts_compile_options target)
  # Contraction would make generated data and references depend on the compiler and the CPU.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           -Wno-sign-compare -ffp-contract=off)
  # g++ 12 raises these falsely inside std::variant and std::string once it inlines them.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-free-nonheap-object -Wno-maybe-uninitialized -Wno-restrict>)
endfunction()

# Defines `Registry<ENTRY>& NAMESPACE::FUNCTION()`, filled by `add_FILE(registry)` from each FOLDER/FILE.cpp.
# The calls are generated because static self-registration is dropped from static archives.
function(opcts_registry target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;EXCLUDE;HEADER;NAMESPACE;ENTRY;FUNCTION" "")
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FOLDER}/*.cpp)
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(APPEND declarations "void add_${stem}(Registry<${arg_ENTRY}>& registry);\n")
    string(APPEND calls "    add_${stem}(filled);\n")
  endforeach()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/registry.cpp.in ${generated} @ONLY)
  target_sources(${target} PRIVATE ${generated})
endfunction()
