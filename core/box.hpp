#pragma once

#include <string>

#include "opcts/core/dims.hpp"

namespace opcts {

/// The coordinates with begin ≤ x < end on every axis: a valid region, or part of a window.
struct Box {
  Dims begin;
  Dims end;

  static Box whole(const Dims& shape) { return {Dims::filled(shape.rank(), 0), shape}; }
  /// The one spelling of "no element", for ranks above 0.
  static Box none(int rank) { return whole(Dims::filled(rank, 0)); }

  int rank() const { return begin.rank(); }
  Index extent(int axis) const { return end[axis] - begin[axis]; }
  Dims extents() const;
  Index volume() const { return extents().product(); }
  bool empty() const { return volume() == 0; }

  bool contains(int axis, Index position) const { return position >= begin[axis] && position < end[axis]; }
  bool contains(const Dims& coordinates) const;
  /// False too for another rank, or a box that ends before it begins.
  bool contains(const Box& inner) const;

  bool operator==(const Box&) const = default;
};

Box intersection(const Box& a, const Box& b);

/// "[0:2, 1:5]", as a NumPy slice.
std::string to_string(const Box& box);

/// Steps `at` to the next coordinates in row-major order over the first `axes` axes. False after the last.
inline bool advance(Dims& at, const Box& box, int axes) {
  for (int axis = axes - 1; axis >= 0; --axis) {
    if (++at[axis] < box.end[axis]) return true;
    at[axis] = box.begin[axis];
  }
  return false;
}

/// Calls `visit(coordinates)` in row-major order.
template <class Visit>
void for_each_point(const Box& box, Visit visit) {
  if (box.empty()) return;
  Dims at = box.begin;
  do {
    visit(static_cast<const Dims&>(at));
  } while (advance(at, box, box.rank()));
}

/// Calls `visit(first coordinates, length)` for each run along the last axis.
template <class Visit>
void for_each_row(const Box& box, Visit visit) {
  if (box.empty()) return;
  const Index length = box.rank() == 0 ? 1 : box.extent(box.rank() - 1);
  Dims at = box.begin;
  do {
    visit(static_cast<const Dims&>(at), length);
  } while (advance(at, box, box.rank() - 1));
}

}  // namespace opcts
