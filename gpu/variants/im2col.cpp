#include "opcts/core/ops/im2col.hpp"

#include "opcts/core/number.hpp"
#include "opcts/gpu/variant.hpp"

// `generic`, `packed` and `reduced`. The first two share a kernel.
namespace opcts::gpu {
namespace {

Launch gather_windows(const Job& job, const Box& box, const View& dst, bool packed) {
  const TensorInfo& input = job.inputs[0].info;
  const Sliding sliding = Im2col::from(job.test).sliding;
  return Portable(job, "im2col", box)
      .define("PACKED", packed ? 1 : 0)
      .in("src", job.input().bits())
      .out("dst", dst)
      .sliding(sliding)
      .index("windows_across", sliding.columns().positions(input.image().w))
      .word("zero", input.zero_bits())
      .word("one", encode(input.dtype, 1));
}

Launches generic(const Job& job, const Box& part) {
  return {gather_windows(job, part, job.output().bits(), false)};
}

Objection needs_f16(const Case& test, const Signature& /*signature*/) {
  return test.dtype() == DType::f16 ? "" : "needs dtype=f16";
}

Border even_rows(const Case& /*test*/, const TensorInfo& info, int tensor) {
  return {.right = tensor == 1 ? info.shape[2] % 2 : 0};
}

Objection needs_whole_words(const Job& job) {
  const View dst = job.output();
  const auto is_even = [&](int axis) { return dst.shape[axis] <= 1 || dst.strides[axis] % 2 == 0; };
  const bool fits = dst.strides[2] == 1 && dst.offset % 2 == 0 && is_even(0) && is_even(1);
  return fits ? "" : "needs contiguous output rows that start on a 32-bit word";
}

Launches packed(const Job& job, const Box& part) {
  View words = job.output();
  words.dtype = DType::u32;
  words.shape[2] = ceil_div(words.shape[2], 2);
  words.strides = {words.strides[0] / 2, words.strides[1] / 2, 1};
  words.offset /= 2;
  Box pairs = part;
  pairs.begin[2] /= 2;
  pairs.end[2] = ceil_div(part.end[2], 2);
  return {gather_windows(job, pairs, words, true)};
}

Objection needs_one_window(const Case& test, const Signature& signature) {
  const Image image = signature.inputs[0].image();
  const bool covers = test.size2("kernel") == Size2{image.h, image.w} && test.border("pad") == Border{};
  return covers ? "" : "needs a kernel that covers the whole input, with no pad";
}

Launches reduced(const Job& job, const Box& part) {
  // The kernel walks the input in the layout's own order. With no channel, that would divide by zero.
  View src = job.input().bits();
  if (src.shape.product() == 0) src.shape = {src.shape[0], 0, 1, 1};
  src.layout = Layout::nchw;
  return {Portable(job, "im2col_reduced", part)
              .in("src", src)
              .out("dst", job.output().bits())
              .word("one", encode(job.test.dtype(), 1))};
}

}  // namespace

void add_im2col(Registry<Variant>& registry) {
  add_variant(registry, {.op = "im2col", .name = "generic", .launches = generic});
  add_variant(registry, {
                            .op = "im2col",
                            .name = "packed",
                            .serves = Serves::gles,
                            .objection = needs_f16,
                            .padding = even_rows,
                            .placement_objection = needs_whole_words,
                            .preference = [](const Job&) { return 1; },
                            .window_step =
                                [](const Job&) {
                                  return Dims{1, 1, 2};
                                },
                            .launches = packed,
                        });
  add_variant(registry, {
                            .op = "im2col",
                            .name = "reduced",
                            .objection = needs_one_window,
                            .preference = [](const Job&) { return 2; },
                            .launches = reduced,
                        });
}

}  // namespace opcts::gpu
