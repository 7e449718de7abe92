#include "opcts/core/ops/conversion.hpp"

#include "opcts/core/number.hpp"
#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

View as_f16(View view) {
  view.dtype = DType::f16;
  return view;
}

Launches cast(const Job& job, const Box& part) {
  const Cast params = Cast::from(job.test);
  const DType from = job.test.dtype();
  Portable launch(job, "cast", part, Axes::any_rank);
  launch.in("src", job.input().bits()).out("dst", job.output().bits());
  if (element_size(from) == 2) launch.in("src_f16", as_f16(job.input()));
  if (element_size(params.to) == 2) launch.out("dst_f16", as_f16(job.output()));
  add_range(launch, params.to, lowest_bits(params.to), highest_bits(params.to));
  return {launch.word("sign_bit", sign_bit_of(from))
              .index("src_precision", traits(from).precision)
              .index("dst_precision", traits(params.to).precision)
              .index("clamps", params.saturate || is_float(from) ? 1 : 0)};
}

Launches linear(const Job& job, const Box& part) {
  const View src = job.input();
  const Dims spread = LinearQuantization::from(job.test).spread(src.shape);
  const bool has_zero_point = job.inputs.size() > 2;
  const DType stored = is_float(src.dtype) ? job.output().dtype : src.dtype;
  // With no zero point the input's buffer stands in, unread, so that one program serves both.
  const View zero_point = has_zero_point ? job.input(2) : View{src.buffer, stored};
  return {Portable(job, job.test.op(), part, Axes::any_rank)
              .in("src", as_operand(src))
              .in("scale", stretched_list(job.input(1), spread, src.shape))
              .in("zero_point", stretched_list(zero_point.bits(), spread, src.shape))
              .out("dst", as_operand(job.output()))
              .word("sign_bit", sign_bit_of(stored))
              .index("has_zero_point", has_zero_point ? 1 : 0)};
}

}  // namespace

void add_conversion(Registry<Variant>& registry) {
  add_variant(registry, {.op = "cast", .launches = cast});
  add_variant(registry, {.op = "quantize", .launches = linear});
  add_variant(registry, {.op = "dequantize", .launches = linear});
}

}  // namespace opcts::gpu
