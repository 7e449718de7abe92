find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(xtensor REQUIRED)

opcts_module(reference EXCLUDE eigen_product)
opcts_registry(opcts_reference FOLDER ops HEADER opcts/reference/reference.hpp NAMESPACE opcts::reference
               ENTRY Reference FUNCTION references)
target_link_libraries(opcts_reference PUBLIC opcts::core
                      PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:xtensor>)

# Eigen picks its instructions as it compiles, so the matrix product is compiled for each set that pays. Each
# copy gets its own Eigen namespace and inlines the rest, or the linker could mix their code.
function(opcts_matrix_product set)
  add_library(opcts_multiply_${set} OBJECT eigen_product.cpp)
  target_compile_definitions(opcts_multiply_${set} PRIVATE OPCTS_MULTIPLY=multiply_${set} Eigen=Eigen_${set})
  target_include_directories(opcts_multiply_${set} PRIVATE ${PROJECT_BINARY_DIR}/include/reference)
  target_link_libraries(opcts_multiply_${set} PRIVATE opcts::core Eigen3::Eigen)
  target_compile_options(opcts_multiply_${set} PRIVATE -O2 ${ARGN})
  target_sources(opcts_reference PRIVATE $<TARGET_OBJECTS:opcts_multiply_${set}>)
endfunction()

opcts_matrix_product(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  opcts_matrix_product(avx2 -mavx2 -mfma)
  opcts_matrix_product(avx512 -mavx512f -mfma)
endif()

# At -O2, g++ 12 vectorizes only loops whose length it knows.
target_compile_options(opcts_reference PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic -funswitch-loops>)
