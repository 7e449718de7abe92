#pragma once

#include "opcts/core/sliding.hpp"
#include "opcts/gpu/launch.hpp"

namespace opcts::gpu {

/// How a portable kernel numbers the axes of its box and its tensors.
enum class Axes : std::uint8_t {
  /// N, C, H, W at rank 4, whatever the layout. Other ranks are as they are.
  image,
  /// The layout's own order behind leading axes of extent 1, so that one program serves ranks 0 to 6.
  any_rank,
};

/// Builds the launch of a kernel in the portable dialect, with one work-item for each point of a box.
/// The kernel sees each argument under the name given here. docs/kernels.md describes the dialect.
class Portable {
 public:
  /// The file is `kernel`.kernel. `box` is in the order of the case's layout.
  Portable(const Job& job, const std::string& kernel, const Box& box, Axes axes = Axes::image);

  Portable& in(const std::string& name, const View& view);
  Portable& out(const std::string& name, const View& view);
  /// An output of integers up to 4 bytes, of which several work-items may store the same element. One wins.
  Portable& contended_out(const std::string& name, const View& view);

  /// An index_t. build=constants compiles it in, and lists and tensors' shapes and strides too.
  Portable& index(std::string name, Index value);
  /// An array of index_t, with no reordering.
  Portable& indices(std::string name, const Dims& values);
  /// The arrays NAME_begin and NAME_end, with axes as the kernel numbers them. Never compiled in.
  Portable& box(const std::string& name, const Box& value);
  /// A uint.
  Portable& word(std::string name, Bits value);
  Portable& real(std::string name, float value);
  /// kernel_h, kernel_w, stride_h, stride_w, dilation_h, dilation_w, pad_top and pad_left.
  Portable& sliding(const Sliding& window);
  Portable& define(std::string name, Index value);
  Portable& define(std::string name, std::string value);
  /// Declares at most how many turns all of the body's loops take, counting a branch that any work-item
  /// takes, and repeat_turns() for a REPEAT. Where a GLES driver ends loops sooner, the case is a skip.
  Portable& loop_turns(Index turns);

  operator Launch() const { return launch_; }

 private:
  Portable& tensor(Parameter::Kind kind, const std::string& name, const View& view);
  Portable& add(Parameter::Kind kind, std::string name, const Dims& values, bool may_compile_in);
  Dims arranged(const Dims& values, Layout layout, Index filler) const;

  Launch launch_;
  Layout layout_;
  Axes axes_;
};

/// The turns that a REPEAT of `steps` takes in GLSL.
constexpr Index repeat_turns(Index steps) { return ceil_div(steps, 4) + 1; }

/// The turns of two loops over a window's taps, each of which takes `inner` turns of its own.
inline Index tap_turns(const Sliding& window, Index inner = 0) {
  return window.kernel.h * (window.kernel.w * (inner + 1) + 2) + 1;
}

/// Lays a portable launch's groups along the case's grid dimension, in as many launches as the device's
/// limit on groups takes.
Launches spread(const Launch& launch, const Job& job);

}  // namespace opcts::gpu
