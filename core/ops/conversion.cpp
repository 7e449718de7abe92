#include "opcts/core/ops/conversion.hpp"

#include <algorithm>

#include "opcts/core/elementwise.hpp"

namespace opcts {
namespace {

constexpr std::string_view saturates_integers = "saturate needs an integer dtype for to";

std::vector<DType> f32_first(std::vector<DType> dtypes) {
  std::stable_partition(dtypes.begin(), dtypes.end(), [](DType dtype) { return dtype == DType::f32; });
  return dtypes;
}

std::vector<DType> quantize_targets() { return {DType::u8, DType::s8, DType::u16, DType::s16}; }
std::vector<DType> dequantize_sources() { return {DType::u8, DType::s8, DType::u16, DType::s16, DType::s32}; }

Signature cast_signature(const Case& test) {
  const TensorInfo input = test.input();
  return elementwise_signature({input}, Cast::from(test).output(input));
}

Signature linear_signature(const Case& test) {
  const LinearQuantization params = LinearQuantization::from(test);
  const TensorInfo input = test.input();
  std::vector<TensorInfo> inputs = params.inputs(input);
  if (!test.flag("zero_point")) inputs.pop_back();
  return elementwise_signature(std::move(inputs), params.output(input));
}

void describe_linear_inputs(Case& test, std::span<const TensorInfo> inputs) {
  if (inputs.size() < 2) refuse("{} needs the input 'scale'", test.op());
  test.set("zero_point", inputs.size() > 2 ? 1 : 0);
  if (const std::size_t like_output = test.op() == "quantize" ? 2 : 1; like_output < inputs.size())
    test.set_text("to", to_string(inputs[like_output].dtype));
  if (inputs[1].shape.rank() > 0 && !test.has("axis")) test.set("axis", 1);
}

Contract linear_contract(std::string name, std::string summary, std::vector<DType> dtypes,
                         const std::vector<DType>& targets) {
  return {
      .name = std::move(name),
      .summary = std::move(summary),
      .inputs = {"input", "scale", "zero_point"},
      .dtypes = std::move(dtypes),
      .keys = {dtype_key("to", targets, "the output's dtype"),
               or_word(one_axis_key("has a scale and a zero point for each position", ""), "none"),
               flag_key("zero_point", "adds the input 'zero_point'")},
      .rules = {rules::axis_exists},
      .fills = {"real", "ties", "special"},
      .signature = linear_signature,
      .valid_region = elementwise_valid_region,
      .describe_inputs = describe_linear_inputs,
  };
}

}  // namespace

TensorInfo Cast::output(const TensorInfo& input) const {
  for (const DType dtype : {input.dtype, to}) require_dtype(dtype, plain_dtypes());
  require(!saturate || !is_float(to), saturates_integers, "it is {}", to_string(to));
  return {input.shape, to, input.layout};
}

LinearQuantization LinearQuantization::from(const Case& test) {
  return {parse_dtype(test.word("to")),
          test.is_default("axis") ? std::nullopt : std::optional(test.integer("axis"))};
}

std::vector<TensorInfo> LinearQuantization::inputs(const TensorInfo& input) const {
  const Dims list = axis ? Dims{input.shape[axis_within(*axis, input.shape.rank())]} : Dims();
  const bool quantizes = is_float(input.dtype);
  return {input,
          {list, quantizes ? input.dtype : to, input.layout},
          {list, quantizes ? to : input.dtype, input.layout}};
}

TensorInfo LinearQuantization::output(const TensorInfo& input) const {
  if (!is_float(input.dtype)) require_dtype(input.dtype, dequantize_sources());
  require_dtype(to, is_float(input.dtype) ? quantize_targets() : float_dtypes());
  return {input.shape, to, input.layout};
}

Dims LinearQuantization::spread(const Dims& input) const {
  return axis ? along_axis(input, axis_within(*axis, input.rank())) : Dims();
}

void add_conversion(Registry<Contract>& registry) {
  add_contract(registry, {
                             .name = "cast",
                             .summary = "converts each element to another dtype",
                             .dtypes = plain_dtypes(),
                             .keys = {dtype_key("to", f32_first(plain_dtypes()), "the output's dtype"),
                                      flag_key("saturate", "clamps to the range of an integer output")},
                             .rules = {saturates_integers},
                             .fills = {"real", "ties", "special"},
                             .extra_fills = {"sweep"},
                             .signature = cast_signature,
                             .valid_region = elementwise_valid_region,
                         });
  add_contract(registry, linear_contract("quantize", "round(input / scale) + zero_point, saturated",
                                         float_dtypes(), quantize_targets()));
  Contract dequantize = linear_contract("dequantize", "(input - zero_point) * scale", dequantize_sources(),
                                        f32_first(float_dtypes()));
  dequantize.fills = {"real", "special"};
  add_contract(registry, std::move(dequantize));
}

}  // namespace opcts
