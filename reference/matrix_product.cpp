#include "opcts/reference/matrix_product.hpp"

namespace opcts::reference {

// In eigen_product.cpp.
decltype(multiply) multiply_baseline, multiply_avx2, multiply_avx512;

void multiply(const MatrixView& left, const MatrixView& right, Index rows, Index depth, Index columns,
              double* product) {
  auto* fastest = multiply_baseline;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) fastest = multiply_avx2;
  if (__builtin_cpu_supports("avx512f")) fastest = multiply_avx512;
#endif
  fastest(left, right, rows, depth, columns, product);
}

}  // namespace opcts::reference
