#include "opcts/reference/ops/deconv_upsample.hpp"

#include <xtensor/xstrided_view.hpp>

#include "opcts/reference/reference.hpp"
#include "opcts/reference/views.hpp"

namespace opcts::reference {

Tensor deconv_upsample(const Tensor& input, const DeconvUpsample& params) {
  Tensor output = zeros(params.output(input.info()));
  const Image image = input.info().image();
  const Index top = params.pad.top + params.inner_border.h;
  const Index left = params.pad.left;
  const xt::xstrided_slice_vector landings{
      xt::all(), xt::all(), xt::range(top, top + (image.h - 1) * params.stride.h + 1, params.stride.h),
      xt::range(left, left + (image.w - 1) * params.stride.w + 1, params.stride.w)};
  visit_width(input.dtype(), [&]<class T>(T) {
    assign(xt::strided_view(nchw(output.as<T>().data(), output.info()), landings),
           nchw(input.as<T>().data(), input.info()));
  });
  return output;
}

void add_deconv_upsample(Registry<Reference>& registry) {
  registry.add("deconv_upsample", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(deconv_upsample(inputs[0], DeconvUpsample::from(test)));
  });
}

}  // namespace opcts::reference
