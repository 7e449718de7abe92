// Compiled once for each instruction set, with OPCTS_MULTIPLY as the function's name.

#include <Eigen/Core>

#include "opcts/reference/matrix_product.hpp"

namespace opcts::reference {
namespace {

template <int Order>
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Order>;

template <class Use>
void with_map(const MatrixView& view, Index rows, Index columns, Use use) {
  using Stride = Eigen::OuterStride<>;
  if (view.transposed) {
    use(Eigen::Map<const Matrix<Eigen::ColMajor>, 0, Stride>(view.data, rows, columns, Stride(view.stride)));
  } else {
    use(Eigen::Map<const Matrix<Eigen::RowMajor>, 0, Stride>(view.data, rows, columns, Stride(view.stride)));
  }
}

}  // namespace

void OPCTS_MULTIPLY(const MatrixView& left, const MatrixView& right, Index rows, Index depth, Index columns,
                    double* product) {
  Eigen::Map<Matrix<Eigen::RowMajor>> result(product, rows, columns);
  with_map(left, rows, depth, [&](const auto& a) {
    with_map(right, depth, columns, [&](const auto& b) { result.noalias() = a * b; });
  });
}

}  // namespace opcts::reference
