#include "opcts/reference/ops/resize.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/reference/formula.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/separable.hpp"
#include "opcts/reference/take.hpp"

namespace opcts::reference {
namespace {

// Every position of every resized axis.
class Samples {
 public:
  Samples(const Resize& params, const TensorInfo& input) : axes(params.axes(input)), along(axes.size()) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      for (Index i = 0; i < axes[axis].output && !axes[axis].is_kept(); ++i)
        along[axis].push_back(params.sample(axes[axis], i));
    }
  }

  Index clamped(int axis, Index source) const { return std::clamp<Index>(source, 0, axes[axis].input - 1); }

  /// Whether `holds` for the element's sample on some resized axis.
  template <class Predicate>
  bool any(const Dims& at, Predicate holds) const {
    for (int axis = 0; axis < at.rank(); ++axis) {
      if (!along[axis].empty() && std::invoke(holds, along[axis][at[axis]])) return true;
    }
    return false;
  }

  std::vector<ResizedAxis> axes;
  /// Empty for an axis that is kept.
  std::vector<std::vector<Sample>> along;
};

bool is_surely_outside(const Sample& sample) { return sample.is_outside && !sample.is_at_border; }
bool is_in_doubt(const Sample& sample) { return sample.first != sample.last || sample.is_at_border; }

// Where a coordinate is within its error of a rounding boundary, the elements on both sides are right.
void add_alternatives(Expected& expected, const Tensor& input, const Samples& samples, Bits filler) {
  const Dims strides = dense_strides(input.shape());
  std::vector<Bits> patterns;
  Index element = -1;
  for_each_point(Box::whole(expected.value.shape()), [&](const Dims& at) {
    ++element;
    if (!samples.any(at, is_in_doubt) || samples.any(at, is_surely_outside)) return;
    Box sources{at, at};
    for (int axis = 0; axis < at.rank(); ++axis) {
      if (!samples.along[axis].empty()) {
        sources.begin[axis] = samples.clamped(axis, samples.along[axis][at[axis]].first);
        sources.end[axis] = samples.clamped(axis, samples.along[axis][at[axis]].last);
      }
      ++sources.end[axis];
    }
    patterns.assign(samples.any(at, &Sample::is_at_border) ? 1 : 0, filler);
    for_each_point(sources,
                   [&](const Dims& source) { patterns.push_back(input.bits(dot(source, strides))); });
    std::ranges::sort(patterns);
    for (const Bits bits : patterns) {
      if (bits != expected.value.bits(element)) expected.alternatives.emplace_back(element, bits);
    }
  });
}

Expected expect_nearest(const Tensor& input, const Resize& params) {
  const Samples samples(params, input.info());
  const Bits filler = params.extrapolation_bits(input.info());
  Expected expected{input};
  // Axes that shrink come first, so that no step is larger than both the input and the output.
  for (const bool shrinks : {true, false}) {
    for (int axis = 0; axis < input.shape().rank(); ++axis) {
      const ResizedAxis& resized = samples.axes[axis];
      if (resized.is_kept() || (resized.output < resized.input) != shrinks) continue;
      const auto source = [&](Index i) {
        const Sample& sample = samples.along[axis][i];
        return sample.is_outside ? no_source : samples.clamped(axis, params.nearest(sample.x));
      };
      expected.value = take(expected.value, axis, resized.output, source, filler);
    }
  }
  if (std::ranges::any_of(samples.along,
                          [](const auto& all) { return std::ranges::any_of(all, is_in_doubt); }))
    add_alternatives(expected, input, samples, filler);
  return expected;
}

// The triangle, or Keys' cubic.
double weight_at(const Resize& params, double distance) {
  const double a = params.cubic_a;
  const double d = std::abs(distance);
  if (params.mode == Resize::Mode::linear) return std::max(1 - d, 0.0);
  if (d <= 1) return (a + 2) * d * d * d - (a + 3) * d * d + 1;
  return d < 2 ? a * (d - 1) * (d - 2) * (d - 2) : 0;
}

// The most that a computed weight can be off, before the weights are normalized.
double weight_error(const Resize& params, const ResizedAxis& axis, const Sample& sample, double unit) {
  const double a = params.cubic_a;
  const bool is_linear = params.mode == Resize::Mode::linear;
  const double stretch = params.stretch(axis);
  const double in_distance =
      sample.error / stretch + static_cast<int>(params.mode) * growth(unit, stretch > 1 ? 16 : 1);
  const double slope = is_linear ? 1 : 1.5 + std::abs(a);
  // The terms of the two polynomials at their largest: a weight may be taken as 1 less the others.
  const double terms = is_linear ? 1 : 48 * std::abs(a) + std::abs(a + 2) + std::abs(a + 3) + 1;
  return slope * in_distance + growth(unit, is_linear ? 2 : 7) * terms;
}

// One axis as three filters: its weights, their sizes, and the largest that those can be computed as.
struct Weights {
  std::vector<AxisFilter> exact;
  std::vector<AxisFilter> sizes;
  std::vector<AxisFilter> widest;
  /// The most products in one element.
  double terms = 1;

  void add_axis(const Resize& params, const Samples& samples, int axis, double unit) {
    for (auto* filters : {&exact, &sizes, &widest}) filters->push_back({axis});
    Index most_taps = 1;
    for (const Sample& sample : samples.along[axis]) {
      add_position(params, samples, axis, sample, unit);
      most_taps = std::max(most_taps, sample.last - sample.first + 1);
    }
    terms *= most_taps;
  }

  void add_position(const Resize& params, const Samples& samples, int axis, const Sample& sample,
                    double unit) {
    std::vector<Tap> taps;
    double sum = 0;
    double size = 0;
    for (Index tap = sample.first; tap <= sample.last && !is_surely_outside(sample); ++tap) {
      const Index source = samples.clamped(axis, tap);
      if (source != tap && params.exclude_outside) continue;
      taps.push_back({source, weight_at(params, (tap - sample.x) / params.stretch(samples.axes[axis]))});
      sum += taps.back().weight;
      size += std::abs(taps.back().weight);
    }
    const double error = weight_error(params, samples.axes[axis], sample, unit);
    const bool normalizes = params.exclude_outside || params.antialias;
    const double divisor = normalizes && sum != 0 ? sum : 1;
    const double least_sum = std::abs(sum) - taps.size() * error - growth(unit, taps.size()) * size;
    const double largest_factor = !normalizes     ? 1
                                  : least_sum > 0 ? (1 + growth(unit, 8)) / least_sum
                                                  : any_error;
    for (auto* filters : {&exact, &sizes, &widest}) filters->back().taps.emplace_back();
    // With every tap excluded the result is 0 / 0.
    if (taps.empty() && !is_surely_outside(sample))
      widest.back().taps.back().push_back({samples.clamped(axis, sample.first), any_error});
    for (const auto [source, weight] : taps) {
      if (weight != 0) exact.back().taps.back().push_back({source, weight / divisor});
      sizes.back().taps.back().push_back({source, std::abs(weight / divisor)});
      widest.back().taps.back().push_back({source, (std::abs(weight) + error) * largest_factor});
    }
  }
};

// An element's error is at most what Σ|weight · value| can grow by, from the weights' errors and the sum's.
void interpolate(const Tensor& input, const Resize& params, const Arithmetic& arithmetic,
                 FormulaResults& results) {
  const Samples samples(params, input.info());
  Weights weights;
  for (int axis = 0; axis < input.shape().rank(); ++axis) {
    if (!samples.along[axis].empty()) weights.add_axis(params, samples, axis, arithmetic.unit());
  }
  Numbers numbers = numbers_of(input);
  const Numbers exact = filtered(numbers, input.shape(), weights.exact);
  for (double& number : numbers) number = std::abs(number);
  const Numbers size = filtered(numbers, input.shape(), weights.sizes);
  for (double& number : numbers) number += arithmetic.input(input.dtype(), number).error;
  const Numbers widest = filtered(std::move(numbers), input.shape(), weights.widest);

  const double roundings = weights.terms + weights.exact.size();
  const double summed = 1 + growth(arithmetic.unit(), roundings);
  for (Index i = 0; i < std::ssize(exact); ++i) {
    // The difference of two neighbours must not overflow either.
    const bool is_open = !(2 * widest[i] * summed <= arithmetic.largest());
    const double error = widest[i] * summed - size[i] + 2 * roundings * arithmetic.underflow();
    results.set(i, {exact[i], is_open ? any_error : error, 0, &arithmetic});
  }
  if (params.coordinates != Resize::Coordinates::crop) return;
  const double filler = decode(input.dtype(), params.extrapolation_bits(input.info()));
  Index i = 0;
  for_each_point(Box::whole(params.output(input.info()).shape), [&](const Dims& at) {
    if (samples.any(at, is_surely_outside)) {
      results.bounds[i] = 0;
    } else if (samples.any(at, &Sample::is_at_border) && !std::isinf(results.bounds[i])) {
      results.bounds[i] += std::abs(exact[i] - filler);
    }
    if (samples.any(at, &Sample::is_outside)) results.exact[i] = filler;
    ++i;
  });
}

Expected expect_resized(const Tensor& input, const Resize& params) {
  const TensorInfo output = params.output(input.info());
  if (output.elements() == 0) return {Tensor(output)};
  if (params.mode == Resize::Mode::nearest) return expect_nearest(input, params);
  return expect_formula(output, std::bind_front(interpolate, input, params));
}

}  // namespace

Tensor resize(const Tensor& input, const Resize& params) { return expect_resized(input, params).value; }

void add_resize(Registry<Reference>& registry) {
  registry.add("resize", [](const Case& test, std::span<const Tensor> inputs) {
    return only(expect_resized(inputs[0], Resize::from(test)));
  });
}

}  // namespace opcts::reference
