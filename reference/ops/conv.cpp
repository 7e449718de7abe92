#include "opcts/reference/ops/conv.hpp"

#include <algorithm>

#include "opcts/reference/convolution.hpp"
#include "opcts/reference/matrix_product.hpp"

namespace opcts::reference {
namespace {

Dims strides_by_meaning(const TensorInfo& info) { return to_nchw(dense_strides(info.shape), info.layout); }

struct Problem : Convolution<Conv> {
  using Convolution::Convolution;

  // Gives each of `count` pixels from `first` on a row of what its window holds, ordered like one filter.
  // for_each_row_entry does the same, but takes a third longer for depthwise and 1x1 filters.
  void gather_windows(const double* channels, Index first, Index count, Numbers& rows) const {
    const Sliding sliding = params.sliding(weights);
    const Image image = input.image();
    const Index across = output.image().w;
    const Index depth = weights.image().c;
    const Dims in_image = strides_by_meaning(input);
    const Dims in_row = strides_by_meaning(weights);
    rows.assign(count * in_row[0], 0);
    for (Index i = 0; i < count; ++i) {
      const Index top = sliding.rows().tap_position((first + i) / across, 0);
      const Index left = sliding.columns().tap_position((first + i) % across, 0);
      for (Index ky = 0, y = top; ky < sliding.kernel.h; ++ky, y += sliding.dilation.h) {
        for (Index kx = 0, x = left; kx < sliding.kernel.w; ++kx, x += sliding.dilation.w) {
          if (y < 0 || y >= image.h || x < 0 || x >= image.w) continue;
          const double* pixel = channels + y * in_image[2] + x * in_image[3];
          double* entry = &rows[i * in_row[0] + ky * in_row[2] + kx * in_row[3]];
          for (Index c = 0; c < depth; ++c) entry[c * in_row[1]] = pixel[c * in_image[1]];
        }
      }
    }
  }

  // Within a group, the output is the product of the windows and the filters.
  Numbers sums(std::span<const Numbers> operands) const {
    Numbers result(output.elements());
    const Image image = output.image();
    const Index pixels = image.h * image.w;
    const Index terms = Conv::terms(weights);
    const Index filters = image.c / params.groups;
    const Dims in_input = strides_by_meaning(input);
    const Dims in_output = strides_by_meaning(output);
    const Index at_once = pixels_at_once(pixels, terms);
    Numbers windows;
    Numbers products(at_once * filters);

    for_each_point(Box::whole({image.n, ceil_div(pixels, at_once), params.groups}), [&](const Dims& at) {
      const Index n = at[0], first = at[1] * at_once, group = at[2];
      const Index count = std::min(at_once, pixels - first);
      if (terms > 0) {
        gather_windows(&operands[0][n * in_input[0] + group * weights.image().c * in_input[1]], first, count,
                       windows);
        multiply({&operands[1][group * filters * terms], terms}, {windows.data(), terms, true}, filters,
                 terms, count, products.data());
      }
      for (Index filter = 0; filter < filters; ++filter) {
        const Index channel = group * filters + filter;
        const double bias = operands.size() > 2 ? operands[2][channel] : 0;
        double* sum = &result[n * in_output[0] + channel * in_output[1] + first * in_output[3]];
        for (Index i = 0; i < count; ++i) sum[i * in_output[3]] = products[filter * count + i] + bias;
      }
    });
    return result;
  }
};

}  // namespace

Tensor conv(const Tensor& input, const Tensor& weights, const Tensor* bias, const Conv& params) {
  return convolve<Problem>(input, weights, bias, params).value;
}

void add_conv(Registry<Reference>& registry) { registry.add("conv", expect_convolution<Problem>); }

}  // namespace opcts::reference
