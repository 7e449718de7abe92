#include "opcts/core/axis_lists.hpp"
#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {
namespace {

Launches launches(const Job& job, const Box& part) {
  const View data = job.input().bits();
  const View given = job.input(1);
  const View dst = job.output().bits();
  const int axis = axis_within(job.test.integer("axis"), data.shape.rank());
  const int words = given.width() / 4;
  const Dims still = Dims::filled(part.rank(), 0);
  View src{data.buffer, data.dtype, data.layout, dst.shape, still, data.offset};
  View indices{given.buffer, DType::u32, given.layout, dst.shape, still, given.offset * words};
  for (int i = 0; i < data.shape.rank(); ++i) {
    if (i != axis) src.strides[i < axis ? i : i - 1 + given.shape.rank()] = data.strides[i];
  }
  for (int i = 0; i < given.shape.rank(); ++i) indices.strides[axis + i] = given.strides[i] * words;
  return {Portable(job, "gather", part, Axes::any_rank)
              .in("src", src)
              .in("indices", indices)
              .out("dst", dst)
              .index("index_words", words)
              .index("axis_extent", data.shape[axis])
              .index("axis_stride", data.strides[axis])};
}

}  // namespace

void add_gather(Registry<Variant>& registry) {
  add_variant(registry, {.op = "gather", .launches = launches});
}

}  // namespace opcts::gpu
