#include "opcts/core/ops/deconv_upsample.hpp"
#include "opcts/core/ops/max_unpool.hpp"
#include "opcts/gpu/specialization.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

// Variant `staged` of deconv_upsample and max_unpool. scatter.cl explains the terms.
namespace opcts::gpu {
namespace {

using namespace streaming;

constexpr Index tile_bytes = 8 << 10;

struct Rows {
  explicit Rows(const TensorInfo& info) : height(info.image().h), width(info.image().w) {
    (info.layout == Layout::nhwc ? depth : planes) = info.image().c;
  }

  Index planes = 1;
  Index height;
  Index width;
  Index depth = 1;

  Index count() const { return planes * height; }
  Index length() const { return width * depth; }
  Index plane_size() const { return height * length(); }
  Index image_size() const { return planes * plane_size(); }
};

struct Tiling {
  Index rows;
  Index pixels;
  /// Elements from row to row in local memory. Each row keeps the alignment that it has in the output.
  Index pitch;
  Index bands;
  Index pieces;
};

// A tile takes a multiple of the stride in rows where it can, since those share their inputs.
Tiling tiling_of(const Job& job) {
  const Rows out(job.outputs[0].info);
  const Index capacity = tile_bytes / job.output().width();
  const Index lanes = vector_bytes / job.output().width();
  const Index together = std::min({job.test.size2("stride").h, out.count(), capacity / out.depth, Index{8}});
  if (together * out.length() <= capacity) {
    const Index rows =
        together * even_piece(ceil_div(out.count(), together), capacity / out.length() / together);
    return {rows, out.width, out.length(), ceil_div(out.count(), rows), 1};
  }
  const Index pixels = even_piece(out.width, capacity / together / out.depth);
  return {together, pixels, pixels * out.depth + (out.width - pixels) * out.depth % lanes,
          ceil_div(out.count(), together), ceil_div(out.width, pixels)};
}

Objection objection(const Case& test, const Signature& signature) {
  if (element_size(test.dtype()) == 8) return "needs elements of up to 4 bytes";
  const bool fits = Rows(signature.inputs[0]).depth * element_size(test.dtype()) <= tile_bytes;
  return fits ? "" : "needs a pixel's channels to fit in 8 KiB";
}

// The buffer and its GAPS.
Launch& with_gaps(Launch& launch, const View& view) {
  launch.tensor(view).word(view.strides[3]);
  for (const int axis : {2, 1, 0})
    launch.word(view.strides[axis] - view.shape[axis + 1] * view.strides[axis + 1]);
  return launch;
}

Launch with_tensors(const Job& job, const Box& part, const char* entry) {
  const View dst = images_of(job.output(), part);
  const View src = images_of(job.input(), part);
  Launch launch = launch_of(job, "scatter");
  launch.entry = entry;
  launch.define("CONTENDED", job.inputs.size() > 1 && !job.target->has("ptx"));
  launch.define("ELEMENT_BYTES", dst.width()).define("INDEXED", job.inputs.size() > 1);
  for (const View& view : {dst, src}) {
    const Dims sizes = dense_strides(view.shape);
    divisors(with_gaps(launch, view), {sizes[2], sizes[1], sizes[0]});
  }
  return add_setting(launch, job, "IS_DENSE", needs_dense_tensors(job).empty());
}

Launch with_tiles(Launch launch, const Job& job, const Box& part, const Sliding& window) {
  const Rows in(job.inputs[0].info);
  const Rows out(job.outputs[0].info);
  const Tiling tiling = tiling_of(job);
  const int width = job.output().width();
  const Index vectors = ceil_div(tiling.rows * tiling.pitch * width, vector_bytes) + 1;
  launch.local_memory(vectors * vector_bytes);
  words(launch, {vectors, repeated_in_word(job.outputs[0].info.zero_bits(), width)});
  words(divisors(launch, {tiling.pieces, tiling.bands}),
        {tiling.rows, tiling.pixels, tiling.pitch, out.count()});
  divisors(words(divisors(launch, {out.height}), {out.width, out.depth}), {out.length()});
  divisors(words(launch, {in.height, window.kernel.h, window.pad.top}), {window.stride.h});
  divisors(words(launch, {in.width, window.kernel.w, window.pad.left}), {window.stride.w});
  return with_groups(launch, part.extent(0) * tiling.bands * tiling.pieces);
}

// Each input is a window of one tap, behind a negative pad.
Launches upsample(const Job& job, const Box& part) {
  const DeconvUpsample params = DeconvUpsample::from(job.test);
  const Size2 origin = params.origin();
  const Rows in(job.inputs[0].info);
  const Rows out(job.outputs[0].info);
  const Size2 step{params.stride.h * out.length(), params.stride.w * out.depth};
  Launch launch = with_tensors(job, part, "scatter_tiles");
  launch.word(origin.h * out.length() + origin.w * out.depth);
  divisors(launch, {in.depth}).word(step.w - in.depth);
  divisors(launch, {in.length()}).word(step.h - in.width * step.w);
  divisors(launch, {in.plane_size()}).word(out.plane_size() - in.height * step.h);
  return {with_tiles(launch, job, part, {.stride = params.stride, .pad = {-origin.h, -origin.w}})};
}

Launch with_indices(const Job& job, const Box& part, const char* entry) {
  const IndexScope scope = MaxUnpool::from(job.test).index;
  const Rows in(job.inputs[0].info);
  const Rows out(job.outputs[0].info);
  Launch launch = with_tensors(job, part, entry);
  with_gaps(launch, images_of(job.input(1), part)).word(index_count(scope, job.outputs[0].info) - 1);
  if (scope != IndexScope::plane) {
    divisors(words(launch, {1, scope == IndexScope::tensor ? -out.image_size() : 0, 0}), {1}).word(0);
  } else if (job.test.layout() == Layout::nhwc) {
    divisors(words(launch, {in.depth, 0, 1}), {in.depth}).word(-in.depth);
  } else {
    divisors(words(launch, {1, 0, 0}), {in.plane_size()}).word(out.plane_size());
  }
  return launch.tensor(job.scratch());
}

Launches unpool(const Job& job, const Box& part) {
  const Tiling tiling = tiling_of(job);
  Launch strays = with_indices(job, part, "scatter_strays");
  const Index shares = std::min(ceil_div(4 * job.target->compute_units, part.extent(0)),
                                ceil_div(Rows(job.inputs[0].info).image_size(), 4 * strays.local[0]));
  divisors(strays.word(tiling.bands * tiling.pieces), {shares});
  return {with_tiles(with_indices(job, part, "scatter_tiles"), job, part, Sliding::from(job.test)),
          with_groups(strays, part.extent(0) * shares)};
}

Objection unpool_objection(const Job& job) {
  const TensorSpec& input = job.inputs[0];
  const bool is_valid = job.test.is_default("valid") && input.valid == Box::whole(input.info.shape);
  return is_valid ? "" : "needs a wholly valid input";
}

std::vector<TensorInfo> counts_of_tiles(const Job& job) {
  const Tiling tiling = tiling_of(job);
  return {{{job.output().shape[0] * tiling.bands * tiling.pieces}, DType::s32}};
}

// An index into the whole tensor may point into any image.
Dims unpool_step(const Job& job) {
  return MaxUnpool::from(job.test).index == IndexScope::tensor ? job.output().shape : whole_images(job);
}

}  // namespace

void add_scatter(Registry<Variant>& registry) {
  add_tuned(registry, {.op = "deconv_upsample",
                       .name = "staged",
                       .objection = objection,
                       .window_step = whole_images,
                       .launches = upsample});
  add_tuned(registry, {.op = "max_unpool",
                       .name = "staged",
                       .objection = objection,
                       .placement_objection = unpool_objection,
                       .scratch = counts_of_tiles,
                       .window_step = unpool_step,
                       .launches = unpool});
}

}  // namespace opcts::gpu
