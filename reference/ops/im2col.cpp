#include "opcts/reference/ops/im2col.hpp"

#include "opcts/core/number.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {

Tensor im2col(const Tensor& input, const Im2col& params) {
  Tensor output = zeros(params.output(input.info()));
  visit_width(input.dtype(), [&]<class T>(T) {
    for_each_window_entry(params.sliding, output.as<T>().data(), output.info(), input.as<T>().data(),
                          input.info(), [](T& entry, T pixel) { entry = pixel; });
  });
  if (params.bias) {
    const Bits one = encode(input.dtype(), 1);
    const Index row = output.shape()[2];
    for (Index last = row - 1; last < output.size(); last += row) output.set_bits(last, one);
  }
  return output;
}

void add_im2col(Registry<Reference>& registry) {
  registry.add("im2col", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(im2col(inputs[0], Im2col::from(test)));
  });
}

}  // namespace opcts::reference
