#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "opcts/core/number.hpp"
#include "opcts/core/poison.hpp"
#include "opcts/datasets/inputs.hpp"
#include "opcts/datasets/patterns.hpp"
#include "opcts/fixtures/fixture.hpp"
#include "support/host_backend.hpp"
#include "support/operators.hpp"

namespace opcts::testing {
namespace {

Tensor filled(DType dtype, Index count, const std::string& fill) {
  datasets::Random random(1, fill);
  const Quantization quantization = is_quantized(dtype) ? Quantization{{1}, 126} : Quantization{};
  return datasets::pattern_fill({{count}, dtype, Layout::nchw, quantization}, fill, random);
}

std::set<Bits> patterns_in(const Tensor& tensor) {
  std::set<Bits> patterns;
  for (Index i = 0; i < tensor.size(); ++i) patterns.insert(tensor.bits(i));
  return patterns;
}

std::vector<Tensor> inputs_of(const std::string& name, const datasets::Round& round, std::uint64_t seed) {
  return datasets::make_inputs(Case::parse(name), round, seed);
}

TEST_CASE("the distinct fill repeats nothing until the dtype runs out") {
  for (const DType dtype : all_dtypes()) {
    const Index count = element_size(dtype) == 1 ? 253 : 20000;
    CHECK(patterns_in(filled(dtype, count, "distinct")).size() == count);
  }
}

TEST_CASE("no fill gives a poison pattern") {
  for (const DType dtype : all_dtypes()) {
    for (const std::string fill : {"distinct", "special", "ties", "negative", "lowest", "nan"}) {
      if (fill == "nan" && !is_float(dtype)) continue;
      const Tensor tensor = filled(dtype, 3000, fill);
      for (const Bits poison : poison_patterns(tensor.info()))
        CHECK_FALSE(patterns_in(tensor).contains(poison));
    }
  }
}

TEST_CASE("the special fill has a signalling NaN, −0, a subnormal and both infinities") {
  const std::set<Bits> patterns = patterns_in(filled(DType::f16, 300, "special"));
  for (const Bits wanted : {0x7c01, 0x8000, 0x0001, 0x7c00, 0xfc00}) CHECK(patterns.contains(wanted));
  CHECK(std::ranges::all_of(filled(DType::bf16, 300, "nan").values(),
                            [](double value) { return std::isnan(value); }));
  CHECK(std::ranges::max(filled(DType::s16, 300, "negative").values()) < 0);
}

TEST_CASE("data follows the seed, the round and the problem, and not how the case is run") {
  const std::string name = "deconv:shape=1x2x3x4:kernel=2:bias=1";
  const std::vector<Tensor> inputs = inputs_of(name, {"real"}, 1);
  CHECK(inputs == inputs_of(name + ":variant=portable:padding=1:split=2", {"real"}, 1));
  CHECK(inputs != inputs_of(name, {"real"}, 2));
  CHECK(inputs != inputs_of(name, {"real", 1}, 1));
  CHECK(inputs != inputs_of(name + ":stride=2", {"real"}, 1));
}

TEST_CASE("in the impulse fill no sum has two terms") {
  for (const std::string name :
       {"deconv:shape=2x6x4x5:kernel=5x4:stride=2x3:dilation=3x2:channels=4:groups=2",
        "col2im:shape=2x15x18:size=7x9:kernel=3:stride=2x1:dilation=1x2:layout=nhwc"}) {
    const Expected expected = fixtures::make_vectors(Case::parse(name), {"impulse"}, 1, {}).expected[0];
    CHECK(
        std::ranges::equal(expected.exact, expected.magnitude, {}, [](double sum) { return std::abs(sum); }));
    const Expected dense = fixtures::make_vectors(Case::parse(name), {"real"}, 1, {}).expected[0];
    const auto non_zero = [](const Expected& sums) {
      return std::ssize(sums.exact) - std::ranges::count(sums.exact, 0);
    };
    CHECK(3 * non_zero(expected) > non_zero(dense));
  }
}

// Whether nearly all of the valid output is one value, or at the ends of a quantized range.
bool tells_little(const Case& test, const Tensor& output) {
  const Signature signature = test.signature();
  const Box valid = signature.output_part(0, valid_output_of(test, signature, valid_input_of(test)));
  const Dims strides = dense_strides(output.shape());
  const DType dtype = output.dtype();
  Index telling = 0;
  for_each_row(valid, [&](const Dims& first, Index length) {
    for (Index element = dot(first, strides), end = element + length; element < end; ++element) {
      const Bits bits = output.bits(element);
      const bool saturated =
          is_quantized(dtype) && (bits == lowest_bits(dtype) || bits == highest_bits(dtype));
      telling += bits != output.info().zero_bits() && !saturated ? 1 : 0;
    }
  });
  return output.size() > 0 && telling * 20 < valid.volume();
}

TEST_CASE("few cases expect an output that is nearly all zero or saturated") {
  for_each_operator([](const std::string& op) {
    const std::vector<Case> cases = cases_of(op, datasets::Level::quick, OpenCatalog());
    Index sampled = 0;
    Index weak = 0;
    for (std::size_t i = 0; i < cases.size(); i += 5, ++sampled) {
      const Case& test = cases[i];
      const datasets::Round round = datasets::rounds_of(test)[0];
      weak += round.fill != "lowest" &&
                      tells_little(test, fixtures::make_vectors(test, round, 1, {}).expected[0].value)
                  ? 1
                  : 0;
    }
    CHECK(weak * 20 < sampled);
  });
}

}  // namespace
}  // namespace opcts::testing
