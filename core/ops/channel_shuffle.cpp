#include "opcts/core/ops/channel_shuffle.hpp"

#include "opcts/core/valid_region.hpp"

namespace opcts {
namespace {

constexpr std::string_view groups_divide_channels = "C must be a multiple of groups";

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const TensorInfo& input = signature.inputs[0];
  const Index groups = ChannelShuffle::from(test).groups;
  const Index group_size = input.image().c / groups;
  const Box valid = to_nchw(input_valid, input.layout);
  const auto reads = [&](int axis, Index at) {
    return reads_if(valid.contains(axis, axis == 1 ? at % groups * group_size + at / groups : at));
  };
  return from_nchw(largest_valid_box(to_nchw(input.shape, input.layout), reads), input.layout);
}

}  // namespace

TensorInfo ChannelShuffle::output(const TensorInfo& input) const {
  const Index channels = input.image().c;
  require(groups >= 1 && channels % groups == 0, groups_divide_channels, "C is {} and groups is {}", channels,
          groups);
  return input;
}

void add_channel_shuffle(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "channel_shuffle",
          .summary = "interleaves groups of channels",
          .keys = {integer_key("groups", 1, 1, "1", "how many groups the input's channels form")},
          .rules = {rules::rank_four, groups_divide_channels},
          .signature = [](const Case& test) { return unary_signature(test, ChannelShuffle::from(test)); },
          .valid_region = valid_region,
      });
}

}  // namespace opcts
