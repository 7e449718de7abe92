#include "opcts/core/ops/reduce.hpp"

#include "opcts/core/number.hpp"
#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/row_launches.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

std::vector<TensorInfo> scratch(const Job& job) {
  const Reduce params = Reduce::from(job.test);
  const DType total = is_float(job.test.dtype()) ? DType::f32 : DType::s64;
  return {{params.folding(job.test.shape()).rows(), params.adds() ? total : DType::u32}};
}

Portable with_extreme(const Portable& launch, DType dtype, const Reduce& params) {
  const Bits flip = is_float(dtype) ? top_bit(dtype) : all_bits(dtype) & 0xffffffff;
  const Bits empty = params.finds_least() ? highest_bits(dtype) : lowest_bits(dtype);
  return with_order(launch, dtype)
      .define("FINDS_INDEX", params.finds_index() ? 1 : 0)
      .word("flip", params.finds_least() ? flip : 0)
      .word("empty_low", empty & 0xffffffff)
      .word("empty_high", empty >> 32)
      .index("takes_last", params.last ? 1 : 0);
}

Launches launches(const Job& job, const Box& part) {
  const Reduce params = Reduce::from(job.test);
  const DType dtype = job.test.dtype();
  const Folding folding = params.folding(job.test.shape());
  Box rows = part;
  View dst = job.output();
  if (!params.keepdims) {
    rows = {folding.unsqueezed(part.begin, 0), folding.unsqueezed(part.end, 1)};
    dst.shape = folding.rows();
    dst.strides = folding.unsqueezed(dst.strides, 0);
  }
  const auto on_bits = [&](const std::string& kernel) {
    return row_launch(job, kernel, folding, rows, job.input().bits(), job.scratch(), dst.bits());
  };
  const bool averages = params.function == Reduce::Function::mean;
  Launches all;
  if (!params.adds()) {
    append_stretches(all, with_extreme(on_bits("extreme"), dtype, params), folding);
  } else if (is_float(dtype)) {
    append_fold(all, job, averages ? Fold::mean : Fold::sum, folding, rows, job.scratch(), job.scratch(),
                dst);
  } else {
    append_stretches(
        all, on_bits("fold_integer").word("sign_bit", sign_bit_of(dtype)).index("averages", averages ? 1 : 0),
        folding);
  }
  return all;
}

}  // namespace

void add_reduce(Registry<Variant>& registry) {
  for (std::size_t i = 0; i < reduce_operators().size(); ++i) {
    const Reduce params{static_cast<Reduce::Function>(i)};
    add_variant(
        registry,
        {.op = reduce_operators()[i], .takes_half = params.adds(), .scratch = scratch, .launches = launches});
  }
}

}  // namespace opcts::gpu
