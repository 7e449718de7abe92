#include "opcts/core/sliding_region.hpp"

namespace opcts {

Box sliding_valid_region(const Case& test, const Signature& signature, const Box& input_valid,
                         AxisReads axis_reads, const ChannelGroup& group) {
  const Sliding sliding = Sliding::from(test);
  const Layout layout = test.layout();
  const Dims extents = to_nchw(signature.inputs[0].shape, layout);
  const Box valid = to_nchw(input_valid, layout);
  const auto reads = [&](int axis, Index at) {
    if (axis >= 2)
      return (sliding.along(axis).*axis_reads)(at, extents[axis], valid.begin[axis], valid.end[axis]);
    if (axis == 0) return reads_if(valid.contains(0, at));
    const Index first = at / group.outputs * group.inputs;
    return reads_if(valid.contains(1, first) && valid.contains(1, first + group.inputs - 1));
  };
  return from_nchw(largest_valid_box(to_nchw(signature.outputs[0].shape, layout), reads), layout);
}

}  // namespace opcts
