#include "opcts/core/ops/max_pool.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

// Variants `quads` and `vector`, which share a kernel.
namespace opcts::gpu {
namespace {

using namespace streaming;

constexpr Index lanes = 4;

Objection objection(const Case& test, const Signature& /*signature*/) {
  const DType dtype = test.dtype();
  return is_f32_or_f16(dtype) || element_size(dtype) == 1 ? "" : "needs f32, f16 or an 8-bit type";
}

Objection needs_vectors(const Job& job) {
  const bool fits = job.test.layout() == Layout::nhwc && has_whole_vectors(job.input(), lanes) &&
                    has_whole_vectors(job.output(), lanes) && has_whole_vectors(job.output(1), lanes);
  return fits ? "" : "needs layout=nhwc, with channels in aligned fours";
}

Launches launches(const Job& job, const Box& part, bool is_adjacent) {
  const MaxPool params = MaxPool::from(job.test);
  const Sliding& sliding = params.sliding;
  const bool channels_last = job.test.layout() == Layout::nhwc;
  const Box box = to_nchw(part, job.test.layout());
  const Dims first_plane{box.begin[0], box.begin[1], 0, 0};
  View src = job.input().nchw();
  src.offset += dot(first_plane, src.strides);
  const Dims counted = index_strides(params.index, job.inputs[0].info);
  const Dims extents{box.extent(0), ceil_div(box.extent(1), lanes), box.extent(2), box.extent(3)};
  const Dims in_order = from_nchw(extents, job.test.layout());

  Launch launch = launch_of(job, "max_pool_quads");
  launch.define("ELEMENT_BYTES", src.width()).define("ADJACENT", is_adjacent);
  for (const View& view : {job.output().nchw().part(box), job.output(1).nchw().part(box), src})
    launch.tensor(view).indices(view.strides);
  launch.word(dot(first_plane, counted)).indices(counted);
  words(launch, {src.shape[2], src.shape[3], sliding.kernel.h, sliding.kernel.w, sliding.stride.h,
                 sliding.stride.w, sliding.rows().tap_position(box.begin[2], 0),
                 sliding.columns().tap_position(box.begin[3], 0), traits(src.dtype).is_signed ? 0x80 : 0,
                 extents.product(), box.extent(1), extents[1], channels_last});
  divisors(launch, {sliding.dilation.h, sliding.dilation.w});
  return {with_items(divisors(launch, {in_order[3], in_order[2], in_order[1]}), extents.product())};
}

}  // namespace

void add_max_pool_quads(Registry<Variant>& registry) {
  // The kernel compares floats, which a device that flushes would tie with zero.
  add_tuned(registry,
            {.op = "max_pool",
             .name = "quads",
             .capability = "subnormals",
             .objection = objection,
             .launches = [](const Job& job, const Box& part) { return launches(job, part, false); }});
  add_tuned(registry,
            {.op = "max_pool",
             .name = "vector",
             .capability = "subnormals",
             .objection = objection,
             .placement_objection = needs_vectors,
             .preference = [](const Job&) { return 1; },
             .window_step =
                 [](const Job&) {
                   return Dims{1, 1, 1, lanes};
                 },
             .launches = [](const Job& job, const Box& part) { return launches(job, part, true); }});
}

}  // namespace opcts::gpu
