#include "opcts/gpu/elementwise_launch.hpp"

#include "opcts/core/elementwise.hpp"
#include "opcts/core/number.hpp"

namespace opcts::gpu {

View as_operand(const View& view) { return is_float(view.dtype) ? view : view.bits(); }

Bits sign_bit_of(DType dtype) { return traits(dtype).is_signed && dtype != DType::s64 ? top_bit(dtype) : 0; }

Portable with_order(Portable launch, DType dtype) {
  return launch.word("sign_bit", dtype == DType::s64 ? top_bit(dtype) >> 32 : sign_bit_of(dtype))
      .word("infinity", is_float(dtype) ? highest_bits(dtype) : 0);
}

View stretched(View view, const Dims& shape) {
  view.strides = stretched_strides(view.shape, view.strides, shape.rank());
  view.shape = shape;
  return view;
}

View stretched_list(View list, const Dims& spread, const Dims& shape) {
  list.strides = Dims::filled(spread.rank(), list.shape.rank() > 0 ? list.strides[0] : 0);
  list.shape = spread;
  return stretched(list, shape);
}

void add_range(Portable& launch, DType dtype, Bits least, Bits most) {
  const auto add = [&](const std::string& name, Bits bits) {
    const Bits extended = (bits ^ sign_bit_of(dtype)) - sign_bit_of(dtype);
    launch.word(name + "_low", extended & 0xffffffff).word(name + "_high", extended >> 32);
  };
  add("least", least);
  add("most", most);
}

}  // namespace opcts::gpu
