#include "opcts/gpu/gemm/launches.hpp"

#include <bit>

#include "opcts/gpu/weighted_sum.hpp"

namespace opcts::gpu::gemm {
namespace {

// Below this many products a launch takes longer than the portable kernel's work.
constexpr double least_worthwhile_products = 1 << 17;
// So that padded depths, and counts of tiles, stay within an int.
constexpr Index max_core_elements = Index{1} << 30;
constexpr Index pack_items = 128;

void add_tensor(Launch& launch, const View& view) { launch.tensor(view).indices(view.strides); }

void add_axis(Launch& launch, const Problem& problem, Axis axis) {
  const Reach& reach = problem.reach(axis);
  launch.indices({problem.dst.shape[axis], problem.src.shape[axis], problem.weights.shape[axis], reach.step,
                  reach.origin, reach.dilation});
  add_divisor(launch, reach.period);
}

// A batch that is broadcast is copied once.
Dims packed_shape(const View& view) {
  Dims shape = view.shape;
  for (const Axis axis : {outer, inner}) shape[axis] = view.strides[axis] == 0 ? 1 : shape[axis];
  shape[last] = round_up(shape[last], run_length);
  return shape;
}

// Adds the arguments of COPY_PARAMETERS, and returns the groups that the copy takes.
Index add_copy(Launch& launch, const View& view, const View& scratch) {
  const Dims shape = packed_shape(view);
  const Index lines = shape.product() / shape[last];
  const Index run_pairs = ceil_div(shape[last], 2 * run_length);
  add_tensor(launch, view);
  launch.tensor(scratch, static_cast<int>(run_length) * view.width());
  for (const Index divisor : {shape[inner], shape[images], shape[height], shape[width], run_pairs})
    add_divisor(launch, divisor);
  launch.word(lines).word(view.shape[last]);
  return ceil_div(lines, pack_items / 2) * run_pairs;
}

Objection common_objection(const Job& job, const Problem& problem) {
  if (job.outputs[0].info.dtype == DType::s32) return "cannot take raw=1";
  if (problem.src.shape.product() == 0 || problem.dst.shape.product() == 0)
    return "needs tensors with elements";
  const Index largest = std::max({packed_shape(problem.src).product(),
                                  packed_shape(problem.weights).product(), problem.dst.shape.product()});
  return largest > max_core_elements || job.needs_wide_indices() ? "needs tensors of at most 2^30 elements"
                                                                 : "";
}

}  // namespace

void add_divisor(Launch& launch, Index divisor) {
  const auto shift = static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)));
  launch.word(divisor).word((((Index{1} << shift) - divisor) << 32) / divisor + 1).word(shift);
}

Launch problem_launch(const Job& job, const Problem& problem, const std::string& kernel, Index groups,
                      Index items) {
  const DType dtype = job.test.dtype();
  const Index format = dtype == DType::bf16 || dtype == DType::qs8 ? 1 : 0;
  Launch launch(job, kernel + ".cl", kernel);
  launch.cover({groups * items, 1, 1}, {items, 1, 1});
  launch.define("ITEMS", items).define("ELEMENT_BYTES", element_size(dtype));
  if (specializes(job)) launch.define("GPU", 1).define("FORMAT", format);
  if (job.target->has("mma")) launch.define("PTX", 1);

  const Dims none = Dims::filled(max_rank, 0);
  add_tensor(launch, problem.src);
  add_tensor(launch, problem.weights);
  add_tensor(launch, problem.dst);
  add_tensor(launch, problem.bias.value_or(reshaped(problem.weights, none, none)));
  add_axis(launch, problem, height);
  add_axis(launch, problem, width);
  add_divisor(launch, problem.dst.shape[inner]);
  launch.indices({problem.dst.shape[images], problem.depth(), problem.columns(), format, problem.bias ? 1 : 0,
                  problem.skips_border ? 1 : 0});
  launch.real(problem.alpha).real(problem.beta);
  if (!is_quantized(dtype)) return launch;

  View multipliers = problem.multipliers;
  multipliers.buffer = job.table().buffer;
  add_tensor(launch, multipliers);
  for (const TensorSpec* spec : {&job.inputs[0], &job.inputs[1], &job.outputs[0]})
    launch.word(spec->info.quantization.zero);
  return launch;
}

Variant core_variant(const Lowering& lowering, std::string name,
                     std::function<Objection(const Job&, const Problem&)> objection) {
  return {
      .op = lowering.op,
      .name = std::move(name),
      .serves = Serves::opencl,
      .objection = lowering.objection,
      .placement_objection =
          [lower = lowering.problem, own = std::move(objection)](const Job& job) {
            const Problem problem = lower(job);
            const Objection common = common_objection(job, problem);
            return common.empty() ? own(job, problem) : common;
          },
      .tables = requantization_tables,
      .window_step = [lower = lowering.problem](const Job& job) { return lower(job).window_step(job, 1); },
  };
}

int preference_for(const Job& job, const Problem& problem, Index items, double speed) {
  const double products = static_cast<double>(problem.dst.shape.product()) * problem.depth() *
                          problem.taps() / (problem.y.period * problem.x.period);
  if (products < least_worthwhile_products || items > job.target->max_local) return -1;
  // Such a device may have as little as 1 KiB of local memory.
  if (job.target->has("embedded")) return -1;
  return 1 + static_cast<int>(1e6 * speed);
}

TensorInfo packed_info(const View& view) { return {{packed_shape(view).product()}, view.dtype}; }

Launch pack(const Job& job, const std::vector<View*>& views) {
  Launch launch(job, "gemm_pack.cl", "gemm_pack");
  launch.define("ITEMS", pack_items).define("ELEMENT_BYTES", views[0]->width());
  const int second = views.size() > 1 ? 1 : 0;
  const Index first_groups = add_copy(launch, *views[0], job.scratch(0));
  const Index second_groups = add_copy(launch, *views[second], job.scratch(second)) * second;
  launch.word(first_groups).cover({(first_groups + second_groups) * pack_items, 1, 1}, {pack_items, 1, 1});

  for (int i = 0; i <= second; ++i) {
    const Dims shape = packed_shape(*views[i]);
    *views[i] = reshaped(job.scratch(i), views[i]->shape, dense_strides(shape));
    for (const Axis axis : {outer, inner}) views[i]->strides[axis] *= shape[axis] == 1 ? 0 : 1;
  }
  return launch;
}

}  // namespace opcts::gpu::gemm
