#include "opcts/core/ops/deconv.hpp"

#include "opcts/gpu/common_launches.hpp"
#include "opcts/gpu/variant.hpp"
#include "opcts/gpu/weighted_sum.hpp"

// `portable` and `upsample`.
namespace opcts::gpu {
namespace {

Launch sum_over_taps(const Job& job, const std::string& kernel, const Box& part, const View& src) {
  const Sliding sliding = Sliding::from(job.test);
  const Index group_inputs = job.inputs[0].info.image().c / job.test.integer("groups");
  return weighted_sum(job, kernel, part, src)
      .sliding(sliding)
      .index("group_inputs", group_inputs)
      .loop_turns(tap_turns(sliding, repeat_turns(group_inputs)));
}

Launches direct(const Job& job, const Box& part) { return {sum_over_taps(job, "deconv", part, job.input())}; }

// How far the flipped kernel reaches past an output pixel.
Size2 reach(const Case& test) {
  const Sliding sliding = Sliding::from(test);
  return {sliding.rows().span() - 1, sliding.columns().span() - 1};
}

Image upsampled(const Case& test, const TensorInfo& input, const TensorInfo& output) {
  return {output.image().n, input.image().c, output.image().h + reach(test).h,
          output.image().w + reach(test).w};
}

Objection upsample_objection(const Case& test, const Signature& signature) {
  if (test.word("fill") == "nonfinite") return "multiplies inserted zeros, so it needs finite weights";
  const auto [n, c, h, w] = upsampled(test, signature.inputs[0], signature.outputs[0]);
  return static_cast<double>(n) * c * h * w <= max_elements ? ""
                                                            : "needs more scratch than a tensor may hold";
}

std::vector<TensorInfo> upsample_scratch(const Job& job) {
  const TensorInfo& input = job.inputs[0].info;
  return {input.with_image(upsampled(job.test, input, job.outputs[0].info))};
}

Launches upsample(const Job& job, const Box& part) {
  const Sliding sliding = Sliding::from(job.test);
  const Size2 halo = reach(job.test);
  const Layout layout = job.test.layout();
  Box needed = grown(to_nchw(part, layout), {.bottom = halo.h, .right = halo.w});
  needed.begin[1] = 0;
  needed.end[1] = job.inputs[0].info.image().c;
  const Size2 origin{halo.h - sliding.pad.top, halo.w - sliding.pad.left};
  return {zero_insertion(job, job.scratch(), from_nchw(needed, layout), origin, sliding.stride),
          sum_over_taps(job, "deconv_flipped", part, job.scratch())};
}

}  // namespace

void add_deconv(Registry<Variant>& registry) {
  add_variant(registry,
              {.op = "deconv", .takes_half = true, .tables = requantization_tables, .launches = direct});
  add_variant(registry, {
                            .op = "deconv",
                            .name = "upsample",
                            .takes_half = true,
                            .objection = upsample_objection,
                            .preference = [](const Job&) { return -1; },
                            .scratch = upsample_scratch,
                            .tables = requantization_tables,
                            .launches = upsample,
                        });
}

}  // namespace opcts::gpu
