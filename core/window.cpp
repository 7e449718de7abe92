#include "opcts/core/window.hpp"

#include <algorithm>

#include "opcts/core/errors.hpp"

namespace opcts {

void Window::require_part(const Box& part) const {
  if (!whole().contains(part)) refuse("{} is not inside the window {}", to_string(part), to_string(whole()));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    for (const Index edge : {part.begin[axis], part.end[axis]}) {
      if (edge % step[axis] != 0 && edge != shape[axis]) {
        refuse("{} is not on the window's steps of {}", to_string(part), to_string(step));
      }
    }
  }
}

std::vector<Box> Window::split(const Dims& pieces) const {
  Dims steps = shape;
  Dims counts = shape;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    steps[axis] = ceil_div(shape[axis], step[axis]);
    counts[axis] = std::max<Index>(std::min(pieces[axis], steps[axis]), 1);
  }
  const auto edge = [&](int axis, Index piece) {
    return std::min(steps[axis] * piece / counts[axis] * step[axis], shape[axis]);
  };
  std::vector<Box> parts;
  for_each_point(Box::whole(counts), [&](const Dims& piece) {
    Box part = whole();
    for (int axis = 0; axis < shape.rank(); ++axis) {
      part.begin[axis] = edge(axis, piece[axis]);
      part.end[axis] = edge(axis, piece[axis] + 1);
    }
    parts.push_back(part);
  });
  return parts;
}

}  // namespace opcts
