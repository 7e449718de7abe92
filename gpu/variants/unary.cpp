#include "opcts/core/ops/unary.hpp"

#include "opcts/core/number.hpp"
#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

using Function = Unary::Function;

Launches launches(const Job& job, const Box& part) {
  const Unary params = Unary::from(job.test);
  const DType dtype = job.test.dtype();
  Portable launch(job, is_float(dtype) ? "unary" : "unary_integer", part, Axes::any_rank);
  launch.in("src", as_operand(job.input())).out("dst", as_operand(job.output()));
  if (is_float(dtype)) {
    return {launch.index("function", static_cast<Index>(params.function))
                .real("alpha", params.min.value_or(params.alpha))
                .real("beta", params.max.value_or(params.beta))
                .word("limits", (params.min ? 1 : 0) | (params.max ? 2 : 0))};
  }
  const Bits unclipped_least = params.function == Function::relu ? 0 : lowest_bits(dtype);
  add_range(launch, dtype, params.min ? encode(dtype, *params.min) : unclipped_least,
            params.max ? encode(dtype, *params.max) : highest_bits(dtype));
  const bool is_neg = params.function == Function::neg;
  return {launch.word("sign_bit", sign_bit_of(dtype))
              .index("negates_negative", is_neg || params.function == Function::abs ? 1 : 0)
              .index("negates_positive", is_neg ? 1 : 0)};
}

}  // namespace

void add_unary(Registry<Variant>& registry) {
  for (const std::string& op : unary_operators()) add_variant(registry, {.op = op, .launches = launches});
}

}  // namespace opcts::gpu
