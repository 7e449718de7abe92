#include "opcts/core/ops/depth_space.hpp"

#include "opcts/core/valid_region.hpp"

namespace opcts {
namespace {

constexpr std::string_view block_divides_channels = "C must be a multiple of block squared";
constexpr std::string_view block_divides_image = "H and W must be multiples of block";

const Key& block_key() {
  static const Key key = integer_key("block", 1, 1, "", "the side of the square that one deep pixel covers");
  return key;
}

std::vector<Key> depth_space_keys() {
  return {block_key(),
          word_key("mode", {"dcr", "crd"}, "channel order: dcr as in TensorFlow, crd as in PyTorch")};
}

Box spatial_valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const DepthSpace params = DepthSpace::from(test);
  const Index block = params.block;
  const TensorInfo& output = signature.outputs[0];
  const Index channels = output.image().c;
  const Box valid = to_nchw(input_valid, output.layout);
  const auto is_untainted = [&](const Dims& at) {
    const Index phase = at[2] % block * block + at[3] % block;
    const Index channel =
        params.mode == DepthSpace::Mode::dcr ? phase * channels + at[1] : at[1] * block * block + phase;
    return valid.contains(Dims{at[0], channel, at[2] / block, at[3] / block});
  };
  return from_nchw(grown_valid_box(to_nchw(output.shape, output.layout), is_untainted), output.layout);
}

Box deep_valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const DepthSpace params = DepthSpace::from(test);
  const Index block = params.block;
  const bool dcr = params.mode == DepthSpace::Mode::dcr;
  const TensorInfo& output = signature.outputs[0];
  const Index channels = signature.inputs[0].image().c;
  const Box valid = to_nchw(input_valid, output.layout);
  const auto is_untainted = [&](const Dims& at) {
    const Index phase = dcr ? at[1] / channels : at[1] % (block * block);
    const Index channel = dcr ? at[1] % channels : at[1] / (block * block);
    return valid.contains(Dims{at[0], channel, at[2] * block + phase / block, at[3] * block + phase % block});
  };
  return from_nchw(grown_valid_box(to_nchw(output.shape, output.layout), is_untainted), output.layout);
}

}  // namespace

DepthSpace DepthSpace::from(const Case& test) {
  return {test.integer("block"), test.word("mode") == "dcr" ? Mode::dcr : Mode::crd};
}

TensorInfo DepthSpace::spatial(const TensorInfo& deep) const {
  block_key().require_in_range(block);
  const auto [n, c, h, w] = deep.image();
  require(c % (block * block) == 0, block_divides_channels, "C is {} and block is {}", c, block);
  return deep.with_image({n, c / (block * block), checked_mul(h, block), checked_mul(w, block)});
}

TensorInfo DepthSpace::deep(const TensorInfo& spatial) const {
  block_key().require_in_range(block);
  const auto [n, c, h, w] = spatial.image();
  require(h % block == 0 && w % block == 0, block_divides_image, "the image is {}x{} and block is {}", h, w,
          block);
  return spatial.with_image({n, checked_mul(c, block * block), h / block, w / block});
}

void add_depth_space(Registry<Contract>& registry) {
  add_contract(registry,
               {
                   .name = "depth_to_space",
                   .summary = "spreads channels over blocks of pixels",
                   .keys = depth_space_keys(),
                   .rules = {rules::rank_four, block_divides_channels},
                   .signature =
                       [](const Case& test) {
                         return Signature{{test.input()}, {DepthSpace::from(test).spatial(test.input())}};
                       },
                   .valid_region = spatial_valid_region,
               });
  add_contract(registry,
               {
                   .name = "space_to_depth",
                   .summary = "gathers blocks of pixels into channels",
                   .keys = depth_space_keys(),
                   .rules = {rules::rank_four, block_divides_image},
                   .signature =
                       [](const Case& test) {
                         return Signature{{test.input()}, {DepthSpace::from(test).deep(test.input())}};
                       },
                   .valid_region = deep_valid_region,
               });
}

}  // namespace opcts
