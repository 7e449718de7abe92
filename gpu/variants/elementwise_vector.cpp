#include <algorithm>

#include "opcts/core/elementwise.hpp"
#include "opcts/core/ops/binary.hpp"
#include "opcts/core/ops/conversion.hpp"
#include "opcts/core/ops/normalization.hpp"
#include "opcts/core/ops/unary.hpp"
#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/specialization.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

// Variant `vector` of the elementwise operators. elementwise.cl explains the terms.
namespace opcts::gpu {
namespace {

using namespace streaming;

/// The inputs after the first, each stretched to the output's shape.
using ListsOf = std::vector<View> (*)(const Job&);

struct Spread {
  Index inner = 1;
  Index period = 1;
  bool operator==(const Spread&) const = default;
};

// Nothing unless the axes along which the list changes are neighbours, and dense.
std::optional<Spread> spread_of(const View& list) {
  Spread spread;
  bool has_ended = false;
  for (int axis = list.shape.rank() - 1; axis >= 0; --axis) {
    if (list.shape[axis] == 1) continue;
    if (list.strides[axis] == 0) {
      has_ended = spread.period > 1;
      if (!has_ended) spread.inner *= list.shape[axis];
    } else if (has_ended || list.strides[axis] != spread.period) {
      return std::nullopt;
    } else {
      spread.period *= list.shape[axis];
    }
  }
  return spread;
}

Objection placement_objection(const Job& job, const std::vector<View>& lists) {
  if (job.input().shape != job.output().shape) return "needs a first input that does not broadcast";
  if (const Objection objection = needs_dense_tensors(job); !objection.empty()) return objection;
  if (job.input().offset % 4 != 0 || job.output().offset % 4 != 0)
    return "needs tensors that start on a multiple of 4 elements";
  const auto fits = [](const View& list) { return spread_of(list).has_value(); };
  return std::ranges::all_of(lists, fits) ? ""
                                          : "needs further inputs that change along neighbouring axes only";
}

Launch over_elements(const Job& job, const std::vector<View>& lists) {
  const View dst = job.output();
  const View src = job.input();
  const Index count = dst.shape.product();
  const Index repeats = src.width() == 4 || lists.size() == 4 ? 2 : 4;
  const auto [inner, period] = lists.empty() ? Spread{} : spread_of(lists[0]).value();
  const bool meets_quad = inner == 1 && (period % 4 == 0 || period == count) &&
                          std::ranges::all_of(lists, [](const View& list) { return list.offset % 4 == 0; });
  const bool meets_one = inner % 4 == 0 || period == 1;

  Launch launch = launch_of(job, "elementwise");
  launch.define("SRC_BYTES", src.width()).define("DST_BYTES", dst.width()).define("REPEATS", repeats);
  launch.define("LISTS", std::ssize(lists)).define("LIST_BYTES", lists.empty() ? 0 : lists[0].width());
  launch.tensor(dst).tensor(src);
  for (std::size_t i = 0; i < 4; ++i) launch.tensor(i < lists.size() ? lists[i] : src);
  divisors(launch.word(count), {inner, period});
  add_setting(launch, job, "QUAD_MEETS", meets_quad ? 0 : meets_one ? 1 : 2);
  return with_items(launch, ceil_div(count, 4 * repeats));
}

std::vector<View> no_lists(const Job& /*job*/) { return {}; }

void unary_scalars(const Job& job, Launch& launch) {
  const Unary params = Unary::from(job.test);
  launch.define("UNARY", static_cast<Index>(params.function));
  launch.real(params.min.value_or(params.alpha)).real(params.max.value_or(params.beta));
  launch.word((params.min ? 1 : 0) | (params.max ? 2 : 0));
}

std::vector<View> second_input(const Job& job) { return {stretched(job.input(1), job.output().shape)}; }

void binary_scalars(const Job& job, Launch& launch) {
  launch.define("BINARY", 1).word(static_cast<Index>(Binary::from(job.test).function));
}

std::vector<View> lists_along(const Job& job, const Dims& spread) {
  std::vector<View> lists;
  for (int i = 1; i < std::ssize(job.inputs); ++i)
    lists.push_back(stretched_list(job.input(i), spread, job.output().shape));
  return lists;
}

std::vector<View> batch_lists(const Job& job) {
  const TensorInfo& input = job.inputs[0].info;
  return lists_along(job, along_axis(input.shape, BatchNorm::channel_axis(input)));
}

// With no zero point the scales' bytes stand in, unused, so that one program serves both.
std::vector<View> scale_and_zero(const Job& job) {
  std::vector<View> lists = lists_along(job, LinearQuantization::from(job.test).spread(job.input().shape));
  if (lists.size() > 1) return lists;
  View bytes = lists[0];
  bytes.dtype = DType::u8;
  return {lists[0], bytes};
}

void linear_scalars(const Job& job, Launch& launch) {
  const bool quantizes = is_float(job.test.dtype());
  launch.define(quantizes ? "QUANTIZE" : "DEQUANTIZE", 1);
  launch.word(sign_bit_of(quantizes ? job.output().dtype : job.test.dtype())).word(job.inputs.size() > 2);
}

Objection needs_floats(const Case& test, const Signature& signature) {
  return is_f32_or_f16(test.dtype()) && is_f32_or_f16(signature.outputs[0].dtype) ? "" : "needs f32 or f16";
}

Objection binary_objection(const Case& test, const Signature& signature) {
  return signature.inputs.size() == 2 ? needs_floats(test, signature) : "needs two inputs";
}

Objection cast_objection(const Case& test, const Signature& signature) {
  return test.dtype() != signature.outputs[0].dtype ? needs_floats(test, signature)
                                                    : "needs two different dtypes";
}

Objection batch_objection(const Case& test, const Signature& signature) {
  return test.flag("training") ? "needs training=0" : needs_floats(test, signature);
}

Objection linear_objection(const Case& test, const Signature& signature) {
  const DType from = test.dtype();
  const DType to = signature.outputs[0].dtype;
  const bool fits =
      (is_f32_or_f16(from) && element_size(to) == 1) || (is_f32_or_f16(to) && element_size(from) == 1);
  return fits ? "" : "needs f32 or f16, and an 8-bit type";
}

}  // namespace

void add_elementwise_vector(Registry<Variant>& registry) {
  const auto add = [&](const std::string& op, decltype(&needs_floats) objection, ListsOf lists,
                       void (*scalars)(const Job&, Launch&)) {
    add_tuned(registry,
              {.op = op,
               .name = "vector",
               .objection = objection,
               .placement_objection = [=](const Job& job) { return placement_objection(job, lists(job)); },
               .window_step = whole_window,
               .launches =
                   [=](const Job& job, const Box&) {
                     Launch launch = over_elements(job, lists(job));
                     scalars(job, launch);
                     return Launches{launch};
                   }});
  };
  for (const std::string& op : unary_operators()) add(op, needs_floats, no_lists, unary_scalars);
  for (const std::string& op : binary_operators()) add(op, binary_objection, second_input, binary_scalars);
  for (const char* op : {"quantize", "dequantize"}) add(op, linear_objection, scale_and_zero, linear_scalars);
  add("cast", cast_objection, no_lists, [](const Job&, Launch& launch) { launch.word(0); });
  add("batch_norm", batch_objection, batch_lists, [](const Job& job, Launch& launch) {
    launch.define("NORMALIZE", 1).real(BatchNorm::from(job.test).epsilon);
  });
}

}  // namespace opcts::gpu
