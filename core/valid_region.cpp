#include "opcts/core/valid_region.hpp"

#include <vector>

namespace opcts {
namespace {

// Narrows one axis of `box` to the longest run that reads no more than `worst`.
void keep_longest_run(Box& box, int axis, const std::vector<Reads>& reads, Reads worst) {
  box.begin[axis] = box.end[axis] = 0;
  Index start = 0;
  for (Index position = 0; position < std::ssize(reads); ++position) {
    if (reads[position] > worst) {
      start = position + 1;
    } else if (position + 1 - start > box.extent(axis)) {
      box.begin[axis] = start;
      box.end[axis] = position + 1;
    }
  }
}

}  // namespace

Box largest_valid_box(const Dims& shape, const std::function<Reads(int, Index)>& reads) {
  Box best = Box::whole(shape);
  // A slab that reads nothing along one axis is untainted whatever the others read.
  Box best_slab = Box::none(shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis) {
    std::vector<Reads> along(shape[axis]);
    for (Index position = 0; position < shape[axis]; ++position) along[position] = reads(axis, position);
    keep_longest_run(best, axis, along, Reads::valid);
    Box slab = Box::whole(shape);
    keep_longest_run(slab, axis, along, Reads::nothing);
    if (slab.volume() > best_slab.volume()) best_slab = slab;
  }
  return best.empty() || best_slab.volume() > best.volume() ? best_slab : best;
}

Box grown_valid_box(const Dims& shape, const std::function<bool(const Dims&)>& is_untainted) {
  const int rank = shape.rank();
  Dims centre = shape;
  for (int axis = 0; axis < rank; ++axis) centre[axis] /= 2;
  Dims seed = centre;
  while (!is_untainted(seed)) {
    advance(seed, Box::whole(shape), rank);
    if (seed == centre) return Box::none(rank);
  }

  Box box{seed, seed};
  for (int axis = 0; axis < rank; ++axis) ++box.end[axis];
  const auto face_is_untainted = [&](int axis, Index position) {
    Box face = box;
    face.begin[axis] = position;
    face.end[axis] = position + 1;
    Dims at = face.begin;
    do {
      if (!is_untainted(at)) return false;
    } while (advance(at, face, rank));
    return true;
  };
  for (int axis = rank - 1; axis >= 0; --axis) {
    while (box.begin[axis] > 0 && face_is_untainted(axis, box.begin[axis] - 1)) --box.begin[axis];
    while (box.end[axis] < shape[axis] && face_is_untainted(axis, box.end[axis])) ++box.end[axis];
  }
  return box;
}

}  // namespace opcts
