#include "opcts/core/ops/max_pool.hpp"

#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const MaxPool params = MaxPool::from(job.test);
  return {with_order(Portable(job, "max_pool", part), job.test.dtype())
              .in("src", job.input().bits())
              .out("dst", job.output().bits())
              .out("indices", job.output(1))
              .sliding(params.sliding)
              .loop_turns(tap_turns(params.sliding))
              .indices("index_stride", index_strides(params.index, job.inputs[0].info))};
}

}  // namespace

void add_max_pool(Registry<Variant>& registry) {
  add_variant(registry, {.op = "max_pool", .launches = launches});
}

}  // namespace opcts::gpu
