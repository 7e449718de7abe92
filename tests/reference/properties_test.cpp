#include <doctest/doctest.h>

#include <numeric>

#include "opcts/datasets/inputs.hpp"
#include "opcts/reference/ops/channel_shuffle.hpp"
#include "opcts/reference/ops/col2im.hpp"
#include "opcts/reference/ops/deconv.hpp"
#include "opcts/reference/ops/depth_space.hpp"
#include "opcts/reference/ops/im2col.hpp"
#include "opcts/reference/ops/max_pool.hpp"
#include "opcts/reference/ops/max_unpool.hpp"
#include "support/property.hpp"

namespace opcts::testing {
namespace {

using namespace reference;

Case image_case(const std::string& op, const Dims& nchw) {
  Case test(contracts().at(op));
  test.set_text("layout", draw(0, 1) == 0 ? "nchw" : "nhwc");
  return test.set("shape", from_nchw(nchw, test.layout()));
}

Case sliding_case(const std::string& op, Index channel_factor = 1) {
  Case test = image_case(op, {draw(1, 3), draw(1, 3) * channel_factor, draw(1, 7), draw(1, 7)});
  for (const char* key : {"kernel", "stride", "dilation"}) test.set(key, Dims{draw(1, 3), draw(1, 3)});
  return test.set("pad", Dims{draw(0, 2), draw(0, 2), draw(0, 2), draw(0, 2)});
}

Tensor distinct_input(const Case& test) { return datasets::make_inputs(test, {"distinct"}, 1)[0]; }

Tensor small_integers(const TensorInfo& info) {
  std::vector<double> values(info.elements());
  Index state = draw(1, 1000);
  for (double& value : values) value = static_cast<double>((state = state * 75 % 65537) % 19 - 9);
  return {info, values};
}

double inner_product(const Tensor& a, const Tensor& b) {
  const std::vector<double> left = a.values();
  return std::inner_product(left.begin(), left.end(), b.values().begin(), 0.0);
}

TEST_CASE("shuffling by the size of a group undoes a shuffle") {
  check_property([] {
    const Index groups = draw(1, 5);
    const Index size = draw(1, 5);
    const Tensor input =
        distinct_input(image_case("channel_shuffle", {draw(0, 3), groups * size, draw(1, 4), draw(1, 4)}));
    return channel_shuffle(channel_shuffle(input, {groups}), {size}) == input;
  });
}

TEST_CASE("depth_to_space follows its index formula, and space_to_depth undoes it") {
  check_property([] {
    const Index b = draw(1, 4);
    const Index channels = draw(1, 3);
    Case test = image_case("depth_to_space", {draw(1, 2), channels * b * b, draw(1, 3), draw(1, 3)});
    test.set("block", b).set_text("mode", draw(0, 1) == 0 ? "dcr" : "crd");
    const Tensor deep = distinct_input(test);
    const Tensor spatial = depth_to_space(deep, DepthSpace::from(test));
    const auto bits_at = [&](const Tensor& tensor, const Dims& at) {
      return tensor.bits(dot(from_nchw(at, test.layout()), dense_strides(tensor.shape())));
    };
    bool follows = true;
    for_each_point(Box::whole(to_nchw(spatial.shape(), test.layout())), [&](const Dims& at) {
      const Index in_block = at[2] % b * b + at[3] % b;
      const Index c = test.word("mode") == "dcr" ? in_block * channels + at[1] : at[1] * b * b + in_block;
      follows &= bits_at(spatial, at) == bits_at(deep, {at[0], c, at[2] / b, at[3] / b});
    });
    return follows && space_to_depth(spatial, DepthSpace::from(test)) == deep;
  });
}

TEST_CASE("col2im is the adjoint of im2col") {
  check_property([] {
    const Case test = sliding_case("im2col");
    assume_legal(test);
    const Im2col params = Im2col::from(test);
    const Tensor image = small_integers(test.input());
    const Tensor rows = small_integers(params.output(image.info()));
    const Size2 size{image.info().image().h, image.info().image().w};
    return inner_product(im2col(image, params), rows) ==
           inner_product(image, col2im(rows, {size, params.sliding}));
  });
}

TEST_CASE("unpooling puts each maximum back where it came from") {
  check_property([] {
    Case test = sliding_case("max_pool");
    test.set("ceil", draw(0, 1)).set_text("index", std::array{"image", "tensor", "plane"}[draw(0, 2)]);
    assume_legal(test);
    const MaxPool params = MaxPool::from(test);
    const Tensor input = distinct_input(test);
    const Pooled pooled = max_pool(input, params);
    const Tensor sparse =
        max_unpool(pooled.output, pooled.indices,
                   {{}, Size2{input.info().image().h, input.info().image().w}, params.index});
    Index kept = 0;
    for (Index i = 0; i < input.size(); ++i) {
      if (sparse.bits(i) != 0 && sparse.bits(i) != input.bits(i)) return false;
      kept += sparse.bits(i) != 0 ? 1 : 0;
    }
    return kept > 0;
  });
}

TEST_CASE("deconv equals the loops of its definition") {
  check_property(
      [] {
        const Index groups = draw(1, 3);
        Case test = sliding_case("deconv", groups);
        test.set("groups", groups)
            .set("channels", groups * draw(1, 3))
            .set("output_pad", Dims{draw(0, 1), draw(0, 1)});
        // Now and then more pixels than the reference multiplies at once.
        if (draw(0, 9) == 9) test.set("shape", from_nchw(Dims{1, groups, 17, 19}, test.layout()));
        assume_legal(test);
        const Deconv params = Deconv::from(test);
        const Layout layout = test.layout();
        const Tensor input = small_integers(test.signature().inputs[0]);
        const Tensor weights = small_integers(test.signature().inputs[1]);
        const Tensor output = deconv(input, weights, nullptr, params);

        const auto position = [&](const Tensor& tensor, const Dims& at) {
          return dot(from_nchw(at, layout), dense_strides(tensor.shape()));
        };
        const Image filter = weights.info().image();
        const std::vector<double> x = input.values();
        const std::vector<double> w = weights.values();
        std::vector<double> sums(output.size());
        for_each_point(Box::whole(to_nchw(input.shape(), layout)), [&](const Dims& from) {
          for_each_point(Box::whole({filter.c, filter.h, filter.w}), [&](const Dims& tap) {
            const Dims to{from[0], from[1] / (filter.n / groups) * filter.c + tap[0],
                          from[2] * params.stride.h + tap[1] * params.dilation.h - params.pad.top,
                          from[3] * params.stride.w + tap[2] * params.dilation.w - params.pad.left};
            if (!Box::whole(to_nchw(output.shape(), layout)).contains(to)) return;
            sums[position(output, to)] +=
                x[position(input, from)] * w[position(weights, {from[1], tap[0], tap[1], tap[2]})];
          });
        });
        return output.values() == sums;
      },
      100);
}

}  // namespace
}  // namespace opcts::testing
