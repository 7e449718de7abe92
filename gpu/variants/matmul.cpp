#include "opcts/core/ops/matmul.hpp"

#include "opcts/gpu/gemm/variants.hpp"
#include "opcts/gpu/weighted_sum.hpp"

// matmul and gemm.
namespace opcts::gpu {
namespace {

constexpr int row_axis = max_rank - 2;
constexpr int column_axis = max_rank - 1;

/// A job's tensors with four batch axes, then rows and columns. Strides broadcast and transpose them.
struct Batched {
  Matmul params;
  /// Where each axis of the output went.
  std::vector<int> output_axes;
  View dst;
  View src;
  View weights;
  std::optional<View> bias;

  explicit Batched(const Job& job) : params(Matmul::from(job.test)) {
    const int input_rank = job.input().shape.rank();
    const int weights_rank = job.input(1).shape.rank();
    output_axes = axes_for(std::max({input_rank, weights_rank, 2}), false);
    if (weights_rank == 1) std::erase(output_axes, column_axis);
    if (input_rank == 1 && weights_rank > 1) std::erase(output_axes, row_axis);
    dst = placed(job.output(), output_axes);
    src = broadcast(placed(job.input(), axes_for(input_rank, params.transpose_input)), row_axis);
    weights =
        broadcast(placed(job.input(1), weights_rank == 1 ? std::vector{row_axis}
                                                         : axes_for(weights_rank, params.transpose_weights)),
                  row_axis);
    if (job.inputs.size() > 2 && params.beta != 0)
      bias = broadcast(placed(job.input(2), axes_for(job.input(2).shape.rank(), false)), max_rank);
  }

  static std::vector<int> axes_for(int rank, bool transposed) {
    std::vector<int> axes;
    for (int axis = max_rank - rank; axis < max_rank; ++axis) axes.push_back(axis);
    if (transposed) std::swap(axes[rank - 2], axes[rank - 1]);
    return axes;
  }

  static View placed(const View& view, const std::vector<int>& axes) {
    View wide = gemm::reshaped(view, Dims::filled(max_rank, 1), Dims::filled(max_rank, 0));
    for (int axis = 0; axis < view.shape.rank(); ++axis) {
      wide.shape[axes[axis]] = view.shape[axis];
      wide.strides[axes[axis]] = view.shape[axis] == 1 ? 0 : view.strides[axis];
    }
    return wide;
  }

  View broadcast(View view, int axes) const {
    for (int axis = 0; axis < axes; ++axis) view.shape[axis] = dst.shape[axis];
    return view;
  }
};

Launches portable(const Job& job, const Box& part) {
  const Batched tensors(job);
  Box box = Box::whole(tensors.dst.shape);
  for (int axis = 0; axis < part.rank(); ++axis) {
    box.begin[tensors.output_axes[axis]] = part.begin[axis];
    box.end[tensors.output_axes[axis]] = part.end[axis];
  }
  View bias = gemm::reshaped(absent_bias(job), {0, 0}, {0, 0});
  if (const std::optional<View>& given = tensors.bias)
    bias = gemm::reshaped(*given, {1, 1}, {given->strides[row_axis], given->strides[column_axis]});
  Portable launch =
      weighted_sum(job, "matmul", box, SumViews{tensors.src, tensors.weights, bias, tensors.dst});
  return {launch.real("alpha", tensors.params.alpha)
              .real("beta", tensors.params.beta)
              .loop_turns(repeat_turns(tensors.src.shape[column_axis]))};
}

Objection objection(const Case& /*test*/, const Signature& signature) {
  const int rank = std::max(signature.inputs[0].shape.rank(), signature.inputs[1].shape.rank());
  return rank <= 4 ? "" : "needs at most two batch axes";
}

// The rows are the pixels of an image of height 1.
gemm::Problem lower(const Job& job) {
  const Batched tensors(job);
  const auto arranged = [](const View& view, std::initializer_list<int> axes) {
    View moved = view;
    int to = 0;
    for (const int from : axes) {
      moved.shape[to] = view.shape[from];
      moved.strides[to++] = view.strides[from];
    }
    return moved;
  };
  const auto by_rows = [&](const View& view) { return arranged(view, {2, 3, 0, 1, row_axis, column_axis}); };
  gemm::Problem problem{
      .src = by_rows(tensors.src),
      .weights = arranged(tensors.weights, {2, 3, column_axis, 0, 1, row_axis}),
      .dst = by_rows(tensors.dst),
      .alpha = tensors.params.alpha,
      .beta = tensors.params.beta,
  };
  if (tensors.bias) problem.bias = by_rows(*tensors.bias);
  const Index scale_stride = job.inputs[1].info.quantization.scales.size() > 1 ? 1 : 0;
  problem.multipliers = gemm::reshaped({}, problem.dst.shape, {0, 0, 0, 0, 0, scale_stride});
  for (const int axis : tensors.output_axes)
    problem.window.push_back({static_cast<gemm::Axis>(axis < row_axis ? axis - 2 : axis)});
  return problem;
}

}  // namespace

void add_matmul(Registry<Variant>& registry) {
  for (const std::string op : {"matmul", "gemm"}) {
    add_variant(registry,
                {.op = op, .takes_half = true, .tables = requantization_tables, .launches = portable});
    const gemm::Lowering lowering{op, objection, lower};
    gemm::add_tile_variants(registry, lowering);
    gemm::add_few_rows_variant(registry, lowering);
  }
}

}  // namespace opcts::gpu
