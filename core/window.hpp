#pragma once

#include <vector>

#include "opcts/core/box.hpp"

namespace opcts {

/// What a configured operator executes over: Signature::window(), in the layout's own order.
/// Running a part writes the output elements in that part and no others, so parts run in any order.
struct Window {
  Dims shape;
  /// A part begins and ends on a multiple of the step, or at the end of the axis.
  Dims step;

  /// A window that can be cut anywhere.
  static Window over(const Dims& shape) { return {shape, Dims::filled(shape.rank(), 1)}; }

  Box whole() const { return Box::whole(shape); }

  /// Refuses a box that is not a part of this window.
  void require_part(const Box& part) const;

  /// Cuts each axis into as many pieces as `pieces` says, or as its steps allow. Row-major order.
  std::vector<Box> split(const Dims& pieces) const;
};

}  // namespace opcts
