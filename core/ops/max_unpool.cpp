#include "opcts/core/ops/max_unpool.hpp"

#include "opcts/core/sliding_region.hpp"

namespace opcts {
namespace {

Signature signature_of(const Case& test) {
  const TensorInfo input = test.input();
  return {{input, indices_for(input)}, {MaxUnpool::from(test).output(input)}};
}

// Invalid inputs are not scattered, so what is missing is whatever their pooling windows cover.
Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  return sliding_valid_region(test, signature, input_valid, &SlidingAxis::covering_windows);
}

}  // namespace

MaxUnpool MaxUnpool::from(const Case& test) {
  MaxUnpool params{Sliding::from(test), std::nullopt, index_scope_of(test)};
  if (!test.is_default("size")) params.size = test.size2("size");
  return params;
}

TensorInfo MaxUnpool::output(const TensorInfo& input) const {
  sliding.validate();
  const auto [n, c, h, w] = input.image();
  require(h >= 1 && w >= 1, rules::image_not_empty, "they are {}x{}", h, w);
  const Size2 image =
      size.value_or(Size2{sliding.rows().covered_extent(h), sliding.columns().covered_extent(w)});
  require(image.h >= 1 && image.w >= 1, rules::output_not_empty, "it would be {}x{}", image.h, image.w);
  TensorInfo result = input.with_image({n, c, image.h, image.w});
  index_count(index, result);
  return result;
}

void add_max_unpool(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "max_unpool",
          .summary = "puts each value at its index, and zero elsewhere",
          .inputs = {"input", "indices"},
          .keys =
              Sliding::keys({"kernel", "stride", "pad"},
                            {or_word(integer_key("size", 2, 1, "", "the output's height and width"), "auto"),
                             index_scope_key(),
                             word_key("targets", {"window", "anywhere", "repeated"},
                                      "where generated indices point: into their own pooling window, "
                                      "anywhere, or partly at the same elements")}),
          .rules = {rules::rank_four, rules::image_not_empty, rules::output_not_empty, rules::indices_fit},
          .shares_valid_region = true,
          .signature = signature_of,
          .valid_region = valid_region,
      });
}

}  // namespace opcts
