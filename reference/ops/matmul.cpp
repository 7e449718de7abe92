#include "opcts/reference/ops/matmul.hpp"

#include <cmath>

#include "opcts/reference/matrix_product.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/sums.hpp"

namespace opcts::reference {
namespace {

// The row-major position in `shape` of the element that is broadcast to `at`.
Index broadcast_position(const Dims& shape, const Dims& at) {
  Index position = 0;
  for (int axis = 0; axis < shape.rank(); ++axis)
    position = position * shape[axis] + at[at.rank() - shape.rank() + axis] % shape[axis];
  return position;
}

struct Problem {
  Matmul params;
  TensorInfo input;
  TensorInfo weights;
  /// Null where beta leaves it unread.
  const Tensor* bias;
  TensorInfo output;

  Problem(const Matmul& matmul, const Tensor& a, const Tensor& b, const Tensor* c)
      : params(matmul),
        input(a.info()),
        weights(b.info()),
        bias(matmul.beta != 0 ? c : nullptr),
        output(matmul.output(input, weights, c != nullptr ? &c->info() : nullptr)) {}

  // `scale(sum, alpha)` scales each sum of products.
  template <class Scale>
  Numbers sums(std::span<const Numbers> operands, Scale scale, double beta) const {
    const Matrices a = params.left(input.shape);
    const Matrices b = params.right(weights.shape);
    const Index depth = a.columns;
    Numbers result(output.elements());
    if (result.empty()) return result;
    double* sum = result.data();
    for_each_point(Box::whole(params.product(input.shape, weights.shape).batch), [&](const Dims& at) {
      if (depth == 0) return;
      multiply({&operands[0][broadcast_position(a.batch, at) * a.rows * depth],
                params.transpose_input ? a.rows : depth, params.transpose_input},
               {&operands[1][broadcast_position(b.batch, at) * depth * b.columns],
                params.transpose_weights ? depth : b.columns, params.transpose_weights},
               a.rows, depth, b.columns, sum);
      sum += a.rows * b.columns;
    });
    for (double& number : result) number = scale(number, double{params.alpha});
    if (bias == nullptr) return result;

    const Index row_step = broadcast_position(bias->shape(), {1, 0});
    const Index column_step = broadcast_position(bias->shape(), {0, 1});
    for (Index row = 0; row < std::ssize(result) / b.columns; ++row) {
      const double* terms = &operands[2][row % a.rows * row_step];
      for (Index column = 0; column < b.columns; ++column)
        result[row * b.columns + column] += beta * terms[column * column_step];
    }
    return result;
  }

  Numbers sums(std::span<const Numbers> operands) const {
    return sums(operands, std::multiplies(), params.beta);
  }

  Expected finished(const Tensor& a, const Tensor& b) const {
    return finish_sums(output, sums(operands_of(a, b, bias)), input, weights, output.shape.rank() - 1);
  }
};

std::vector<Expected> expect_matmul(const Case& test, std::span<const Tensor> inputs) {
  const Matmul params = Matmul::from(test);
  const Problem problem(params, inputs[0], inputs[1], inputs.size() > 2 ? &inputs[2] : nullptr);
  if (is_quantized(test.dtype())) return only(problem.finished(inputs[0], inputs[1]));

  const auto sums = [&](std::span<const Numbers> operands) { return problem.sums(operands); };
  const auto magnitudes = [&](std::span<const Numbers> operands) {
    return problem.sums(operands, scaled_magnitude, std::abs(params.beta));
  };
  const bool has_bias = problem.bias != nullptr;
  Expected expected =
      expect_sums(problem.output, inputs, sums, params.left(inputs[0].shape()).columns, has_bias, magnitudes);
  // A term is scaled once, and the two scaled parts are then added.
  if (params.alpha != 1 || (has_bias && params.beta != 1)) expected.further_roundings = has_bias ? 2 : 1;
  return only(std::move(expected));
}

}  // namespace

Tensor matmul(const Tensor& input, const Tensor& weights, const Tensor* bias, const Matmul& params) {
  return Problem(params, input, weights, bias).finished(input, weights).value;
}

void add_matmul(Registry<Reference>& registry) {
  registry.add("matmul", expect_matmul);
  registry.add("gemm", expect_matmul);
}

}  // namespace opcts::reference
