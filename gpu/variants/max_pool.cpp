#include "opcts/core/ops/max_pool.hpp"

#include "opcts/core/number.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const MaxPool params = MaxPool::from(job.test);
  const DType dtype = job.test.dtype();
  const Bits sign_bit = element_size(dtype) == 8 ? top_bit(dtype) >> 32 : top_bit(dtype);
  return {Portable(job, "max_pool", part)
              .in("src", job.input().bits())
              .out("dst", job.output().bits())
              .out("indices", job.output(1))
              .sliding(params.sliding)
              .loop_turns(tap_turns(params.sliding))
              .indices("index_stride", index_strides(params.index, job.inputs[0].info))
              .word("sign_bit", traits(dtype).is_signed ? sign_bit : 0)
              .word("infinity", is_float(dtype) ? highest_bits(dtype) : 0)};
}

}  // namespace

void add_max_pool(Registry<Variant>& registry) {
  add_variant(registry, {.op = "max_pool", .launches = launches});
}

}  // namespace opcts::gpu
