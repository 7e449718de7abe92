#include "opcts/core/ops/matmul.hpp"

#include <algorithm>

#include "opcts/core/valid_region.hpp"
#include "opcts/core/weighted_sum.hpp"

namespace opcts {
namespace {

constexpr std::string_view has_an_axis = "each operand must have rank 1 or more, and 2 or more if transposed";
constexpr std::string_view depths_agree = "the input's columns must be as many as the weights' rows";
constexpr std::string_view batches_broadcast = "batch extents must be equal, or one of them 1";
constexpr std::string_view rank_two = "the input and the weights must have rank 2";
constexpr std::string_view bias_broadcasts = "the bias must broadcast to the output";
constexpr std::string_view quantized_unscaled = "alpha and beta must be 1 for a quantized dtype";

Matrices matrices_of(const Dims& shape, bool transposed) {
  require(shape.rank() >= (transposed ? 2 : 1), has_an_axis, "one has shape {}", to_string(shape));
  if (shape.rank() == 1) return {{}, 1, shape[0]};
  const int rows = shape.rank() - 2;
  return {Dims(std::span(shape.begin(), rows)), shape[transposed ? rows + 1 : rows],
          shape[transposed ? rows : rows + 1]};
}

// An axis that a shape lacks counts as 1.
Index from_end(const Dims& shape, int axis) {
  return axis < shape.rank() ? shape[shape.rank() - 1 - axis] : 1;
}

bool has_key(const Case& test, std::string_view key) { return test.contract().find_key(key) >= 0; }

Signature matmul_signature(const Case& test) {
  const Matmul params = Matmul::from(test);
  const TensorInfo input = test.input();
  TensorInfo weights = input.with_shape(Dims(test.integers("weights")));
  weights.quantization = test.quantization("weight_scale", "weight_zero");
  Signature signature{{input, weights}};
  const bool has_bias = has_key(test, "bias") && !test.is_default("bias");
  if (has_bias) {
    const auto* shape = std::get_if<Integers>(&test.value("bias"));
    signature.inputs.push_back(bias_for(input, shape != nullptr ? Dims(*shape) : Dims()));
  }
  signature.outputs = {params.output(input, weights, has_bias ? &signature.inputs[2] : nullptr)};
  signature.operations =
      static_cast<double>(signature.outputs[0].elements()) * params.left(input.shape).columns;
  return signature;
}

Signature gemm_signature(const Case& test) {
  require(test.shape().rank() == 2 && test.integers("weights").size() == 2, rank_two, "they are {} and {}",
          test.text("shape"), test.text("weights"));
  return matmul_signature(test);
}

void describe_inputs(Case& test, std::span<const TensorInfo> inputs) {
  if (inputs.size() < 2) refuse("{} needs the input 'weights'", test.op());
  require(inputs[1].shape.rank() > 0, has_an_axis, "'weights' is a scalar");
  test.set("weights", inputs[1].shape);
  if (has_key(test, "bias")) test.set_text("bias", inputs.size() > 2 ? to_string(inputs[2].shape) : "none");
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const Matmul params = Matmul::from(test);
  const Dims& shape = signature.outputs[0].shape;
  const Matrices whole = params.left(signature.inputs[0].shape);
  const Matrices first = params.left(input_valid.begin);
  const Matrices end = params.left(input_valid.end);
  if (end.columns - first.columns < whole.columns) return Box::none(shape.rank());

  Box valid = Box::whole(shape);
  const int rows = params.product(signature.inputs[0].shape, signature.inputs[1].shape).batch.rank();
  valid.begin[rows] = first.rows;
  valid.end[rows] = end.rows;
  for (int axis = 0; axis < whole.batch.rank(); ++axis) {
    if (from_end(whole.batch, axis) == 1) continue;
    valid.begin[rows - 1 - axis] = from_end(first.batch, axis);
    valid.end[rows - 1 - axis] = from_end(end.batch, axis);
  }
  return valid;
}

Contract product_contract(std::vector<Key> further) {
  Key weights = integer_key("weights", 0, 0, "", "the shape of 'weights'");
  weights.max = max_elements;
  further.insert(further.begin(), {weights, flag_key("transpose_input", "swaps the input's last two axes"),
                                   flag_key("transpose_weights", "swaps the weights' last two axes")});
  return {
      .dtypes = weighted_sum_dtypes(),
      .keys = with_quantization_keys(std::move(further)),
      .rules = {depths_agree, rules::scale_for_each_channel, rules::quantized_sum_fits,
                rules::multiplier_fits},
      .fills = {"exact", "impulse", "real"},
      .extra_fills = {"nonfinite", "subnormal"},
      .valid_region = valid_region,
      .describe_inputs = describe_inputs,
  };
}

}  // namespace

Matmul Matmul::from(const Case& test) {
  const auto scale = [&](std::string_view key) { return has_key(test, key) ? test.reals(key)[0] : 1; };
  return {test.flag("transpose_input"),
          test.flag("transpose_weights"),
          scale("alpha"),
          scale("beta"),
          test.quantization("out_scale", "out_zero"),
          has_key(test, "raw") && test.flag("raw")};
}

Matrices Matmul::left(const Dims& input) const { return matrices_of(input, transpose_input); }

Matrices Matmul::right(const Dims& weights) const {
  const Matrices matrices = matrices_of(weights, transpose_weights);
  return weights.rank() == 1 ? Matrices{{}, weights[0], 1} : matrices;
}

Matrices Matmul::product(const Dims& input, const Dims& weights) const {
  const Matrices a = left(input);
  const Matrices b = right(weights);
  require(a.columns == b.rows, depths_agree, "they are {} and {}", a.columns, b.rows);
  Dims batch = Dims::filled(std::max(a.batch.rank(), b.batch.rank()), 1);
  for (int axis = 0; axis < batch.rank(); ++axis) {
    const Index one = from_end(a.batch, axis);
    const Index other = from_end(b.batch, axis);
    require(one == other || one == 1 || other == 1, batches_broadcast, "they are {} and {}", one, other);
    batch[batch.rank() - 1 - axis] = one == 1 ? other : one;
  }
  return {batch, a.rows, b.columns};
}

TensorInfo Matmul::output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const {
  require_dtype(input.dtype, weighted_sum_dtypes());
  if (weights.dtype != input.dtype)
    refuse("'weights' must be {}, not {}", to_string(input.dtype), to_string(weights.dtype));
  const auto [batch, rows, columns] = product(input.shape, weights.shape);
  if (bias != nullptr) {
    if (const DType wanted = bias_for(input, {}).dtype; bias->dtype != wanted)
      refuse("'bias' must be {}, not {}", to_string(wanted), to_string(bias->dtype));
    const auto fits = [&](int axis, Index extent) {
      return from_end(bias->shape, axis) == 1 || from_end(bias->shape, axis) == extent;
    };
    require(bias->shape.rank() <= 2 && fits(0, columns) && fits(1, rows), bias_broadcasts,
            "it is {}, for {}x{}", to_string(bias->shape), rows, columns);
  }
  require(!is_quantized(input.dtype) || (alpha == 1 && beta == 1), quantized_unscaled, "they are {} and {}",
          alpha, beta);

  Integers shape(batch.begin(), batch.end());
  if (input.shape.rank() > 1) shape.push_back(rows);
  if (weights.shape.rank() > 1 || shape.empty()) shape.push_back(columns);
  TensorInfo result = input.with_shape(Dims(shape));
  result.quantization = output_quantization;
  require_quantized_sums(input, weights, result, columns, left(input.shape).columns);
  return raw ? raw_sums_for(result, input, weights, bias != nullptr) : result;
}

void add_matmul(Registry<Contract>& registry) {
  Contract matmul = product_contract({raw_sums_key()});
  matmul.name = "matmul";
  matmul.summary = "matrix product, with batches that broadcast";
  matmul.inputs = {"input", "weights"};
  matmul.rules.insert(matmul.rules.end(), {has_an_axis, batches_broadcast, rules::raw_sums_are_bare});
  matmul.signature = matmul_signature;
  add_contract(registry, std::move(matmul));

  Key bias =
      or_word(or_word(integer_key("bias", 0, 0, "", "the shape of the input 'bias'"), "scalar"), "none");
  bias.max = max_elements;
  Contract gemm = product_contract({bias, real_key("alpha", 1, "1", "scales the product"),
                                    real_key("beta", 1, "1", "scales the bias, which 0 leaves unread")});
  gemm.name = "gemm";
  gemm.summary = "scaled product of two matrices, plus a scaled bias";
  gemm.inputs = {"input", "weights", "bias"};
  gemm.rules.insert(gemm.rules.end(), {rank_two, bias_broadcasts, quantized_unscaled});
  gemm.signature = gemm_signature;
  add_contract(registry, std::move(gemm));
}

}  // namespace opcts
