#include "opcts/datasets/common_axes.hpp"

#include <algorithm>

#include "opcts/core/text.hpp"

namespace opcts::datasets {
namespace {

// Quantized types come as fixed point, with an offset, and with a zero point at the end of the range.
std::string dtype_values(DType dtype) {
  if (dtype == DType::qu8) return "dtype=qu8:scale=0.047:zero=131 dtype=qu8:scale=0.5:zero=255";
  if (dtype == DType::qs8) return "dtype=qs8:scale=0.0625 dtype=qs8:scale=0.11:zero=-7";
  if (dtype == DType::qs16) return "dtype=qs16:scale=0.0078125 dtype=qs16:scale=0.003:zero=-1234";
  return std::string(to_string(dtype)) + (is_float(dtype) ? "*2" : "");
}

// The margins before and after one axis, counted in N, C, H, W order.
std::pair<Index, Index> margins_of(std::string_view kind, int axis, int rank) {
  const int from_end = rank - 1 - axis;
  if (kind == "all") return {1, axis % 2};
  if (kind == "border" && from_end < 2) return {1, 1};
  if (kind == "corner" && from_end < 2) return from_end == 0 ? std::pair(0, 2) : std::pair(1, 0);
  if (kind == "left" && from_end == 0) return {3, 0};
  if (kind == "outer" && from_end >= std::min(2, rank - 1))
    return axis == 0 ? std::pair(1, 0) : std::pair(0, 1);
  return {0, 0};
}

bool set_valid(Case& test, std::string_view kind, const TensorInfo& input) {
  const Dims shape = to_nchw(input.shape, input.layout);
  Box margins = Box::none(shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const auto [before, after] = margins_of(kind, axis, shape.rank());
    // At least half of each axis stays valid, so that the case still compares much.
    margins.begin[axis] = std::min(before, shape[axis] / 2);
    margins.end[axis] = std::min(after, shape[axis] / 2 - margins.begin[axis]);
  }
  if (margins == Box::none(shape.rank())) return false;
  margins = from_nchw(margins, input.layout);
  Integers values(margins.begin.begin(), margins.begin.end());
  values.insert(values.end(), margins.end.begin(), margins.end.end());
  test.set("valid", values);
  return true;
}

bool set_split(Case& test, std::string_view kind, const Dims& window) {
  const int rank = window.rank();
  Dims pieces = Dims::filled(rank, 1);
  for (int axis = 0; axis < rank; ++axis) {
    const int from_end = rank - 1 - axis;
    if ((kind == "outer" && axis < 2) || (kind == "inner" && from_end < 2) ||
        (kind == "each" && from_end < 4))
      pieces[axis] = 2;
    if ((kind == "last" && from_end == 0) || (kind == "middle" && from_end == 1)) pieces[axis] = 3;
    pieces[axis] = std::clamp<Index>(window[axis], 1, pieces[axis]);
  }
  if (pieces.product() == 1) return false;
  test.set("split", pieces);
  return true;
}

}  // namespace

std::vector<Axis> common_axes(const Contract& contract) {
  std::vector<std::string> dtypes;
  for (const DType dtype : contract.dtypes)
    dtypes.insert(dtype == DType::f32 ? dtypes.begin() : dtypes.end(), dtype_values(dtype));
  return {
      {"dtype", join(dtypes, " ")},
      {"layout", "nchw nhwc"},
      {"padding", "auto*7 0 0x0x0x1 1x2x3x5 2x8x1x8 16"},
      {"view", "none*7 shifted slice box strided"},
      {"margins", "none*10 border corner left outer all"},
      {"cut", "none*12 outer inner last middle each"},
      {"runs", "1*11 2"},
      {"memory", "copied*15 subbuffer mapped host"},
      {"grid", "auto*20 x y z"},
      {"fill", "all*12 " + join(contract.extra_fills, " ")},
  };
}

bool finish_common_keys(Case& test, const Row& row, const Signature& signature) {
  const std::string_view margins = row.word("margins");
  const std::string_view cut = row.word("cut");
  return (margins == "none" || set_valid(test, margins, signature.inputs[0])) &&
         (cut == "none" || set_split(test, cut, signature.window()));
}

}  // namespace opcts::datasets
