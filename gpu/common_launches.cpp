#include "opcts/gpu/common_launches.hpp"

namespace opcts::gpu {

Launch zero_insertion(const Job& job, const View& dst, const Box& part, Size2 origin, Size2 stride) {
  return Portable(job, "deconv_upsample", part)
      .in("src", job.input().bits())
      .out("dst", dst.bits())
      .indices("origin", {origin.h, origin.w})
      .indices("stride", {stride.h, stride.w})
      .word("zero", job.inputs[0].info.zero_bits());
}

Launch zero_fill(const Job& job, const Box& part) {
  return Portable(job, "fill", part)
      .out("dst", job.output().bits())
      .word("pattern", job.outputs[0].info.zero_bits());
}

}  // namespace opcts::gpu
