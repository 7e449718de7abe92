#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "opcts/core/number.hpp"
#include "opcts/core/operands.hpp"
#include "opcts/core/window.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"
#include "support/property.hpp"

namespace opcts::testing {
namespace {

Dims draw_dims(int rank, Index least, Index most) {
  Dims dims = Dims::filled(rank, 0);
  for (int axis = 0; axis < rank; ++axis) dims[axis] = draw(least, most);
  return dims;
}

TEST_CASE("size arithmetic refuses to overflow") {
  const Index most = std::numeric_limits<Index>::max();
  CHECK_THROWS_AS(checked_add(most, 1), Refusal);
  CHECK_THROWS_AS(checked_mul(most / 2, 3), Refusal);
  CHECK(Dims().product() == 1);
  CHECK_THROWS_AS(Dims({1, 1, 1, 1, 1, 1, 1}), Refusal);
}

TEST_CASE("every 16-bit float survives decoding and encoding") {
  for (const DType dtype : {DType::f16, DType::bf16}) {
    Index changed = 0;
    for (Bits bits = 0; bits < 0x10000; ++bits) {
      const double value = decode(dtype, bits);
      changed += std::isnan(value) || encode(dtype, value) == bits ? 0 : 1;
    }
    CHECK(changed == 0);
  }
}

TEST_CASE("encoding rounds once, to even, and integers saturate") {
  CHECK(encode(DType::f16, 2049) == 0x6800);
  CHECK(encode(DType::f16, 2049 + 0x1p-30) == 0x6801);
  CHECK(encode(DType::f16, 65520) == 0x7c00);
  CHECK(encode(DType::bf16, 259) == 0x4382);
  CHECK(encode(DType::u8, 300) == 255);
  CHECK(encode(DType::s8, -2.5) == 0xfe);
  CHECK(encode(DType::s64, 1e30) == 0x7fffffffffffffff);
  CHECK(format_element(DType::f16, 0x3e00) == "1.5 (0x3e00)");
}

TEST_CASE("memory padding sets the strides and the offset") {
  const Placement placement = Placement::padded({2, 3, 4}, {1, 2, 3, 4});
  CHECK(placement.strides == Dims{70, 10, 1});
  CHECK(placement.offset == 12);
  CHECK(placement.size == 140);
}

TEST_CASE("a placement that overlaps or leaves its allocation is refused") {
  check_refused([] { Placement{{2, 1}, 0, 9}.validate({3, 3}); }, "overlap");
  check_refused([] { Placement{{3, 1}, 1, 9}.validate({3, 3}); }, "does not fit");
  check_refused([] { Placement{{1}, 0, 9}.validate({3, 3}); }, "do not fit");
}

TEST_CASE("a tensor of rank 0 to 6 lands where its view says, and comes back") {
  check_property([] {
    const int rank = static_cast<int>(draw(0, max_rank));
    const TensorInfo info{draw_dims(rank, 0, rank > 3 ? 3 : 9),
                          std::array{DType::u8, DType::u16, DType::f32, DType::s64}[draw(0, 3)]};
    const Dims first = draw_dims(rank, 0, 1);
    const Dims step = draw_dims(rank, 1, 2);
    Dims parent = info.shape;
    for (int axis = 0; axis < rank; ++axis) parent[axis] = first[axis] + info.shape[axis] * step[axis];
    const Placement view = Placement::padded(parent, {draw(0, 1), draw(0, 1), 0, 0}).view(first, step);
    view.validate(info.shape);

    const Tensor tensor(info, counting(info.elements(), 1));
    std::vector<std::byte> allocation(view.size * element_size(info.dtype));
    scatter(tensor, Box::whole(info.shape), view, allocation);
    bool in_place = true;
    Index element = 0;
    for_each_point(Box::whole(info.shape), [&](const Dims& at) {
      in_place &=
          load_bits(allocation.data(), element_size(info.dtype), view.at(at)) == tensor.bits(element++);
    });
    return in_place && gather(info, view, allocation) == tensor;
  });
}

TEST_CASE("the parts of a split window are legal, and cover it once") {
  check_property([] {
    const int rank = static_cast<int>(draw(0, 4));
    const Window window{draw_dims(rank, 1, 9), draw_dims(rank, 1, 4)};
    std::vector<int> covered(window.shape.product());
    for (const Box& part : window.split(draw_dims(rank, 1, 3))) {
      window.require_part(part);
      for_each_point(part, [&](const Dims& at) { ++covered[dot(at, dense_strides(window.shape))]; });
    }
    return covered == std::vector<int>(covered.size(), 1);
  });
}

TEST_CASE("a window refuses a box that is outside it or off its steps") {
  const Window window{{10}, {4}};
  CHECK_NOTHROW(window.require_part({{4}, {10}}));
  check_refused([&] { window.require_part({{4}, {12}}); }, "not inside");
  check_refused([&] { window.require_part({{2}, {4}}); }, "steps");
}

TEST_CASE("a given output must have the case's shape and dtype, and fixed padding stays fixed") {
  const Case test = Case::parse("depth_to_space:shape=1x4x2x3:block=2");
  const Signature signature = test.signature();
  check_refused(
      [&] {
        resolve(test, signature, {{}, {{TensorInfo{{1, 1, 6, 4}}}}});
      },
      "'output' must be f32 1x1x4x6");
  TensorSpec output = resolve(test, signature, {}).outputs[0];
  CHECK_FALSE(claim_padding(output, {.placement = output.placement}, {0, 0, 0, 2}));
  CHECK(claim_padding(output, {}, {0, 0, 0, 2}));
  CHECK(output.placement.strides[2] == 8);
}

}  // namespace
}  // namespace opcts::testing
