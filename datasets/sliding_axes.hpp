#pragma once

#include "opcts/core/sliding.hpp"
#include "opcts/datasets/table.hpp"

namespace opcts::datasets {

/// The variables n, c, h and w, then those of kernel, stride, pad and dilation that are `wanted`, then
/// `further`.
std::vector<Axis> image_axes(std::initializer_list<std::string_view> wanted, std::vector<Axis> further = {});

/// The row's image, enlarged where one window would not fit.
Image image_for_windows(const Row& row, const Sliding& sliding);
/// The row's image, enlarged where the pads would take all that its pixels cover as windows.
Image image_of_windows(const Row& row, const Sliding& sliding);

/// Refuses a row whose output would be nearly all zero, because few taps of `windows` fall inside `image`, or
/// because they leave most of it bare.
void require_dense(const Sliding& sliding, const Size2& windows, const Size2& image);

/// Inputs whose upsampled image takes several tiles of local memory: of whole rows, and of pieces of rows.
inline Axis scattered_tiles() {
  return {"tiles",
          "n=2:c=5:h=13:w=19 c=37:h=7:w=7 c=1:h=2:w=1103 n=2:c=33:h=2:w=35 c=64:h=3:w=40 c=3:h=1:w=751"};
}

}  // namespace opcts::datasets
