#include "opcts/reference/ops/deconv.hpp"

#include "opcts/reference/convolution.hpp"
#include "opcts/reference/matrix_product.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {
namespace {

struct Problem : Convolution<Deconv> {
  using Convolution::Convolution;

  // A pixel's channels times the weights make a window of products, which is added to the output.
  Numbers sums(std::span<const Numbers> operands) const {
    Numbers result(output.elements());
    auto out = nchw(result.data(), output);
    if (operands.size() > 2)
      for_each_element(output, [&](Index n, Index c, Index h, Index w) { out(n, c, h, w) = operands[2][c]; });
    if (input.elements() == 0) return result;

    const Image in = input.image();
    const Sliding sliding = params.sliding(weights);
    const Index group_inputs = in.c / params.groups;
    const Index group_outputs = weights.image().c;
    const Index window_size = group_outputs * sliding.taps();
    const Index pixels = in.h * in.w;
    const auto x = nchw(operands[0].data(), input);
    const bool planar = input.layout == Layout::nchw;
    const Index at_once = pixels_at_once(pixels, window_size);
    Numbers products(at_once * window_size);

    for_each_point(Box::whole({in.n, params.groups, ceil_div(pixels, at_once)}), [&](const Dims& at) {
      const Index n = at[0], group = at[1], first = at[2] * at_once;
      const Index count = std::min(at_once, pixels - first);
      multiply({&x(n, group * group_inputs, first / in.w, first % in.w), planar ? pixels : in.c, planar},
               {&operands[1][group * group_inputs * window_size], window_size}, count, group_inputs,
               window_size, products.data());
      for_each_row_entry(sliding, {first, count, in.w, group_outputs, window_size}, products.data(),
                         &out(n, group * group_outputs, 0, 0), output,
                         [](double product, double& sum) { sum += product; });
    });
    return result;
  }
};

}  // namespace

Tensor deconv(const Tensor& input, const Tensor& weights, const Tensor* bias, const Deconv& params) {
  return convolve<Problem>(input, weights, bias, params).value;
}

void add_deconv(Registry<Reference>& registry) { registry.add("deconv", expect_convolution<Problem>); }

}  // namespace opcts::reference
