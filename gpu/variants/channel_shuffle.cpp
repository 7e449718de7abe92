#include "opcts/core/ops/channel_shuffle.hpp"

#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  return {Portable(job, "channel_shuffle", part)
              .in("src", job.input().bits())
              .out("dst", job.output().bits())
              .index("groups", ChannelShuffle::from(job.test).groups)};
}

}  // namespace

void add_channel_shuffle(Registry<Variant>& registry) {
  add_variant(registry, {.op = "channel_shuffle", .launches = launches});
}

}  // namespace opcts::gpu
