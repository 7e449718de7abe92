#include "opcts/core/ops/deconv_upsample.hpp"

#include "opcts/gpu/common_launches.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const DeconvUpsample params = DeconvUpsample::from(job.test);
  return {zero_insertion(job, job.output(), part, params.origin(), params.stride)};
}

}  // namespace

void add_deconv_upsample(Registry<Variant>& registry) {
  add_variant(registry, {.op = "deconv_upsample", .launches = launches});
}

}  // namespace opcts::gpu
