#include <algorithm>
#include <bit>

#include "opcts/core/ops/normalization.hpp"
#include "opcts/core/ops/pool.hpp"
#include "opcts/core/ops/reduce.hpp"
#include "opcts/gpu/specialization.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

// Variant `teams` of softmax, log_softmax, layer_norm and the sums: several work-items share each row.
namespace opcts::gpu {
namespace {

using namespace streaming;

constexpr Index most_in_team = 256;
// A portable kernel gives a whole row to one work-item, which is slow even for a small tensor.
constexpr Index least_elements = 256;

/// A dense tensor as three axes, of which the middle one is folded.
struct Folded {
  Index outer = 1;
  Index length = 1;
  Index inner = 1;
};

Folding folding_of(const Case& test) {
  const Dims shape = test.shape();
  if (test.op() == "layer_norm") return LayerNorm::from(test).folding(shape);
  if (test.op().ends_with("softmax")) return Softmax::from(test).folding(shape);
  if (test.op() != "global_avg_pool") return Reduce::from(test).folding(shape);
  return first_spatial_axis(test.input()) == 2 ? Folding::from_axis(shape, 2)
                                               : Folding(shape, Integers{1, 2});
}

// Nothing unless the folded axes are neighbours.
std::optional<Folded> folded_of(const Case& test) {
  const Dims shape = test.shape();
  const Folding folding = folding_of(test);
  Folded folded;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) continue;
    if (folding.folds(axis) && folded.inner != 1) return std::nullopt;
    (folding.folds(axis) ? folded.length : folded.length == 1 ? folded.outer : folded.inner) *= shape[axis];
  }
  return folded;
}

// The elements that a work-item has at a time.
Index held(const View& src) { return 64 / src.width(); }

Index bits_to_count(Index count) { return std::bit_width(static_cast<std::uint64_t>(count - 1)); }

// In a smaller group, fewer teams wait for each other at the barriers.
Launch team_launch(const Job& job, const char* file, const View& src, const Folded& folded) {
  const bool is_short =
      specializes(job) && folded.inner == 1 && folded.length <= held(src) * most_in_team / 2;
  return launch_of(job, file, is_short ? most_in_team / 2 : most_in_team).define("SRC_BYTES", src.width());
}

// The ROWS arguments of team.h. `quads` are the tensors that are read or written along the rows.
Launch& with_rows(Launch& launch, const Job& job, const Folded& folded, const std::vector<View>& quads) {
  const Index team_bits = bits_to_count(std::min(ceil_div(folded.length, held(quads[0])), launch.local[0]));
  const bool is_aligned = folded.length % 4 == 0 &&
                          std::ranges::all_of(quads, [](const View& view) { return view.offset % 4 == 0; });
  words(launch, {folded.outer, folded.length, team_bits}).local_memory(2 * launch.local[0] * 4);
  add_setting(launch, job, "IS_ALIGNED", is_aligned);
  const bool is_long = folded.length > held(quads[0]) << team_bits;
  add_setting(launch, job, "IS_LONG", is_long);
  // A loop over single elements spends registers on each one's place.
  launch.define("HELD", specializes(job) && is_long && !is_aligned ? 16 : held(quads[0]));
  return with_items(launch, folded.outer << team_bits);
}

Launches normalize(const Job& job, const Box& /*part*/) {
  std::vector<View> views{job.output()};
  for (int i = 0; i < std::ssize(job.inputs); ++i) views.push_back(job.input(i));
  const bool is_layer_norm = job.test.op() == "layer_norm";
  const Folded folded = folded_of(job.test).value();
  Launch launch = team_launch(job, "normalize_rows", job.input(), folded);
  launch.define("LAYER_NORM", is_layer_norm).define("LOGARITHM", job.test.op() == "log_softmax");
  with_rows(launch.tensor(job.output()).tensor(job.input()), job, folded, views);
  // With no bias the scale stands in, unread.
  if (is_layer_norm) {
    launch.tensor(job.input(1)).tensor(views.back()).word(job.inputs.size() > 2);
    launch.real(LayerNorm::from(job.test).epsilon);
  }
  return {launch};
}

Launch sum(const Job& job, const View& dst, const View& src, const Folded& folded, Index divisor) {
  Launch launch = team_launch(job, "sums", src, folded).define("COLUMNS", folded.inner > 1);
  launch.define("DST_BYTES", dst.width());
  launch.tensor(dst).tensor(src).real(static_cast<float>(divisor));
  if (folded.inner == 1) return with_rows(launch, job, folded, {src});
  launch.define("HELD", held(src));
  // Short columns leave few work-items anything to share, so more of those stand side by side.
  const Index group = launch.local[0];
  const Index most_across =
      std::clamp(group / ceil_div(folded.length, held(src)), std::min<Index>(32, group), group);
  const Index across_bits = bits_to_count(std::min(ceil_div(folded.inner, 4), most_across));
  const Index strips = ceil_div(folded.inner, Index{4} << across_bits);
  divisors(words(launch, {folded.length, folded.inner, across_bits}), {strips});
  add_setting(launch, job, "IS_ALIGNED", folded.inner % 4 == 0 && src.offset % 4 == 0);
  return with_groups(launch, folded.outer * strips);
}

// Long rows that are too few to fill the device are summed in equal pieces first.
Index pieces_of(const Job& job, const Folded& folded) {
  constexpr Index least_piece = 1 << 13;
  const Index strip = std::min<Index>(folded.inner, 128);
  const Index groups = folded.outer * ceil_div(folded.inner, strip);
  Index pieces =
      std::min(ceil_div(16 * job.target->compute_units, groups), folded.length * strip / least_piece);
  while (pieces > 1 && folded.length % pieces != 0) --pieces;
  return std::max<Index>(pieces, 1);
}

std::vector<TensorInfo> partial_sums(const Job& job) {
  const Folded folded = folded_of(job.test).value();
  const Index pieces = pieces_of(job, folded);
  if (pieces == 1) return {};
  return {{{folded.outer, pieces, folded.inner}, DType::f32}};
}

Launches sums(const Job& job, const Box& /*part*/) {
  const auto [outer, length, inner] = folded_of(job.test).value();
  const Index divisor = job.test.op() == "reduce_sum" ? 1 : length;
  if (job.scratches.empty()) return {sum(job, job.output(), job.input(), {outer, length, inner}, divisor)};
  const Index pieces = job.scratch().shape[1];
  return {sum(job, job.scratch(), job.input(), {outer * pieces, length / pieces, inner}, 1),
          sum(job, job.output(), job.scratch(), {outer, pieces, inner}, divisor)};
}

Objection sum_objection(const Case& test, const Signature& /*signature*/) {
  if (!is_f32_or_f16(test.dtype())) return "needs f32 or f16";
  const std::optional<Folded> folded = folded_of(test);
  return folded && folded->length > 1 ? "" : "needs rows of several elements, along neighbouring axes";
}

Objection normalize_objection(const Case& test, const Signature& signature) {
  if (signature.outputs.size() > 1) return "needs statistics=0";
  const Objection objection = sum_objection(test, signature);
  return !objection.empty() || folded_of(test).value().inner == 1 ? objection
                                                                  : "needs rows along the last axes";
}

}  // namespace

void add_teams(Registry<Variant>& registry) {
  Variant variant{.name = "teams",
                  .objection = normalize_objection,
                  .placement_objection = needs_dense_tensors,
                  .window_step = whole_window,
                  .launches = normalize};
  for (const char* op : {"softmax", "log_softmax", "layer_norm"}) {
    variant.op = op;
    add_tuned(registry, variant, least_elements);
  }
  variant.objection = sum_objection;
  variant.scratch = partial_sums;
  variant.launches = sums;
  for (const char* op : {"reduce_sum", "reduce_mean", "global_avg_pool"}) {
    variant.op = op;
    add_tuned(registry, variant, least_elements);
  }
}

}  // namespace opcts::gpu
