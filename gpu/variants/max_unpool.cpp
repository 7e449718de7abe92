#include "opcts/core/ops/max_unpool.hpp"

#include "opcts/gpu/common_launches.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

// The valid inputs whose index can point into `part`.
Box senders(const Job& job, const Box& part, const Dims& strides) {
  const Layout layout = job.test.layout();
  const Box targets = to_nchw(part, layout);
  Box near = to_nchw(Box::whole(job.inputs[0].info.shape), layout);
  for (const int axis : {0, 1}) {
    if (strides[axis] != 0) continue;
    near.begin[axis] = targets.begin[axis];
    near.end[axis] = targets.end[axis];
  }
  return intersection(from_nchw(near, layout), job.inputs[0].valid);
}

Launch scatter(const Job& job, const Box& part, const View& dst, bool claims) {
  const IndexScope scope = MaxUnpool::from(job.test).index;
  const Dims strides = index_strides(scope, job.outputs[0].info);
  return Portable(job, "max_unpool", senders(job, part, strides))
      .define("CLAIM", claims ? 1 : 0)
      .in("src", job.input().bits())
      .in("indices", job.input(1))
      .contended_out("dst", dst)
      .box("part", part)
      .indices("index_stride", strides)
      .word("last_index", index_count(scope, job.outputs[0].info) - 1);
}

Objection objection(const Case& test, const Signature& signature) {
  const bool can_number = element_size(test.dtype()) < 8 || signature.inputs[0].elements() < Index{1} << 32;
  return can_number ? "" : "takes fewer than 2^32 inputs of 8 bytes";
}

Launches launches(const Job& job, const Box& part) {
  const View dst = job.output().bits();
  if (dst.width() < 8) return {zero_fill(job, part), scatter(job, part, dst, false)};
  // Where indices repeat, two stores of two words each could leave half of each value. So the inputs compete
  // for the element's first word, and the winner is fetched afterwards.
  View first_words = dst;
  first_words.dtype = DType::u32;
  first_words.offset *= 2;
  for (int axis = 0; axis < 4; ++axis) first_words.strides[axis] *= 2;
  return {zero_fill(job, part), scatter(job, part, first_words, true),
          Portable(job, "max_unpool_fetch", part).in("src", job.input()).out("dst", dst)};
}

}  // namespace

void add_max_unpool(Registry<Variant>& registry) {
  add_variant(registry, {.op = "max_unpool", .objection = objection, .launches = launches});
}

}  // namespace opcts::gpu
