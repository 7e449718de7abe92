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

/// Calls `visit(entry, pixel)` for each entry of a matrix of windows, [N, OH·OW, C·KH·KW + …], with the
/// element of the image that lies under it. Entries in the pad are left out.
template <class Entry, class Pixel, class Visit>
void for_each_window_entry(const Sliding& sliding, Entry* matrix, const TensorInfo& matrix_info,
                           Pixel* pixels, const TensorInfo& image_info, Visit visit) {
  if (image_info.elements() == 0) return;
  const Image image = image_info.image();
  const Index across = sliding.columns().positions(image.w);
  // A row is ordered like an image of the kernel's size.
  const TensorInfo window = image_info.with_image({1, image.c, sliding.kernel.h, sliding.kernel.w});
  const Dims in_row = to_nchw(dense_strides(window.shape), window.layout);
  auto rows = strided<3>(matrix, matrix_info.shape, dense_strides(matrix_info.shape));
  auto elements = nchw(pixels, image_info);
  const Index channel_stride = elements.strides()[1];
  for (Index n = 0; n < image.n; ++n) {
    for (Index row = 0; row < matrix_info.shape[1]; ++row) {
      for_each_tap(sliding, row / across, row % across, image, [&](Index ky, Index kx, Index y, Index x) {
        Entry* entry = &rows(n, row, ky * in_row[2] + kx * in_row[3]);
        Pixel* pixel = &elements(n, 0, y, x);
        const Index entry_stride = in_row[1];
        for (Index c = 0, channels = image.c; c < channels; ++c)
          visit(entry[c * entry_stride], pixel[c * channel_stride]);
      });
    }
  }
}

}  // namespace opcts::reference
