#include "opcts/core/ops/pad.hpp"

#include <algorithm>

#include "opcts/gpu/specialization.hpp"
#include "opcts/gpu/streaming/pixels.hpp"

namespace opcts::gpu {
namespace {

Launches pad(const Job& job, const Box& part) {
  const Pad params = Pad::from(job.test);
  const View src = job.input().bits();
  Dims before = Dims::filled(max_rank, 0);
  for (int axis = 0; axis < part.rank(); ++axis)
    before[max_rank - part.rank() + axis] = std::max<Index>(params.before[axis], 0);
  const Bits filler = params.value.value_or(job.inputs[0].info.zero_bits());
  return {Portable(job, "pad", part, Axes::any_rank)
              .in("src", src.part(params.kept(src.shape)))
              .out("dst", job.output().bits())
              .indices("before", before)
              .index("mode", static_cast<Index>(params.mode))
              .word("filler_low", filler)
              .word("filler_high", filler >> 32)};
}

Objection pixels_objection(const Case& test, const Signature& /*signature*/) {
  const Pad params = Pad::from(test);
  const Dims before = to_nchw(params.before, test.layout());
  if (before[0] != 0 || before[1] != 0) return "changes only height and width";
  return params.kept(test.shape()).empty() ? "needs crops that leave a pixel" : "";
}

Launches pad_pixels(const Job& job, const Box& part) {
  const Pad params = Pad::from(job.test);
  const Dims before = to_nchw(params.before, job.test.layout());
  Launch launch =
      streaming::over_pixels(job, "pick_pixels", job.input().part(params.kept(job.input().shape)), part);
  add_setting(launch, job, "RESIZES", 0);
  streaming::words(
      launch, {std::max<Index>(before[2], 0), std::max<Index>(before[3], 0), static_cast<Index>(params.mode),
               static_cast<Index>(params.value.value_or(job.inputs[0].info.zero_bits()))});
  // What only a resize reads.
  return {streaming::words(launch, {0, 0, 0, 0, 0, 0})};
}

Portable blocks(const Job& job, const Box& part) {
  const auto [block, border] = BatchSpace::from(job.test);
  return Portable(job, job.test.op(), part)
      .in("src", job.input().bits())
      .out("dst", job.output().bits())
      .index("block_h", block.h)
      .index("block_w", block.w)
      .index("top", border.top)
      .index("left", border.left);
}

Launches space_to_batch(const Job& job, const Box& part) {
  return {blocks(job, part).word("zero", job.inputs[0].info.zero_bits())};
}

Launches batch_to_space(const Job& job, const Box& part) { return {blocks(job, part)}; }

}  // namespace

void add_pad(Registry<Variant>& registry) {
  add_variant(registry, {.op = "pad", .launches = pad});
  streaming::add_pixels_variant(registry,
                                {.op = "pad", .objection = pixels_objection, .launches = pad_pixels});
  add_variant(registry, {.op = "space_to_batch", .launches = space_to_batch});
  add_variant(registry, {.op = "batch_to_space", .launches = batch_to_space});
}

}  // namespace opcts::gpu
