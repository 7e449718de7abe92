#include "opcts/core/ops/rearrange.hpp"

#include "opcts/core/axis_lists.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launch copy(const Job& job, const View& src, const View& dst, const Box& box) {
  return Portable(job, "strided_copy", box, Axes::any_rank).in("src", src.bits()).out("dst", dst.bits());
}

Launches slice(const Job& job, const Box& part) {
  const Slice params = Slice::from(job.test);
  View src = job.input();
  src.offset += dot(params.start, src.strides);
  src.shape = params.size;
  for (int axis = 0; axis < part.rank(); ++axis) src.strides[axis] *= params.step[axis];
  return {copy(job, src, job.output(), part)};
}

Launches transpose(const Job& job, const Box& part) {
  const Transpose params = Transpose::from(job.test);
  View src = job.input();
  src.shape = job.output().shape;
  for (int axis = 0; axis < part.rank(); ++axis)
    src.strides[axis] = job.inputs[0].placement.strides[static_cast<int>(params.perm[axis])];
  return {copy(job, src, job.output(), part)};
}

Launches reshape(const Job& job, const Box& part) {
  return {Portable(job, "reshape", part, Axes::any_rank)
              .in("src", job.input().bits())
              .out("dst", job.output().bits())};
}

// One copy for each piece that meets `part`, which is in the coordinates of the joined tensor.
Launches copy_pieces(const Job& job, const Box& part, bool joins) {
  const int axis = axis_within(job.test.integer("axis"), part.rank());
  const View joined = joins ? job.output() : job.input();
  Launches launches;
  Box place = Box::whole(joined.shape);
  for (int i = 0; i < std::ssize(joins ? job.inputs : job.outputs);
       ++i, place.begin[axis] = place.end[axis]) {
    const View piece = joins ? job.input(i) : job.output(i);
    place.end[axis] = place.begin[axis] + piece.shape[axis];
    Box box = intersection(part, place);
    if (box.empty()) continue;
    box.begin[axis] -= place.begin[axis];
    box.end[axis] -= place.begin[axis];
    launches.push_back(joins ? copy(job, piece, joined.part(place), box)
                             : copy(job, joined.part(place), piece, box));
  }
  return launches;
}

Launches concat(const Job& job, const Box& part) { return copy_pieces(job, part, true); }
Launches split(const Job& job, const Box& part) { return copy_pieces(job, part, false); }

}  // namespace

void add_rearrange(Registry<Variant>& registry) {
  add_variant(registry, {.op = "slice", .launches = slice});
  add_variant(registry, {.op = "transpose", .launches = transpose});
  add_variant(registry, {.op = "reshape", .launches = reshape});
  add_variant(registry, {.op = "concat", .launches = concat});
  add_variant(registry, {.op = "split", .launches = split});
}

}  // namespace opcts::gpu
