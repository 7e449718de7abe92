#include "opcts/core/ops/binary.hpp"

#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const DType dtype = job.test.dtype();
  const View dst = job.output();
  // The first input stands in, unread, for those that are left out, so that one program serves all.
  const auto source = [&](int index) {
    return stretched(as_operand(job.input(index < std::ssize(job.inputs) ? index : 0)), dst.shape);
  };
  Portable launch(job, is_float(dtype) ? "binary" : "binary_integer", part, Axes::any_rank);
  launch.in("src", source(0)).in("other", source(1)).in("third", source(2)).out("dst", as_operand(dst));
  launch.index("function", static_cast<Index>(Binary::from(job.test).function))
      .index("inputs", std::ssize(job.inputs));
  if (!is_float(dtype)) launch.word("sign_bit", sign_bit_of(dtype));
  return {launch};
}

}  // namespace

void add_binary(Registry<Variant>& registry) {
  for (const std::string& op : binary_operators()) add_variant(registry, {.op = op, .launches = launches});
}

}  // namespace opcts::gpu
