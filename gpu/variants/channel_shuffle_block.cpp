#include "opcts/core/ops/channel_shuffle.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

// The elements along each side of a work-item's square.
Index side_for(DType dtype) { return 16 / element_size(dtype); }

Objection objection(const Case& test, const Signature& /*signature*/) {
  return test.layout() == Layout::nchw ? "" : "needs layout=nchw";
}

Border padding(const Case& /*test*/, const TensorInfo& info, int /*tensor*/) {
  const Index side = side_for(info.dtype);
  const Image image = info.image();
  return {.bottom = round_up(image.h, side) - image.h, .right = round_up(image.w, side) - image.w};
}

Objection placement_objection(const Job& job) {
  return job.input().strides[3] == 1 && job.output().strides[3] == 1 ? "" : "needs contiguous rows";
}

// An image smaller than a square would be mostly padding.
int preference(const Job& job) {
  const Image image = job.inputs[0].info.image();
  return std::min(image.h, image.w) >= side_for(job.test.dtype()) ? 1 : -1;
}

Dims window_step(const Job& job) {
  const Index side = side_for(job.test.dtype());
  return {1, 1, side, side};
}

Launches launches(const Job& job, const Box& part) {
  const View src = job.input();
  const View dst = job.output();
  const Index side = side_for(src.dtype);
  const Dims squares{part.extent(0), part.extent(1), ceil_div(part.extent(2), side),
                     ceil_div(part.extent(3), side)};
  const Index groups = ChannelShuffle::from(job.test).groups;
  Launch launch(job, "channel_shuffle_block.cl", "channel_shuffle_block");
  launch.define("ELEMENT_BYTES", src.width());
  launch.tensor(src).indices({src.strides[0], src.strides[1], src.strides[2]});
  launch.tensor(dst).indices({dst.strides[0], dst.strides[1], dst.strides[2]});
  launch.indices(part.begin).indices(squares).index(groups).index(src.shape[1] / groups);
  return {launch.cover({squares.product(), 1, 1}, {std::min<Index>(64, job.target->max_local), 1, 1})};
}

}  // namespace

void add_channel_shuffle_block(Registry<Variant>& registry) {
  add_variant(registry, {
                            .op = "channel_shuffle",
                            .name = "block",
                            .serves = Serves::opencl,
                            .objection = objection,
                            .padding = padding,
                            .placement_objection = placement_objection,
                            .preference = preference,
                            .window_step = window_step,
                            .launches = launches,
                        });
}

}  // namespace opcts::gpu
