// Implementations in f32 on the host stand in for drivers. Legal ones must pass, and faulty ones must not.

#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>

#include "opcts/core/number.hpp"
#include "opcts/fixtures/fixture.hpp"
#include "opcts/validation/compare.hpp"

namespace opcts::testing {
namespace {

using Floats = std::vector<float>;
using Implementation = std::function<Floats(const std::vector<Floats>& inputs)>;

constexpr Accuracy glsl{.rounds_to_nearest = false,
                        .keeps_subnormals = false,
                        .has_infinities_and_nans = false,
                        .functions = Accuracy::Functions::glsl};

// Built-in functions as far off as OpenCL's full profile lets them be, in the direction of `lean`.
struct Driver {
  int lean = 0;

  float off(double exact, int ulps) const {
    const double far = exact + lean * (ulps - 1) * spacing(DType::f32, exact);
    return static_cast<float>(exact == 0 || exact == 1 ? exact : far);
  }
  float divide(float a, float b) const { return b == 1 ? a : off(double{a} / b, 2); }
  float exp(float x) const { return off(std::exp(double{x}), 3); }
  float log(float x) const { return off(std::log(double{x}), 3); }
  float sqrt(float x) const { return off(std::sqrt(double{x}), 3); }
  float tanh(float x) const { return off(std::tanh(double{x}), 5); }
  float erf(float x) const { return off(std::erf(double{x}), 16); }
};

bool passes(const std::string& name, const Implementation& implementation, const Accuracy& accuracy = {},
            std::uint64_t seed = 1) {
  const Case test = Case::parse(name);
  return std::ranges::all_of(datasets::rounds_of(test), [&](const datasets::Round& round) {
    const fixtures::Vectors vectors = fixtures::make_vectors(test, round, seed, accuracy);
    std::vector<Floats> inputs;
    for (const Tensor& input : vectors.inputs) {
      const std::vector<double> values = input.values();
      inputs.emplace_back(values.begin(), values.end());
    }
    std::fesetround(accuracy.rounds_to_nearest ? FE_TONEAREST : FE_TOWARDZERO);
    const Floats results = implementation(inputs);
    std::fesetround(FE_TONEAREST);
    const Tensor got(vectors.expected[0].value.info(), std::vector<double>(results.begin(), results.end()));
    return !validation::compare("output", got, vectors.expected[0], vectors.tolerances[0],
                                Box::whole(got.shape()))
                .failure;
  });
}

Implementation each(const std::function<float(float)>& function) {
  return [=](const std::vector<Floats>& inputs) {
    Floats results(inputs[0].size());
    std::ranges::transform(inputs[0], results.begin(), function);
    return results;
  };
}

Implementation each_pair(const std::function<float(float, float)>& function) {
  return [=](const std::vector<Floats>& inputs) {
    Floats results(inputs[0].size());
    std::ranges::transform(inputs[0], inputs[1], results.begin(), function);
    return results;
  };
}

// On every driver, with either rounding, and for every seed.
void check_legal(const std::string& name, int seeds, const std::function<Implementation(Driver)>& on) {
  INFO(name);
  int alarms = 0;
  for (int seed = 0; seed < seeds; ++seed)
    alarms += passes(name, on({seed % 3 - 1}), {.rounds_to_nearest = seed % 2 == 0}, seed) ? 0 : 1;
  CHECK(alarms == 0);
}

float as_f16(float x) { return static_cast<float>(round_to(DType::f16, x)); }
float native_exp(float x) { return std::exp2(x * 1.442695041F); }
float flushed(float x) { return std::abs(x) < 0x1p-126F ? 0 : x; }
float gelu_tanh(Driver d, float x, float cubic) {
  return 0.5F * x * (1 + d.tanh(0.797884561F * std::fma(cubic * x, x * x, x)));
}

TEST_CASE("activations pass in their usual forms, with built-in functions at their limits") {
  const auto check = [](const std::string& op, float (*form)(Driver, float)) {
    check_legal(op + ":shape=3000", 6, [=](Driver d) { return each([=](float x) { return form(d, x); }); });
  };
  check("exp", [](Driver d, float x) { return d.exp(x); });
  check("log", [](Driver d, float x) { return d.log(x); });
  check("sqrt", [](Driver d, float x) { return d.sqrt(x); });
  check("sigmoid", [](Driver d, float x) { return d.divide(1, 1 + d.exp(-x)); });
  check("sigmoid", [](Driver d, float x) {
    return x < 0 ? d.divide(d.exp(x), 1 + d.exp(x)) : d.divide(1, 1 + d.exp(-x));
  });
  check("elu", [](Driver d, float x) { return x < 0 ? d.exp(x) - 1 : x; });
  check("elu", [](Driver, float x) { return x < 0 ? std::expm1(x) : x; });
  check("hard_sigmoid", [](Driver, float x) { return std::clamp(std::fma(x, 0.2F, 0.5F), 0.0F, 1.0F); });
  check("hard_swish", [](Driver d, float x) { return x * d.divide(std::clamp(x + 3, 0.0F, 6.0F), 6); });
  check("hard_swish:fill=real",
        [](Driver, float x) { return x * std::clamp(x + 3, 0.0F, 6.0F) * (1.0F / 6); });
  check("gelu", [](Driver d, float x) { return 0.5F * x * (1 + d.erf(d.divide(x, 1.414213562F))); });
  check("gelu",
        [](Driver d, float x) { return x * (0.5F * d.off(std::erfc(double{-x * 0.707106781F}), 16)); });
  check("gelu:form=tanh:fill=real", [](Driver d, float x) {
    return d.divide(x, 1 + d.exp(-1.595769122F * (x + 0.044715F * x * x * x)));
  });
  check("gelu:form=tanh", [](Driver d, float x) { return gelu_tanh(d, x, 0.044715F); });
}

TEST_CASE("f16 steps, native functions, a wrong constant and overflow fail") {
  CHECK_FALSE(passes("sigmoid:shape=99", each([](float x) { return 1 / (1 + as_f16(std::exp(-x))); })));
  CHECK_FALSE(passes("exp:shape=99", each(native_exp)));
  CHECK_FALSE(
      passes("exp:shape=99:fill=real", each([](float x) { return Driver{1}.off(std::exp(double{x}), 5); })));
  CHECK_FALSE(passes("gelu:shape=99:form=tanh", each([](float x) { return gelu_tanh({}, x, 0.0447F); })));
  CHECK_FALSE(passes("gelu:shape=99", each([](float x) { return gelu_tanh({}, x, 0.044715F); })));
  CHECK_FALSE(passes("hard_swish:shape=99",
                     each([](float x) { return x * std::clamp(x * 0.16667F + 0.5F, 0.0F, 1.0F); })));
  CHECK_FALSE(passes("relu:shape=99", each([](float x) { return std::fmax(x, 0.0F); })));
  const auto overflowing_tanh = [](float x) {
    return std::abs(x) < 9 ? std::tanh(x) : std::sinh(x) / std::cosh(x);
  };
  for (const Accuracy& accuracy : {Accuracy{}, Accuracy{.functions = Accuracy::Functions::glsl}})
    CHECK_FALSE(passes("tanh:shape=999", each(overflowing_tanh), accuracy));
}

TEST_CASE("what is declared passes, and only there") {
  const auto only_with = [](const std::string& name, const Implementation& implementation,
                            const Accuracy& accuracy) {
    INFO(name);
    CHECK(passes(name, implementation, accuracy));
    CHECK_FALSE(passes(name, implementation));
  };
  only_with("exp:shape=999", each(native_exp), glsl);
  only_with("log:shape=999:fill=real",
            each([](float x) { return x > 0.5F && x < 2 ? std::log(x) + 3e-7F : std::log(x); }), glsl);
  only_with("tanh:shape=999", each([](float x) {
              return std::abs(x) > 9 ? std::tanh(x) : (std::exp(2 * x) - 1) / (std::exp(2 * x) + 1);
            }),
            glsl);
  only_with("log:shape=999:fill=real", each([](float x) {
              return static_cast<float>(std::log(double{x}) + 3.5 * spacing(DType::f32, std::log(double{x})));
            }),
            {.functions = Accuracy::Functions::opencl_embedded});
  only_with("mul:shape=999", each_pair([](float a, float b) { return flushed(flushed(a) * flushed(b)); }),
            {.keeps_subnormals = false});
  only_with("leaky_relu:shape=999", each([](float x) { return flushed(x) < 0 ? flushed(0.01F * x) : x; }),
            {.keeps_subnormals = false});
  const Implementation flushing_halves = each([](float x) { return std::abs(x) < 0x1p-14F ? 0 : x; });
  CHECK(passes("cast:shape=999:dtype=f16:to=f32", flushing_halves, {.keeps_subnormals = false}));
  CHECK_FALSE(passes("cast:shape=999:dtype=f16:to=f32", flushing_halves,
                     {.keeps_subnormals = false, .narrows_to_nearest = true}));
  only_with("max:shape=999", each_pair([](float a, float b) { return std::fmax(a, b); }),
            {.has_infinities_and_nans = false});
  only_with("sigmoid:shape=999:dtype=f16:fill=real", each([](float x) {
              return 1 / as_f16(1 + as_f16(std::exp(-std::max(x, -11.0F)))) *
                     (x < -11 ? std::exp(x + 11) : 1);
            }),
            {.sums = Accuracy::Sums::narrow});
}

TEST_CASE("on GLES a function may be rounded outwards from its limit, inside a formula as at its end") {
  const auto outermost_exp = [](float x, int further) {
    const double exact = std::exp(double{x});
    const double ulp = spacing(DType::f32, exact);
    return static_cast<float>((std::floor(exact / ulp - 3 - 2 * std::abs(x)) - further) * ulp);
  };
  for (const int further : {0, 2}) {
    CAPTURE(further);
    const auto exp = [&](float x) { return std::abs(x) < 1 ? outermost_exp(x, further) : std::exp(x); };
    const auto elu = [&](float x) { return x < 0 ? exp(x) - 1 : x; };
    CHECK(passes("exp:shape=999:fill=real", each(exp), glsl) == (further == 0));
    CHECK(passes("elu:shape=999:fill=real", each(elu), glsl) == (further == 0));
  }
}

TEST_CASE("on OpenCL a function's limit includes its own rounding") {
  // `further` floats past the last one within the limit, on the side of `lean`.
  const auto at_limit = [](double exact, double ulps, float lean, int further) {
    const double limit = exact + lean * ulps * spacing(DType::f32, exact);
    auto result = static_cast<float>(limit);
    if (lean * (result - limit) > 0) result = std::nextafter(result, -lean * INFINITY);
    return further == 0 ? result : std::nextafter(result, lean * INFINITY);
  };
  const auto accepts = [](const std::string& name, const std::vector<Tensor>& inputs, float got) {
    const fixtures::Vectors vectors = fixtures::make_vectors(Case::parse(name), inputs, {});
    return validation::accepts_element(Tensor({{1}}, {got}), vectors.expected[0], vectors.tolerances[0], 0);
  };
  // Among the results are exact ones, powers of two, and their neighbours.
  for (const float x : {0.3F, 0.693147F, 1.9999999F, 2.0F, 2.9999998F, 3.0F, 3.0000002F, 4.0F, 7.0F, 9.0F}) {
    const Tensor input({{1}}, {x});
    for (const int side : {0, 1, 2, 3}) {
      const float lean = side < 2 ? -1 : 1;
      const int further = side % 2;
      INFO(x, " ", lean, " ", further);
      const auto check = [&](const std::string& op, double exact, double ulps,
                             const std::vector<Tensor>& inputs) {
        // Beside a power of two the bound is that of the finer side.
        const bool straddles = spacing(DType::f32, exact * 0.999999) != spacing(DType::f32, exact * 1.000001);
        if (further > 0 && straddles) return;
        INFO(op);
        CHECK(accepts(op + ":shape=1", inputs, at_limit(exact, ulps, lean, further)) == (further == 0));
      };
      check("exp", std::exp(double{x}), 3, {input});
      check("sqrt", std::sqrt(double{x}), 3, {input});
      check("div", x / 3.0, 2.5, {input, Tensor({{1}}, {3.0})});
    }
  }
}

TEST_CASE("every bit of an s64 counts, past the 53 that a double holds") {
  const fixtures::Vectors vectors =
      fixtures::make_vectors(Case::parse("cast:shape=1:to=s64"), {Tensor({{1}}, {0x1p62})}, {});
  Tensor got = vectors.expected[0].value;
  CHECK(got.bits(0) == Bits{1} << 62);
  got.set_bits(0, got.bits(0) + 1);
  CHECK_FALSE(validation::accepts_element(got, vectors.expected[0], vectors.tolerances[0], 0));
}

TEST_CASE("a sum of two must be rounded as declared") {
  check_legal("add:shape=3000", 2, [](Driver) { return each_pair(std::plus()); });
  const auto truncated = [](double a, double b) {
    const auto nearest = static_cast<float>(a + b);
    return std::abs(nearest) > std::abs(a + b) ? std::nextafter(nearest, 0.0F) : nearest;
  };
  CHECK_FALSE(passes("add:shape=99:fill=real", each_pair(truncated)));
}

TEST_CASE("three terms may overflow in any order") {
  const Case test = Case::parse("add:shape=2:third=same");
  const TensorInfo info = test.input();
  const Tensor large(info, {3e38, 1});
  const fixtures::Vectors vectors =
      fixtures::make_vectors(test, {large, large, Tensor(info, {-INFINITY, -INFINITY})}, {});
  CHECK(vectors.tolerances[0].bounds == std::vector<double>{INFINITY, 0});
}

using RowFunction = std::function<void(std::span<float> row, const std::vector<Floats>& inputs)>;

Implementation each_row(std::size_t length, const RowFunction& function) {
  return [=](const std::vector<Floats>& inputs) {
    Floats results = inputs[0];
    for (std::size_t first = 0; first < results.size(); first += length)
      function(std::span(results).subspan(first, length), inputs);
    return results;
  };
}

float pairwise_sum(std::span<const float> terms) {
  return terms.size() == 1
             ? terms[0]
             : pairwise_sum(terms.first(terms.size() / 2)) + pairwise_sum(terms.subspan(terms.size() / 2));
}

// Leaves the last `dropped` terms out of the sum.
void plain_softmax(Driver d, std::span<float> row, float shift, std::size_t dropped = 0) {
  for (float& x : row) x = d.exp(x - shift);
  const float inverse = d.divide(1, pairwise_sum(row.first(row.size() - dropped)));
  for (float& x : row) x *= inverse;
}

std::pair<float, float> online_maximum_and_sum(Driver d, std::span<const float> row) {
  float maximum = row[0], sum = 0;
  for (const float x : row) {
    const float next = std::max(maximum, x);
    sum = sum * d.exp(maximum - next) + d.exp(x - next);
    maximum = next;
  }
  return {maximum, sum};
}

TEST_CASE("softmax passes in three passes or online, and log_softmax in both its forms") {
  for (const int length : {1, 2, 5, 33, 1000}) {
    const auto check = [&](const std::string& op, void (*form)(Driver, std::span<float>)) {
      check_legal(fmt::format("{}:shape={}x{}", op, 1000 / length, length), 12, [=](Driver d) {
        return each_row(length, [=](std::span<float> row, const auto&) { form(d, row); });
      });
    };
    check("softmax", [](Driver d, std::span<float> row) { plain_softmax(d, row, std::ranges::max(row)); });
    check("softmax", [](Driver d, std::span<float> row) {
      // In rising order the maximum takes the most steps.
      Floats rising(row.begin(), row.end());
      std::ranges::sort(rising);
      const auto [maximum, sum] = online_maximum_and_sum(d, rising);
      for (float& x : row) x = d.divide(d.exp(x - maximum), sum);
    });
    check("log_softmax", [](Driver d, std::span<float> row) {
      const auto [maximum, sum] = online_maximum_and_sum(d, row);
      for (float& x : row) x = x - maximum - d.log(sum);
    });
    check("log_softmax", [](Driver d, std::span<float> row) {
      const auto [maximum, sum] = online_maximum_and_sum(d, row);
      for (float& x : row) x -= maximum + d.log(sum);
    });
  }
}

TEST_CASE("softmax fails with no maximum, with the wrong one, with f16 terms, or one term short of 50,000") {
  const auto fails = [](std::size_t rows, std::size_t length, void (*form)(std::span<float>)) {
    return !passes(fmt::format("softmax:shape={}x{}", rows, length),
                   each_row(length, [=](std::span<float> row, const auto&) { form(row); }));
  };
  CHECK(fails(20, 8, [](std::span<float> row) { plain_softmax({}, row, 0); }));
  CHECK(fails(20, 8, [](std::span<float> row) { plain_softmax({}, row, row[0]); }));
  CHECK(fails(1, 50000, [](std::span<float> row) { plain_softmax({}, row, std::ranges::max(row), 1); }));
  CHECK(fails(4, 128, [](std::span<float> row) {
    plain_softmax({}, row, std::ranges::max(row));
    std::ranges::transform(row, row.begin(), as_f16);
  }));
}

using Moments = std::pair<float, float> (*)(Driver, std::span<const float>);

std::pair<float, float> two_pass(Driver d, std::span<const float> row) {
  const auto count = static_cast<float>(row.size());
  const float mean = std::accumulate(row.begin(), row.end(), 0.0F) * d.divide(1, count);
  Floats squares;
  for (const float x : row) squares.push_back((x - mean) * (x - mean));
  return {mean, d.divide(pairwise_sum(squares), count)};
}

std::pair<float, float> welford(Driver d, std::span<const float> row) {
  float mean = 0, squares = 0, count = 0;
  for (const float x : row) {
    const float step = x - mean;
    mean += d.divide(step, ++count);
    squares += step * (x - mean);
  }
  return {mean, d.divide(squares, count)};
}

// Folded into x·a + b, which is the form that errs most.
Implementation layer_norm(Driver d, std::size_t length, Moments moments, float epsilon = 1e-5F) {
  return each_row(length, [=](std::span<float> row, const std::vector<Floats>& inputs) {
    const auto [mean, variance] = moments(d, row);
    for (std::size_t i = 0; i < length; ++i) {
      const float factor = d.divide(inputs[1][i], d.sqrt(variance + epsilon));
      row[i] = row[i] * factor + (inputs[2][i] - mean * factor);
    }
  });
}

TEST_CASE("layer_norm passes with two passes or with Welford's method") {
  for (const int length : {1, 2, 5, 33, 1000}) {
    for (const std::string fill : {"all", "offset"}) {
      for (const Moments moments : {two_pass, welford}) {
        check_legal(fmt::format("layer_norm:shape={}x{}:bias=1:fill={}", 1000 / length, length, fill), 12,
                    [=](Driver d) { return layer_norm(d, length, moments); });
      }
    }
  }
}

TEST_CASE("layer_norm fails with a wrong epsilon or count, a dropped term, or a variance that cancels") {
  const std::string name = "layer_norm:shape=4x768:bias=1";
  CHECK_FALSE(passes(name, layer_norm({}, 768, two_pass, 1.1e-5F)));
  CHECK_FALSE(passes(name, layer_norm({}, 768, [](Driver d, std::span<const float> row) {
                       return two_pass(d, row.subspan(1));
                     })));
  CHECK_FALSE(passes(name, layer_norm({}, 768, [](Driver d, std::span<const float> row) {
                       return std::pair(two_pass(d, row).first, two_pass(d, row).second * 768 / 767);
                     })));
  CHECK_FALSE(passes("layer_norm:shape=9x16:bias=1:fill=offset",
                     layer_norm({}, 16, [](Driver d, std::span<const float> row) {
                       const float mean = two_pass(d, row).first;
                       return std::pair(
                           mean,
                           std::inner_product(row.begin(), row.end(), row.begin(), 0.0F) / 16 - mean * mean);
                     })));
}

}  // namespace
}  // namespace opcts::testing
