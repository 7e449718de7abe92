#include "opcts/core/ops/max_pool.hpp"

#include "opcts/core/sliding_region.hpp"

namespace opcts {
namespace {

Signature signature_of(const Case& test) {
  const MaxPool params = MaxPool::from(test);
  const TensorInfo input = test.input();
  const TensorInfo output = params.output(input);
  return {
      {input}, {output, indices_for(output)}, static_cast<double>(output.elements()) * params.sliding.taps()};
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  return sliding_valid_region(test, signature, input_valid, &SlidingAxis::window_reads);
}

}  // namespace

Index pooled_extent(const SlidingAxis& axis, Index extent, bool ceil) {
  const Index windows = axis.positions(extent, ceil);
  const auto require_input = [&](Index window) {
    require(axis.window_reads(window, extent, 0, extent) != Reads::nothing, rules::windows_hold_input,
            "the one that starts at {} on an axis of {} holds only pad", axis.tap_position(window, 0),
            extent);
  };
  // A window that starts inside the input holds its first tap.
  for (Index window = 0; window < windows && axis.tap_position(window, 0) < 0; ++window)
    require_input(window);
  require_input(windows - 1);
  return windows;
}

TensorInfo MaxPool::output(const TensorInfo& input) const {
  sliding.validate();
  const auto [n, c, h, w] = input.image();
  index_count(index, input);
  return input.with_image(
      {n, c, pooled_extent(sliding.rows(), h, ceil), pooled_extent(sliding.columns(), w, ceil)});
}

void add_max_pool(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "max_pool",
          .summary = "takes the maximum of each sliding window, and its index",
          .outputs = {"output", "indices"},
          .keys = Sliding::keys({"kernel", "stride", "pad", "dilation"},
                                {flag_key("ceil", "rounds the number of windows up"), index_scope_key()}),
          .rules = {rules::rank_four, rules::window_fits, rules::windows_hold_input, rules::indices_fit},
          .fills = {"distinct", "special", "ties"},
          .extra_fills = {"negative", "lowest", "nan"},
          .signature = signature_of,
          .valid_region = valid_region,
      });
}

}  // namespace opcts
