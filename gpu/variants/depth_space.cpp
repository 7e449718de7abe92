#include "opcts/core/ops/depth_space.hpp"

#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const DepthSpace params = DepthSpace::from(job.test);
  return {Portable(job, job.test.op(), part)
              .in("src", job.input().bits())
              .out("dst", job.output().bits())
              .index("block", params.block)
              .index("is_dcr", params.mode == DepthSpace::Mode::dcr ? 1 : 0)};
}

}  // namespace

void add_depth_space(Registry<Variant>& registry) {
  add_variant(registry, {.op = "depth_to_space", .launches = launches});
  add_variant(registry, {.op = "space_to_depth", .launches = launches});
}

}  // namespace opcts::gpu
