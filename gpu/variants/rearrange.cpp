#include "opcts/core/ops/rearrange.hpp"

#include "opcts/core/axis_lists.hpp"
#include "opcts/gpu/streaming/strided_copy.hpp"

namespace opcts::gpu {
namespace {

using streaming::Copies;

streaming::StridedCopy copy(const View& src, const View& dst, const Box& box) {
  return {dst.part(box), src.part(box)};
}

Copies slice(const Job& job, const Box& part) {
  const Slice params = Slice::from(job.test);
  View src = job.input();
  src.offset += dot(params.start, src.strides);
  src.shape = params.size;
  for (int axis = 0; axis < part.rank(); ++axis) src.strides[axis] *= params.step[axis];
  return {copy(src, job.output(), part)};
}

Copies transpose(const Job& job, const Box& part) {
  const Transpose params = Transpose::from(job.test);
  View src = job.input();
  src.shape = job.output().shape;
  for (int axis = 0; axis < part.rank(); ++axis)
    src.strides[axis] = job.inputs[0].placement.strides[static_cast<int>(params.perm[axis])];
  return {copy(src, job.output(), part)};
}

Launches reshape(const Job& job, const Box& part) {
  return {Portable(job, "reshape", part, Axes::any_rank)
              .in("src", job.input().bits())
              .out("dst", job.output().bits())};
}

Copies reshape_dense(const Job& job, const Box& part) {
  View src = job.input();
  src.shape = job.output().shape;
  src.strides = dense_strides(src.shape);
  return {copy(src, job.output(), part)};
}

Objection needs_dense_input(const Job& job) {
  return streaming::is_dense(job.input()) && job.inputs[0].placement.padding == Border{}
             ? ""
             : "needs a dense input";
}

// One copy for each piece that meets `part`, which is in the coordinates of the joined tensor.
Copies copy_pieces(const Job& job, const Box& part, bool joins) {
  const int axis = axis_within(job.test.integer("axis"), part.rank());
  const View joined = joins ? job.output() : job.input();
  Copies copies;
  Box place = Box::whole(joined.shape);
  for (int i = 0; i < std::ssize(joins ? job.inputs : job.outputs);
       ++i, place.begin[axis] = place.end[axis]) {
    const View piece = joins ? job.input(i) : job.output(i);
    place.end[axis] = place.begin[axis] + piece.shape[axis];
    Box box = intersection(part, place);
    if (box.empty()) continue;
    box.begin[axis] -= place.begin[axis];
    box.end[axis] -= place.begin[axis];
    copies.push_back(joins ? copy(piece, joined.part(place), box) : copy(joined.part(place), piece, box));
  }
  return copies;
}

Copies concat(const Job& job, const Box& part) { return copy_pieces(job, part, true); }
Copies split(const Job& job, const Box& part) { return copy_pieces(job, part, false); }

}  // namespace

void add_rearrange(Registry<Variant>& registry) {
  for (const streaming::Rearrangement& each : {streaming::Rearrangement{"slice", slice},
                                               {"transpose", transpose},
                                               {"concat", concat},
                                               {"split", split}}) {
    add_variant(registry,
                {.op = each.op, .launches = [copies = each.copies](const Job& job, const Box& part) {
                   Launches launches;
                   for (const auto& [dst, src] : copies(job, part)) {
                     launches.push_back(Portable(job, "strided_copy", Box::whole(dst.shape), Axes::any_rank)
                                            .in("src", src.bits())
                                            .out("dst", dst.bits()));
                   }
                   return launches;
                 }});
    add_runs_variant(registry, each);
  }
  streaming::add_tiles_variant(registry, {"transpose", transpose});
  add_variant(registry, {.op = "reshape", .launches = reshape});
  streaming::add_runs_variant(
      registry, {.op = "reshape", .copies = reshape_dense, .placement_objection = needs_dense_input});
}

}  // namespace opcts::gpu
