#include "opcts/datasets/sliding_axes.hpp"

#include <algorithm>
#include <tuple>

namespace opcts::datasets {

std::vector<Axis> image_axes(std::initializer_list<std::string_view> wanted, std::vector<Axis> further) {
  // Height and width mostly differ, and so do the four pads: a swap must not go unseen.
  const std::vector<Axis> window{
      {"kernel", "1 2*2 3*2 1x2 3x1 2x3 4 5x4"},
      {"stride", "1*2 2*2 1x2 2x3 3x1 1x5 4x2"},
      {"pad", "0*3 1 0x1x0x1 1x0x0x1 1x1x2x2 2x1x0x3"},
      {"dilation", "1*5 2 1x2 3x2"},
  };
  std::vector<Axis> axes{{"n", "1*2 2 3"}, {"c", tail_extents}, {"h", "1 2 3 5 8 17"}, {"w", tail_extents}};
  for (const std::string_view name : wanted) axes.push_back(*std::ranges::find(window, name, &Axis::name));
  std::ranges::move(further, std::back_inserter(axes));
  return axes;
}

Image image_for_windows(const Row& row, const Sliding& sliding) {
  const auto fitted = [](Index extent, const SlidingAxis& axis) {
    return std::max(extent, axis.covered_extent(1));
  };
  const auto [n, c, h, w] = row.image();
  return {n, c, fitted(h, sliding.rows()), fitted(w, sliding.columns())};
}

Image image_of_windows(const Row& row, const Sliding& sliding) {
  const auto fitted = [](Index extent, const SlidingAxis& axis) {
    while (axis.covered_extent(extent) < 1) ++extent;
    return extent;
  };
  const auto [n, c, h, w] = row.image();
  return {n, c, fitted(h, sliding.rows()), fitted(w, sliding.columns())};
}

void require_dense(const Sliding& sliding, const Size2& windows, const Size2& image) {
  double taps_inside = 1;
  double pixels_reached = 1;
  for (const auto& [axis, count, extent] :
       {std::tuple(sliding.rows(), windows.h, image.h), std::tuple(sliding.columns(), windows.w, image.w)}) {
    double inside = 0;
    for (Index tap = 0; tap < axis.kernel; ++tap) {
      const auto windows_before = [&, &along = axis, most = count](Index position) {
        return std::min(ceil_div(std::max<Index>(position - along.tap_position(0, tap), 0), along.stride),
                        most);
      };
      inside += windows_before(extent) - windows_before(0);
    }
    taps_inside *= inside / (count * axis.kernel);
    pixels_reached *= std::min(inside / extent, 1.0);
  }
  if (std::min(taps_inside, pixels_reached) < 1.0 / 16) refuse("the output would be nearly all zero");
}

}  // namespace opcts::datasets
