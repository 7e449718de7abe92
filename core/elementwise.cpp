#include "opcts/core/elementwise.hpp"

namespace opcts {

std::vector<DType> floats_and(std::initializer_list<DType> integers) {
  std::vector<DType> dtypes = float_dtypes();
  dtypes.insert(dtypes.end(), integers);
  return dtypes;
}

std::vector<DType> plain_dtypes() {
  std::vector<DType> dtypes = all_dtypes();
  std::erase_if(dtypes, is_quantized);
  return dtypes;
}

Key dtype_key(std::string name, const std::vector<DType>& dtypes, std::string help) {
  std::vector<std::string> words;
  words.reserve(dtypes.size());
  for (const DType dtype : dtypes) words.emplace_back(to_string(dtype));
  return word_key(std::move(name), std::move(words), std::move(help));
}

Dims broadcast_together(const Dims& a, const Dims& b) {
  const bool a_is_longer = a.rank() >= b.rank();
  Dims both = a_is_longer ? a : b;
  const Dims& shorter = a_is_longer ? b : a;
  for (int axis = 0; axis < shorter.rank(); ++axis) {
    Index& extent = both[both.rank() - shorter.rank() + axis];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != extent && shorter[axis] != 1)
      require(false, rules::shapes_broadcast, "the shapes are {} and {}", to_string(a), to_string(b));
  }
  return both;
}

Dims stretched_strides(const Dims& shape, const Dims& strides, int rank) {
  Dims stretched = Dims::filled(rank, 0);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] != 1) stretched[rank - shape.rank() + axis] = strides[axis];
  }
  return stretched;
}

Dims along_axis(const Dims& shape, int axis) {
  Dims list = Dims::filled(shape.rank(), 1);
  list[axis] = shape[axis];
  return list;
}

Box elementwise_valid_region(const Case& /*test*/, const Signature& signature, const Box& input_valid) {
  const Dims& input = signature.inputs[0].shape;
  Box valid = Box::whole(signature.outputs[0].shape);
  const int leading = valid.rank() - input.rank();
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input[axis] == 1) continue;
    valid.begin[leading + axis] = input_valid.begin[axis];
    valid.end[leading + axis] = input_valid.end[axis];
  }
  return valid;
}

Signature elementwise_signature(std::vector<TensorInfo> inputs, TensorInfo output) {
  const bool in_double = is_float(inputs[0].dtype) || is_float(output.dtype);
  const double operations = in_double ? static_cast<double>(output.elements()) : 0;
  return {std::move(inputs), {std::move(output)}, operations};
}

}  // namespace opcts
