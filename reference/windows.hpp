#pragma once

// Sliding windows, for the references' own sources.

#include <algorithm>

#include "opcts/core/sliding.hpp"
#include "opcts/reference/views.hpp"

namespace opcts::reference {

/// Calls `visit(ky, kx, y, x)` in row-major order for the taps of one window that lie inside `image`.
template <class Visit>
void for_each_tap(const Sliding& sliding, Index window_y, Index window_x, const Image& image, Visit visit) {
  const Index top = window_y * sliding.stride.h - sliding.pad.top;
  const Index left = window_x * sliding.stride.w - sliding.pad.left;
  const Index first_row = top < 0 ? ceil_div(-top, sliding.dilation.h) : 0;
  const Index first_column = left < 0 ? ceil_div(-left, sliding.dilation.w) : 0;
  for (Index ky = first_row, y = top + ky * sliding.dilation.h; ky < sliding.kernel.h && y < image.h;
       ++ky, y += sliding.dilation.h) {
    for (Index kx = first_column, x = left + kx * sliding.dilation.w; kx < sliding.kernel.w && x < image.w;
         ++kx, x += sliding.dilation.w) {
      visit(ky, kx, y, x);
    }
  }
}

/// Consecutive rows of a matrix of windows. A row is ordered like an image of the kernel's size.
struct WindowRows {
  /// Windows are numbered row by row, `across` to a row.
  Index first;
  Index count;
  Index across;
  /// The channels that a row holds, and the distance between rows.
  Index channels;
  Index stride;
};

/// Calls `visit(entry, pixel)` for each entry of `rows`, with the element of one image that lies under it.
/// Entries in the pad are left out. `pixels` is the first channel that the rows hold.
template <class Entry, class Pixel, class Visit>
void for_each_row_entry(const Sliding& sliding, const WindowRows& rows, Entry* entries, Pixel* pixels,
                        const TensorInfo& image_info, Visit visit) {
  const Image image = image_info.image();
  const bool planar = image_info.layout == Layout::nchw;
  const Index channels = rows.channels;
  // The first channel's pairs for a few windows serve every channel, in whichever order suits the layout.
  constexpr std::size_t pairs_at_once = 256;
  std::vector<std::pair<Entry*, Pixel*>> pairs;
  for (Index row = 0; row < rows.count; ++row) {
    const Index window = rows.first + row;
    for_each_tap(sliding, window / rows.across, window % rows.across, image,
                 [&](Index ky, Index kx, Index y, Index x) {
                   pairs.emplace_back(
                       entries + row * rows.stride + (ky * sliding.kernel.w + kx) * (planar ? 1 : channels),
                       pixels + (y * image.w + x) * (planar ? 1 : image.c));
                 });
    if (pairs.size() < pairs_at_once && row + 1 < rows.count) continue;
    if (planar) {
      for (Index c = 0, taps = sliding.taps(), plane = image.h * image.w; c < channels; ++c) {
        for (const auto& [entry, pixel] : pairs) visit(entry[c * taps], pixel[c * plane]);
      }
    } else {
      for (const auto& [entry, pixel] : pairs) {
        for (Index c = 0; c < channels; ++c) visit(entry[c], pixel[c]);
      }
    }
    pairs.clear();
  }
}

/// The same for a whole matrix of windows, [N, OH·OW, C·KH·KW + …].
template <class Entry, class Pixel, class Visit>
void for_each_window_entry(const Sliding& sliding, Entry* matrix, const TensorInfo& matrix_info,
                           Pixel* pixels, const TensorInfo& image_info, Visit visit) {
  if (image_info.elements() == 0) return;
  const Image image = image_info.image();
  const WindowRows rows{0, matrix_info.shape[1], sliding.columns().positions(image.w), image.c,
                        matrix_info.shape[2]};
  auto entries = strided<3>(matrix, matrix_info.shape, dense_strides(matrix_info.shape));
  auto images = nchw(pixels, image_info);
  for (Index n = 0; n < image.n; ++n)
    for_each_row_entry(sliding, rows, &entries(n, 0, 0), &images(n, 0, 0, 0), image_info, visit);
}

}  // namespace opcts::reference
