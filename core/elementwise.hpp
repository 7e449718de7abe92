#pragma once

#include "opcts/core/axis_lists.hpp"

// What the contracts of operators over tensors of any rank share. Axes count in the layout's own order.
namespace opcts {

/// The floats, then these integers.
std::vector<DType> floats_and(std::initializer_list<DType> integers);
/// Every dtype that is not quantized.
std::vector<DType> plain_dtypes();

/// A key that names one of `dtypes`. The first is the default.
Key dtype_key(std::string name, const std::vector<DType>& dtypes, std::string help);

/// NumPy's rule: shapes align at their last axes, and an extent of 1 stretches.
Dims broadcast_together(const Dims& a, const Dims& b);
/// The strides that read a tensor of `shape` as one of a larger `rank`, stretching each extent of 1.
Dims stretched_strides(const Dims& shape, const Dims& strides, int rank);
/// The shape in which a list broadcasts along one axis of `shape`.
Dims along_axis(const Dims& shape, int axis);

/// The valid region of an operator whose elements each read the first input at their own place.
Box elementwise_valid_region(const Case& test, const Signature& signature, const Box& input_valid);
/// One operation for each element of a float output, which references compute in double.
Signature elementwise_signature(std::vector<TensorInfo> inputs, TensorInfo output);

namespace rules {
constexpr std::string_view shapes_broadcast = "aligned at their last axes, extents must be equal or 1";
}  // namespace rules

}  // namespace opcts
