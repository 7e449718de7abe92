#include "opcts/core/ops/normalization.hpp"

#include "opcts/core/elementwise.hpp"

namespace opcts {
namespace {

constexpr std::string_view epsilon_not_negative = "epsilon must not be negative";
constexpr std::string_view has_channels = "the input must have rank 2 or more";

Key epsilon_key() { return real_key("epsilon", 1, "1e-05", "is added to the variance"); }

Box where_rows_are_whole(const Folding& folding, const Box& input_valid) {
  return folding.holds_whole_rows(input_valid) ? input_valid : Box::none(input_valid.rank());
}

Contract softmax_contract(std::string name, std::string summary) {
  return {
      .name = std::move(name),
      .summary = std::move(summary),
      .dtypes = float_dtypes(),
      .keys = {one_axis_key("along which the exponentials sum to 1", "-1")},
      .rules = {rules::axis_exists, rules::row_fits},
      .fills = {"real", "large", "flat"},
      .extra_fills = {"nonfinite"},
      .signature =
          [](const Case& test) {
            const TensorInfo input = test.input();
            Softmax::from(test).folding(input.shape);
            return elementwise_signature({input}, input);
          },
      .valid_region =
          [](const Case& test, const Signature&, const Box& valid) {
            return where_rows_are_whole(Softmax::from(test).folding(test.shape()), valid);
          },
  };
}

Contract layer_norm_contract() {
  return {
      .name = "layer_norm",
      .summary = "normalizes the last axes to mean 0 and variance 1, then scales and shifts",
      .inputs = {"input", "scale", "bias"},
      .outputs = {"output", "mean", "inverse_deviation"},
      .dtypes = float_dtypes(),
      .keys = {one_axis_key("the first of the normalized axes", "-1"), epsilon_key(),
               flag_key("bias", "adds the input 'bias'"),
               flag_key("statistics", "adds the outputs 'mean' and 'inverse_deviation'")},
      .rules = {rules::axis_exists, rules::row_not_empty, rules::row_fits, epsilon_not_negative},
      .fills = {"real", "small"},
      .extra_fills = {"offset"},
      .signature =
          [](const Case& test) {
            Signature signature = LayerNorm::from(test).tensors(test.input());
            if (!test.flag("bias")) signature.inputs.pop_back();
            return signature;
          },
      .valid_region =
          [](const Case& test, const Signature&, const Box& valid) {
            return where_rows_are_whole(LayerNorm::from(test).folding(test.shape()), valid);
          },
      .describe_inputs =
          [](Case& test, std::span<const TensorInfo> inputs) { test.set("bias", inputs.size() > 2 ? 1 : 0); },
  };
}

Contract batch_norm_contract() {
  return {
      .name = "batch_norm",
      .summary = "normalizes each channel by a mean and a variance, then scales and shifts",
      .inputs = {"input", "scale", "bias", "mean", "variance"},
      .outputs = {"output", "running_mean", "running_variance"},
      .dtypes = float_dtypes(),
      .keys = {epsilon_key(), word_key("parameters", {"same", "f32"}, "the dtype of the four lists"),
               flag_key("training", "uses the batch's own statistics, and adds the running ones as outputs"),
               real_key("momentum", 1, "0.9", "the share of the old statistics in the running ones")},
      .rules = {has_channels, rules::row_not_empty, rules::row_fits, epsilon_not_negative},
      .fills = {"real", "small"},
      .extra_fills = {"offset"},
      .signature =
          [](const Case& test) {
            return BatchNorm::from(test).tensors(test.input(),
                                                 test.is_default("parameters") ? test.dtype() : DType::f32);
          },
      .valid_region =
          [](const Case& test, const Signature& signature, const Box& valid) {
            return test.flag("training")
                       ? where_rows_are_whole(BatchNorm::folding(signature.inputs[0]), valid)
                       : valid;
          },
      .describe_inputs =
          [](Case& test, std::span<const TensorInfo> inputs) {
            if (inputs.size() > 1 && inputs[1].dtype != inputs[0].dtype) test.set_text("parameters", "f32");
          },
  };
}

}  // namespace

LayerNorm LayerNorm::from(const Case& test) {
  return {test.integer("axis"), test.reals("epsilon")[0], test.flag("statistics")};
}

Folding LayerNorm::folding(const Dims& input) const {
  return Folding::from_axis(input, axis_within(axis, input.rank()));
}

Signature LayerNorm::tensors(const TensorInfo& input) const {
  require_dtype(input.dtype, float_dtypes());
  require(epsilon >= 0, epsilon_not_negative, "it is {}", epsilon);
  const Folding rows = folding(input.shape);
  require(rows.row_length() > 0, rules::row_not_empty, "they are empty");
  const TensorInfo row = input.with_shape(
      Dims(std::span(input.shape.begin() + axis_within(axis, input.shape.rank()), input.shape.end())));
  Signature signature = elementwise_signature({input, row, row}, input);
  if (statistics) signature.outputs.resize(3, {rows.rows(), DType::f32, input.layout});
  return signature;
}

BatchNorm BatchNorm::from(const Case& test) {
  return {test.reals("epsilon")[0], test.flag("training"), test.reals("momentum")[0]};
}

Signature BatchNorm::tensors(const TensorInfo& input, DType parameters) const {
  require_dtype(input.dtype, float_dtypes());
  require_dtype(parameters, {input.dtype, DType::f32});
  require(input.shape.rank() >= 2, has_channels, "it has rank {}", input.shape.rank());
  require(epsilon >= 0, epsilon_not_negative, "it is {}", epsilon);
  const TensorInfo list{{input.shape[channel_axis(input)]}, parameters, input.layout};
  Signature signature = elementwise_signature({input, list, list, list, list}, input);
  if (!training) return signature;
  const Folding channels = folding(input);
  require(channels.row_length() > 0, rules::row_not_empty, "they are empty");
  signature.outputs.resize(3, list.with_shape(channels.rows()));
  return signature;
}

void add_normalization(Registry<Contract>& registry) {
  add_contract(registry, softmax_contract("softmax", "exp(x) over its sum along an axis"));
  add_contract(registry, softmax_contract("log_softmax", "the logarithm of softmax"));
  add_contract(registry, layer_norm_contract());
  add_contract(registry, batch_norm_contract());
}

}  // namespace opcts
