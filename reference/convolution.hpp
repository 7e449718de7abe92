#pragma once

#include <algorithm>

#include "opcts/reference/reference.hpp"
#include "opcts/reference/sums.hpp"

// What conv and deconv share, which is all but how their sums come about.
namespace opcts::reference {

/// How many pixels' windows to hold at once, which bounds the memory for them.
inline Index pixels_at_once(Index pixels, Index window_size) {
  constexpr Index most_pixels = 256;
  constexpr Index most_numbers = 1 << 23;
  return std::clamp<Index>(std::min(pixels, most_numbers / std::max<Index>(window_size, 1)), 1, most_pixels);
}

/// A `Problem` derives from this, and adds `Numbers sums(std::span<const Numbers> operands) const`.
template <class Params>
struct Convolution {
  Params params;
  TensorInfo input;
  TensorInfo weights;
  TensorInfo output;

  Convolution(const Params& given, const Tensor& x, const Tensor& w, const Tensor* bias)
      : params(given),
        input(x.info()),
        weights(w.info()),
        output(given.output(input, weights, bias != nullptr ? &bias->info() : nullptr)) {}
};

template <class Problem, class Params>
Expected convolve(const Tensor& input, const Tensor& weights, const Tensor* bias, const Params& params) {
  const Problem problem(params, input, weights, bias);
  return finish_sums(problem.output, problem.sums(operands_of(input, weights, bias)), problem.input,
                     problem.weights, problem.output.layout == Layout::nchw ? 1 : 3);
}

template <class Problem>
std::vector<Expected> expect_convolution(const Case& test, std::span<const Tensor> inputs) {
  const auto params = decltype(Problem::params)::from(test);
  const Tensor* bias = inputs.size() > 2 ? &inputs[2] : nullptr;
  if (is_quantized(test.dtype())) return only(convolve<Problem>(inputs[0], inputs[1], bias, params));
  const Problem problem(params, inputs[0], inputs[1], bias);
  const auto sums = [&](std::span<const Numbers> operands) { return problem.sums(operands); };
  return only(expect_sums(problem.output, inputs, sums, params.terms(problem.weights), bias != nullptr));
}

}  // namespace opcts::reference
