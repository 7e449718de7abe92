#include "opcts/core/box.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace opcts {

Dims Box::extents() const {
  Dims all = end;
  for (int axis = 0; axis < rank(); ++axis) all[axis] = std::max<Index>(extent(axis), 0);
  return all;
}

bool Box::contains(const Dims& coordinates) const {
  for (int axis = 0; axis < rank(); ++axis) {
    if (!contains(axis, coordinates[axis])) return false;
  }
  return true;
}

bool Box::contains(const Box& inner) const {
  if (inner.begin.rank() != rank() || inner.end.rank() != rank()) return false;
  for (int axis = 0; axis < rank(); ++axis) {
    if (inner.begin[axis] < begin[axis] || inner.end[axis] > end[axis] || inner.extent(axis) < 0)
      return false;
  }
  return true;
}

Box intersection(const Box& a, const Box& b) {
  Box both = a;
  for (int axis = 0; axis < a.rank(); ++axis) {
    both.begin[axis] = std::max(a.begin[axis], b.begin[axis]);
    both.end[axis] = std::min(a.end[axis], b.end[axis]);
  }
  return both.empty() ? Box::none(a.rank()) : both;
}

std::string to_string(const Box& box) {
  std::string text = "[";
  for (int axis = 0; axis < box.rank(); ++axis) {
    text += fmt::format("{}{}:{}", axis == 0 ? "" : ", ", box.begin[axis], box.end[axis]);
  }
  return text + "]";
}

}  // namespace opcts
