#include "opcts/gpu/portable.hpp"

#include <algorithm>

namespace opcts::gpu {
namespace {

using Kind = Parameter::Kind;

constexpr Index default_local = 64;
// So that a launch's global size and its offset fit in a 32-bit size_t.
constexpr Index max_items_at_once = Index{1} << 30;
constexpr int first_item_argument = 0;

Dims with_rank(const Dims& values, int rank, Index filler) {
  Dims longer = Dims::filled(rank, filler);
  for (int axis = 0; axis < values.rank(); ++axis) longer[rank - values.rank() + axis] = values[axis];
  return longer;
}

}  // namespace

Portable::Portable(const Job& job, const std::string& kernel, const Box& box, Axes axes)
    : launch_(job, kernel + ".kernel", kernel + "_kernel"), layout_(job.test.layout()), axes_(axes) {
  const Index local = job.keys.local != 0 ? job.keys.local : std::min(default_local, job.target->max_local);
  launch_.cover({box.volume(), 1, 1}, {local, 1, 1});
  launch_.work_offset = job.keys.work_offset;
  const Dims extents = arranged(box.extents(), layout_, 1);
  define("RANK", extents.rank());
  const bool channels_last = axes == Axes::image && layout_ == Layout::nhwc;
  add(Kind::index, "item_first", {0}, false);
  add(Kind::index, "item_count", {box.volume()}, false);
  add(Kind::index, "work_offset", {launch_.work_offset}, false);
  add(Kind::indices, "item_begin", arranged(box.begin, layout_, 0), false);
  add(Kind::indices, "item_extent", extents, false);
  index("channels_last", channels_last ? 1 : 0);
}

Dims Portable::arranged(const Dims& values, Layout layout, Index filler) const {
  if (axes_ == Axes::any_rank) return with_rank(values, max_rank, filler);
  return with_rank(to_nchw(values, layout), std::max(values.rank(), 1), filler);
}

Portable& Portable::add(Kind kind, std::string name, const Dims& values, bool may_compile_in) {
  Parameter& parameter = launch_.parameters.emplace_back(Parameter{kind, std::move(name), values.rank()});
  if (may_compile_in && launch_.build == Build::constants) {
    parameter.constants.assign(values.begin(), values.end());
  } else {
    launch_.indices(values);
  }
  return *this;
}

Portable& Portable::tensor(Kind kind, const std::string& name, const View& view) {
  const Dims shape = arranged(view.shape, view.layout, 1);
  launch_.parameters.push_back({kind, name, shape.rank(), view.dtype});
  launch_.parameters.push_back({Kind::index, name + "_offset"});
  launch_.tensor(view);
  return indices(name + "_shape", shape).indices(name + "_stride", arranged(view.strides, view.layout, 0));
}

Portable& Portable::in(const std::string& name, const View& view) { return tensor(Kind::input, name, view); }

Portable& Portable::out(const std::string& name, const View& view) {
  return tensor(Kind::output, name, view);
}

Portable& Portable::contended_out(const std::string& name, const View& view) {
  return tensor(Kind::contended_output, name, view);
}

Portable& Portable::index(std::string name, Index value) {
  return add(Kind::index, std::move(name), {value}, true);
}

Portable& Portable::indices(std::string name, const Dims& values) {
  return add(Kind::indices, std::move(name), values, true);
}

Portable& Portable::box(const std::string& name, const Box& value) {
  add(Kind::indices, name + "_begin", arranged(value.begin, layout_, 0), false);
  return add(Kind::indices, name + "_end", arranged(value.end, layout_, 1), false);
}

Portable& Portable::word(std::string name, Bits value) {
  launch_.parameters.push_back({Kind::word, std::move(name)});
  launch_.word(static_cast<Index>(value));
  return *this;
}

Portable& Portable::real(std::string name, float value) {
  launch_.parameters.push_back({Kind::real, std::move(name)});
  launch_.real(value);
  return *this;
}

Portable& Portable::sliding(const Sliding& window) {
  index("kernel_h", window.kernel.h).index("kernel_w", window.kernel.w);
  index("stride_h", window.stride.h).index("stride_w", window.stride.w);
  index("dilation_h", window.dilation.h).index("dilation_w", window.dilation.w);
  return index("pad_top", window.pad.top).index("pad_left", window.pad.left);
}

Portable& Portable::define(std::string name, Index value) {
  return define(std::move(name), std::to_string(value));
}

Portable& Portable::define(std::string name, std::string value) {
  launch_.define(std::move(name), std::move(value));
  return *this;
}

Portable& Portable::loop_turns(Index turns) {
  launch_.loop_turns = turns;
  return *this;
}

Launches spread(const Launch& launch, const Job& job) {
  const int dimension = std::max(job.keys.grid, 0);
  const Index at_once = std::min(job.target->max_groups[dimension], max_items_at_once / launch.local[0]);
  Launches pieces;
  for (Index first = 0; first < launch.groups[0]; first += at_once) {
    Launch& piece = pieces.emplace_back(launch);
    piece.groups = {1, 1, 1};
    piece.groups[dimension] = std::min(at_once, launch.groups[0] - first);
    piece.arguments[first_item_argument].value = first * launch.local[0];
  }
  return pieces;
}

}  // namespace opcts::gpu
