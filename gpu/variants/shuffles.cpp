#include "opcts/core/ops/channel_shuffle.hpp"
#include "opcts/core/ops/depth_space.hpp"
#include "opcts/gpu/streaming/strided_copy.hpp"

// channel_shuffle, depth_to_space and space_to_depth, as strided copies.
namespace opcts::gpu {
namespace {

using streaming::Copies;

View with_axes(View view, const Dims& shape, const Dims& strides) {
  view.shape = shape;
  view.strides = strides;
  return view;
}

// The axes are n, k, g, y, x.
Copies shuffle(const Job& job, const Box& part) {
  const Index groups = ChannelShuffle::from(job.test).groups;
  const Box box = to_nchw(part, job.test.layout());
  const View dst = job.output().nchw().part(box);
  const View whole = job.input().nchw();
  View src = whole.part(box);
  src.offset += (box.begin[1] / groups - box.begin[1]) * src.strides[1];
  const Dims shape{box.extent(0), box.extent(1) / groups, groups, box.extent(2), box.extent(3)};
  const Dims& to = dst.strides;
  const Dims& from = src.strides;
  return {{with_axes(dst, shape, {to[0], groups * to[1], to[1], to[2], to[3]}),
           with_axes(src, shape, {from[0], from[1], whole.shape[1] / groups * from[1], from[2], from[3]})}};
}

Dims shuffle_step(const Job& job) {
  return from_nchw(Dims{1, ChannelShuffle::from(job.test).groups, 1, 1}, job.test.layout());
}

// Both sides get the axes n, c, y, x, i, j, of which `blocks` picks from the first four.
std::pair<View, View> deep_and_spatial(const Job& job, const View& deep, const View& spatial,
                                       const Box& blocks) {
  const auto [block, mode] = DepthSpace::from(job.test);
  const Dims shape{deep.shape[0], spatial.shape[1], deep.shape[2], deep.shape[3], block, block};
  const Box box{{blocks.begin[0], blocks.begin[1], blocks.begin[2], blocks.begin[3], 0, 0},
                {blocks.end[0], blocks.end[1], blocks.end[2], blocks.end[3], block, block}};
  const Dims& d = deep.strides;
  const Dims& s = spatial.strides;
  const bool is_dcr = mode == DepthSpace::Mode::dcr;
  const Index c_step = is_dcr ? d[1] : block * block * d[1];
  const Index j_step = is_dcr ? spatial.shape[1] * d[1] : d[1];
  return {with_axes(deep, shape, {d[0], c_step, d[2], d[3], block * j_step, j_step}).part(box),
          with_axes(spatial, shape, {s[0], s[1], block * s[2], block * s[3], s[2], s[3]}).part(box)};
}

Copies to_space(const Job& job, const Box& part) {
  Box blocks = to_nchw(part, job.test.layout());
  for (const int axis : {2, 3}) {
    blocks.begin[axis] /= job.test.integer("block");
    blocks.end[axis] /= job.test.integer("block");
  }
  const auto [deep, spatial] = deep_and_spatial(job, job.input().nchw(), job.output().nchw(), blocks);
  return {{spatial, deep}};
}

Dims to_space_step(const Job& job) {
  const Index block = job.test.integer("block");
  return from_nchw(Dims{1, 1, block, block}, job.test.layout());
}

Copies to_depth(const Job& job, const Box& part) {
  Box blocks = to_nchw(part, job.test.layout());
  blocks.end[1] = job.inputs[0].info.image().c;
  const auto [deep, spatial] = deep_and_spatial(job, job.output().nchw(), job.input().nchw(), blocks);
  return {{deep, spatial}};
}

Dims to_depth_step(const Job& job) {
  return from_nchw(Dims{1, job.outputs[0].info.image().c, 1, 1}, job.test.layout());
}

}  // namespace

void add_shuffles(Registry<Variant>& registry) {
  for (const streaming::Rearrangement& each :
       {streaming::Rearrangement{"channel_shuffle", shuffle, shuffle_step},
        {"depth_to_space", to_space, to_space_step},
        {"space_to_depth", to_depth, to_depth_step}}) {
    add_runs_variant(registry, each);
    add_gather_variant(registry, each);
  }
}

}  // namespace opcts::gpu
