#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "opcts/core/backend.hpp"
#include "opcts/core/number.hpp"
#include "opcts/core/ops/max_unpool.hpp"
#include "opcts/datasets/inputs.hpp"
#include "opcts/reference/reference.hpp"
#include "support/host_backend.hpp"
#include "support/operators.hpp"
#include "support/property.hpp"

namespace opcts::testing {
namespace {

using Taint = std::vector<bool>;

// Marks the elements for which the two accept different results.
void mark_changes(const Expected& clean, const Expected& spoiled, Taint& taint) {
  for (Index i = 0; i < clean.value.size(); ++i)
    taint[i] = taint[i] || spoiled.value.bits(i) != clean.value.bits(i);
  std::vector<std::pair<Index, Bits>> changed;
  std::ranges::set_symmetric_difference(clean.alternatives, spoiled.alternatives,
                                        std::back_inserter(changed));
  for (const auto& alternative : changed) taint[alternative.first] = true;
  if (!clean.formula_bounds) return;
  const std::vector<double> before = clean.formula_bounds({});
  const std::vector<double> after = spoiled.formula_bounds({});
  for (std::size_t i = 0; i < before.size(); ++i)
    taint[i] = taint[i] || (std::isinf(after[i]) && !std::isinf(before[i]));
}

// An output depends on an invalid input if what is accepted for it changes when the invalid inputs do.
void trace_through_reference(const Case& test, std::vector<Tensor> inputs, const Box& valid, Index output,
                             Taint& taint) {
  const Expected clean = reference::expect(test, inputs)[output];
  for (const double spoiler : {double{NAN}, 12345.678, -12345.678}) {
    Index element = 0;
    for_each_point(Box::whole(inputs[0].shape()), [&](const Dims& at) {
      if (!valid.contains(at)) inputs[0].set_bits(element, encode(test.dtype(), spoiler));
      ++element;
    });
    mark_changes(clean, reference::expect(test, inputs)[output], taint);
  }
}

Taint trace(const Case& test, const Box& valid, Index output) {
  std::vector<Tensor> inputs = datasets::make_inputs(test, datasets::rounds_of(test)[0], 1);
  Taint taint(test.signature().outputs[output].elements());
  trace_through_reference(test, inputs, valid, output, taint);
  if (test.op() != "gather") return taint;
  // Other indices could reach either end of the axis.
  for (const Bits index : {Bits{0}, ~Bits{0}}) {
    fill_bits(inputs[1].bytes(), element_size(inputs[1].dtype()), index);
    trace_through_reference(test, inputs, valid, output, taint);
  }
  return taint;
}

// An invalid index could have pointed anywhere in its pooling window.
Taint trace_unpooling(const Case& test, const Box& valid) {
  const Sliding sliding = MaxUnpool::from(test).sliding;
  const Dims shape = test.signature().outputs[0].shape;
  Taint taint(shape.product());
  for_each_point(Box::whole(test.shape()), [&](const Dims& from) {
    if (valid.contains(from)) return;
    for_each_point(Box::whole({sliding.kernel.h, sliding.kernel.w}), [&](const Dims& tap) {
      Dims to = to_nchw(from, test.layout());
      to[2] = to[2] * sliding.stride.h + tap[0] - sliding.pad.top;
      to[3] = to[3] * sliding.stride.w + tap[1] - sliding.pad.left;
      to = from_nchw(to, test.layout());
      if (Box::whole(shape).contains(to)) taint[dot(to, dense_strides(shape))] = true;
    });
  });
  return taint;
}

// A position may stay as it is when the elements change, and the maximum of the same row does not.
Case traceable(const Case& test) {
  if (test.op() != "argmin" && test.op() != "argmax") return test;
  Case maximum(contracts().at("reduce_max"));
  for (const char* key : {"shape", "dtype", "layout", "keepdims"}) maximum.set(key, test.value(key));
  return maximum.set("axes", test.value("axis"));
}

Box draw_box(const Dims& shape) {
  Box box = Box::whole(shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (draw(0, 1) == 0) continue;
    box.begin[axis] = draw(0, shape[axis] - 1);
    box.end[axis] = draw(box.begin[axis] + 1, shape[axis]);
  }
  return box;
}

// The region holds nothing tainted, is all that is untainted if that is a box, and is empty only if it must
// be.
bool region_follows_trace(const Case& test) {
  const Signature signature = test.signature();
  const Index output = signature.origins.empty() ? 0 : draw(0, std::ssize(signature.outputs) - 1);
  const Dims& shape = signature.outputs[output].shape;
  const Box valid = draw_box(test.shape());
  const Box region = signature.output_part(output, valid_output_of(test, signature, valid));
  const Taint taint =
      test.op() == "max_unpool" ? trace_unpooling(test, valid) : trace(traceable(test), valid, output);

  Box hull{shape, Dims::filled(shape.rank(), 0)};
  Index untainted = 0;
  Index element = 0;
  bool sound = true;
  for_each_point(Box::whole(shape), [&](const Dims& at) {
    if (taint[element++]) {
      sound &= region.empty() || !region.contains(at);
      return;
    }
    ++untainted;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      hull.begin[axis] = std::min(hull.begin[axis], at[axis]);
      hull.end[axis] = std::max(hull.end[axis], at[axis] + 1);
    }
  });
  if (untainted == 0) return sound;
  return sound && (hull.volume() == untainted ? region == hull : !region.empty());
}

TEST_CASE("every valid-region rule agrees with a brute-force trace of dependencies") {
  for_each_operator([](const std::string& op) {
    std::vector<Case> cases = cases_of(op, datasets::Level::quick, OpenCatalog());
    std::erase_if(cases, [](const Case& test) {
      const Index outputs = test.signature().outputs[0].elements();
      const Index inputs = test.shape().product();
      // Only a float shows every change, and a scalar has no empty region.
      const TensorInfo output = test.signature().outputs[0];
      if (!(is_float(test.dtype()) || is_float(output.dtype)) || output.shape.rank() == 0) return true;
      return !test.is_default("fill") || !test.is_default("valid") || std::min(inputs, outputs) == 0 ||
             inputs + outputs > 1500;
    });
    REQUIRE(cases.size() > 10);
    check_property([&] {
      const Case& test = cases[draw(0, std::ssize(cases) - 1)];
      assume_legal(test);
      return region_follows_trace(test);
    });
  });
}

}  // namespace
}  // namespace opcts::testing
