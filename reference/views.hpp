#pragma once

// xtensor views of tensors, for the references' own sources.

#include <xtensor/xadapt.hpp>
#include <xtensor/xmanipulation.hpp>

#include "opcts/core/tensor.hpp"

namespace opcts::reference {

template <std::size_t Rank, class T>
auto strided(T* data, const Dims& shape, const Dims& strides) {
  std::array<std::size_t, Rank> extents{};
  std::array<std::ptrdiff_t, Rank> steps{};
  std::copy_n(shape.begin(), Rank, extents.begin());
  std::copy_n(strides.begin(), Rank, steps.begin());
  return xt::adapt(std::move(data), shape.product(), xt::no_ownership(), extents, steps);
}

/// Indexed (n, c, h, w), whatever the layout.
template <class T>
auto nchw(T* data, const TensorInfo& info) {
  return strided<4>(data, to_nchw(info.shape, info.layout), to_nchw(dense_strides(info.shape), info.layout));
}

/// The factors of each of N, C, H and W, outermost first.
using Factors = std::initializer_list<std::initializer_list<Index>>;

/// The strides of a rank-4 tensor whose axes are split into factors, and the shape that they make.
std::pair<Dims, Dims> factored_axes(const TensorInfo& info, Factors factors);

/// A reshape of the (n, c, h, w) view, whatever the layout.
template <std::size_t Rank, class T>
auto factored(T* data, const TensorInfo& info, Factors factors) {
  const auto [shape, strides] = factored_axes(info, factors);
  return strided<Rank>(data, shape, strides);
}

/// Copies in the order in which `to` lies in memory.
void copy_strided(const Dims& shape, int width, const void* from, const Dims& from_strides, void* to,
                  const Dims& to_strides);

/// `to = from`. xtensor would step through every axis for each element, which is ten times slower.
template <class To, class From>
void assign(To&& to, const From& from) {
  // An empty tensor has no address that an offset could be added to.
  if (from.size() == 0) return;
  const auto dims = [](const auto& numbers) {
    Dims result = Dims::filled(static_cast<int>(numbers.size()), 0);
    for (int axis = 0; axis < result.rank(); ++axis) result[axis] = static_cast<Index>(numbers[axis]);
    return result;
  };
  copy_strided(dims(from.shape()), sizeof(typename From::value_type), from.data() + from.data_offset(),
               dims(from.strides()), to.data() + to.data_offset(), dims(to.strides()));
}

/// Calls `visit(n, c, h, w)` in the order in which the elements lie in memory.
template <class Visit>
void for_each_element(const TensorInfo& info, Visit visit) {
  const Dims shape = info.shape;
  if (shape.product() == 0) return;
  for (Index n = 0; n < shape[0]; ++n) {
    for (Index i = 0; i < shape[1]; ++i) {
      for (Index j = 0; j < shape[2]; ++j) {
        if (info.layout == Layout::nchw) {
          for (Index k = 0; k < shape[3]; ++k) visit(n, i, j, k);
        } else {
          for (Index k = 0; k < shape[3]; ++k) visit(n, k, i, j);
        }
      }
    }
  }
}

}  // namespace opcts::reference
