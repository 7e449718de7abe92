#include "opcts/core/ops/col2im.hpp"

#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const auto [size, sliding] = Col2im::from(job.test);
  return {Portable(job, "col2im", part)
              .in("src", job.input())
              .out("dst", job.output())
              .sliding(sliding)
              .loop_turns(tap_turns(sliding))
              .index("windows_down", sliding.rows().positions(size.h))
              .index("windows_across", sliding.columns().positions(size.w))};
}

}  // namespace

void add_col2im(Registry<Variant>& registry) {
  add_variant(registry, {.op = "col2im", .takes_half = true, .launches = launches});
}

}  // namespace opcts::gpu
