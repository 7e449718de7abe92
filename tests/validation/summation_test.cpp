#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "opcts/core/errors.hpp"
#include "opcts/core/number.hpp"
#include "opcts/fixtures/fixture.hpp"
#include "opcts/validation/compare.hpp"

namespace opcts::testing {
namespace {

using Floats = std::span<const float>;
using Summation = float (*)(Floats a, Floats b);

float toward_zero(double value) {
  const auto nearest = static_cast<float>(value);
  return std::abs(nearest) > std::abs(value) ? std::nextafter(nearest, 0.0F) : nearest;
}

template <class Step>
float accumulate(Floats a, Floats b, Step step) {
  float sum = 0;
  const float* y = b.data();
  for (const float *x = a.data(), *end = x + a.size(); x != end; ++x, ++y) sum = step(*x, *y, sum);
  return sum;
}

float sequential(Floats a, Floats b) {
  return accumulate(a, b, [](float x, float y, float sum) { return x * y + sum; });
}
float fused(Floats a, Floats b) {
  return accumulate(a, b, [](float x, float y, float sum) { return std::fma(x, y, sum); });
}

float truncating(Floats a, Floats b) {
  return accumulate(a, b,
                    [](double x, double y, double sum) { return toward_zero(toward_zero(x * y) + sum); });
}

float pairwise(Floats a, Floats b) {
  if (a.size() <= 2) return sequential(a, b);
  const std::size_t half = a.size() / 2;
  return pairwise(a.first(half), b.first(half)) + pairwise(a.subspan(half), b.subspan(half));
}

float split_k(Floats a, Floats b) {
  float sum = 0;
  for (std::size_t first = 0; first < a.size(); first += 16) {
    const std::size_t length = std::min<std::size_t>(16, a.size() - first);
    sum += fused(a.subspan(first, length), b.subspan(first, length));
  }
  return sum;
}

float with_tf32_inputs(Floats a, Floats b) {
  return accumulate(a, b, [](float x, float y, float sum) {
    const auto narrow = [](float value) {
      return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1fffU);
    };
    return narrow(x) * narrow(y) + sum;
  });
}

float in_f16(Floats a, Floats b) {
  return accumulate(a, b, [](double x, double y, double sum) {
    return static_cast<float>(round_to(DType::f16, x * y + sum));
  });
}

float dropping_a_term(Floats a, Floats b) { return fused(a.subspan(1), b.subspan(1)); }

// 64 dot products, as a deconv with a 1x1 kernel.
class DotProducts {
 public:
  DotProducts(const std::string& dtype, Index terms, const std::string& fill, std::uint64_t seed,
              const Accuracy& accuracy = {})
      : vectors_(fixtures::make_vectors(
            Case::parse(fmt::format("deconv:shape=1x8x8x{}:layout=nhwc:kernel=1:dtype={}", terms, dtype)),
            {fill}, seed, accuracy)),
        inputs_(floats_of(vectors_.inputs[0])),
        weights_(floats_of(vectors_.inputs[1])) {}

  bool accept(Summation summation) const {
    Tensor got(vectors_.expected[0].value.info());
    for (Index i = 0; i < got.size(); ++i) {
      got.set_bits(
          i, encode(got.dtype(),
                    summation(Floats(inputs_).subspan(i * weights_.size(), weights_.size()), weights_)));
    }
    return !validation::compare("output", got, vectors_.expected[0], vectors_.tolerances[0],
                                Box::whole(got.shape()))
                .failure;
  }

 private:
  static std::vector<float> floats_of(const Tensor& tensor) {
    const std::vector<double> values = tensor.values();
    return {values.begin(), values.end()};
  }

  fixtures::Vectors vectors_;
  std::vector<float> inputs_;
  std::vector<float> weights_;
};

TEST_CASE("sequential, pairwise, split-K, fused and round-toward-zero sums pass on 1,000 seeds") {
  Index false_alarms = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const Index terms = seed % 100 == 0 ? 4608 : std::array{1, 2, 3, 9, 27, 64, 144}[seed % 7];
    const std::string dtype = std::array{"f32", "f32", "f16", "f32", "bf16"}[seed / 100 % 5];
    for (const std::string fill : {"exact", "impulse", "real", "subnormal", "nonfinite"}) {
      const DotProducts products(dtype, terms, fill, seed);
      for (const Summation summation : {sequential, pairwise, split_k, fused})
        false_alarms += products.accept(summation) ? 0 : 1;
      // Only a lone product shows the direction of rounding, which a device declares.
      const bool accepted =
          fill == "impulse"
              ? DotProducts(dtype, terms, fill, seed, {.rounds_to_nearest = false}).accept(truncating)
              : products.accept(truncating);
      false_alarms += accepted ? 0 : 1;
    }
  }
  CHECK(false_alarms == 0);
}

TEST_CASE("the exact fill exposes one dropped term of 4,608 in every float type") {
  for (const std::string dtype : {"f32", "f16", "bf16"})
    CHECK_FALSE(DotProducts(dtype, 4608, "exact", 1).accept(dropping_a_term));
}

TEST_CASE("the impulse fill exposes TF32 inputs at any length, and undeclared truncation") {
  for (const Index terms : {1, 576, 4608})
    CHECK_FALSE(DotProducts("f32", terms, "impulse", 1).accept(with_tf32_inputs));
  CHECK_FALSE(DotProducts("f32", 576, "impulse", 1).accept(truncating));
}

TEST_CASE("the real fill exposes f16 accumulation, unless it is declared") {
  CHECK_FALSE(DotProducts("f16", 144, "real", 1).accept(in_f16));
  for (const std::string fill : {"exact", "impulse", "real"}) {
    CHECK(DotProducts("f16", 144, fill, 1, {.sums = Accuracy::Sums::narrow}).accept(in_f16));
  }
}

TEST_CASE("an implementation that transforms its sums may round an exact one, but not drop a term") {
  const DotProducts products("f32", 27, "exact", 1, {.sums = Accuracy::Sums::transformed});
  const Summation nearly = [](Floats a, Floats b) { return fused(a, b) + 1e-3F; };
  CHECK(products.accept(nearly));
  CHECK_FALSE(DotProducts("f32", 27, "exact", 1).accept(nearly));
  CHECK_FALSE(products.accept(dropping_a_term));
}

TEST_CASE("the subnormal fill exposes flushing") {
  CHECK_FALSE(DotProducts("f32", 9, "subnormal", 1).accept([](Floats, Floats) { return 0.0F; }));
}

bool accepts(const std::string& name, const std::vector<std::vector<double>>& values,
             const std::vector<double>& got, const Accuracy& accuracy = {}) {
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  std::vector<Tensor> inputs;
  for (std::size_t i = 0; i < values.size(); ++i) inputs.emplace_back(signature.inputs[i], values[i]);
  const fixtures::Vectors vectors = fixtures::make_vectors(test, inputs, accuracy);
  return !validation::compare("output", Tensor(signature.outputs[0], got), vectors.expected[0],
                              vectors.tolerances[0], Box::whole(signature.outputs[0].shape))
              .failure;
}

TEST_CASE("alpha magnifies the rounding of a subnormal product") {
  // The product rounds to 2 steps.
  const std::string name = "gemm:shape=1x1:weights=1x1:alpha=1000";
  CHECK(accepts(name, {{0x1p-149}, {1.5}}, {2000 * 0x1p-149}));
  CHECK_FALSE(accepts(name, {{0x1p-149}, {1.5}}, {4000 * 0x1p-149}));
}

TEST_CASE("a sum may overflow before it is scaled down") {
  for (const std::string name : {"reduce_mean:shape=2", "global_avg_pool:shape=1x1x2"}) {
    CHECK(accepts(name, {{3e38, 3e38}}, {INFINITY}));
    CHECK_FALSE(accepts(name, {{1e38, 1e38}}, {INFINITY}));
  }
  const std::string gemm = "gemm:shape=1x1:weights=1x1:bias=1:alpha=1e-30";
  CHECK(accepts(gemm, {{3e20}, {3e20}, {1}}, {INFINITY}));
  CHECK_FALSE(accepts(gemm, {{1}, {1}, {3e20}}, {INFINITY}));
}

TEST_CASE("a transform spreads an infinity as NaNs, so its nonfinite fill is skipped") {
  const Accuracy transformed{.sums = Accuracy::Sums::transformed};
  // Winograd's F(2, 3) multiplies the second pixel by a transformed weight of 0.
  const std::string name = "conv:shape=1x1x1x4:kernel=1x3";
  CHECK(accepts(name, {{1, INFINITY, 1, 1}, {1, 2, 1}}, {NAN, NAN}, transformed));
  CHECK_FALSE(accepts(name, {{1, INFINITY, 1, 1}, {1, 2, 1}}, {NAN, NAN}));
  CHECK_THROWS_AS(DotProducts("f32", 9, "nonfinite", 1, transformed), Unsupported);
  CHECK_NOTHROW(fixtures::make_vectors(Case::parse("softmax:shape=9"), {"nonfinite"}, 1, transformed));
}

}  // namespace
}  // namespace opcts::testing
