#include "opcts/core/ops/binary.hpp"

#include <algorithm>
#include <array>

#include "opcts/core/elementwise.hpp"

namespace opcts {
namespace {

using Function = Binary::Function;

constexpr std::string_view slope_stretches = "the slope must broadcast to the input's shape";
constexpr std::string_view third_follows_other = "third needs other";

// The inputs after the first. The key of each one's name gives its shape.
constexpr std::array<std::string_view, 2> further_inputs{"other", "third"};

std::vector<DType> dtypes_of(Function function) {
  return function == Function::prelu ? floats_and({DType::u32, DType::s32, DType::s64}) : plain_dtypes();
}

// Nothing for an input that is left out.
std::optional<Dims> shape_by(const Case& test, std::string_view key) {
  if (test.contract().find_key(key) < 0) return std::nullopt;
  if (const auto* extents = std::get_if<Integers>(&test.value(key))) return Dims(*extents);
  if (test.word(key) == "none") return std::nullopt;
  return test.word(key) == "same" ? test.shape() : Dims();
}

Signature signature_of(const Case& test) {
  std::vector<TensorInfo> inputs{test.input()};
  require(shape_by(test, "other") || !shape_by(test, "third"), third_follows_other, "other is none");
  for (const std::string_view key : further_inputs) {
    if (const std::optional<Dims> shape = shape_by(test, key)) inputs.push_back(inputs[0].with_shape(*shape));
  }
  TensorInfo output = Binary::from(test).output(inputs);
  return elementwise_signature(std::move(inputs), std::move(output));
}

void describe_inputs(Case& test, std::span<const TensorInfo> inputs) {
  for (std::size_t i = 1; i < test.contract().inputs.size(); ++i) {
    const std::string_view key = further_inputs[i - 1];
    if (i >= inputs.size()) {
      if (Binary::from(test).is_variadic()) test.set_text(key, "none");
    } else if (shape_by(test, key) != inputs[i].shape) {
      inputs[i].shape == inputs[0].shape ? test.set_text(key, "same") : test.set(key, inputs[i].shape);
    }
  }
}

}  // namespace

const std::vector<std::string>& binary_operators() {
  static const std::vector<std::string> names{"add", "sub", "mul", "div", "min", "max", "prelu"};
  return names;
}

Binary Binary::from(const Case& test) {
  return {
      static_cast<Function>(std::ranges::find(binary_operators(), test.op()) - binary_operators().begin())};
}

TensorInfo Binary::output(std::span<const TensorInfo> inputs) const {
  if (is_variadic() ? inputs.empty() || inputs.size() > 3 : inputs.size() != 2)
    refuse("{} cannot take {} inputs", binary_operators()[static_cast<int>(function)], inputs.size());
  TensorInfo result = inputs[0];
  require_dtype(result.dtype, dtypes_of(function));
  for (const TensorInfo& input : inputs.subspan(1)) {
    if (input.dtype != result.dtype)
      refuse("the inputs must share a dtype, not {} and {}", to_string(result.dtype), to_string(input.dtype));
    result.shape = broadcast_together(result.shape, input.shape);
  }
  if (function == Function::prelu && result.shape != inputs[0].shape)
    require(false, slope_stretches, "it is {} for {}", to_string(inputs[1].shape),
            to_string(inputs[0].shape));
  return result;
}

void add_binary(Registry<Contract>& registry) {
  const std::array summaries{"the sum of up to three tensors",
                             "input - other",
                             "input * other",
                             "input / other",
                             "the least of up to three tensors",
                             "the greatest of up to three tensors",
                             "other * input below zero, and input from there on"};
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    const Binary params{static_cast<Function>(i)};
    Contract contract{
        .name = binary_operators()[i],
        .summary = std::string(summaries[i]) + ", with broadcasting",
        .inputs = {"input", "other"},
        .dtypes = dtypes_of(params.function),
        .keys = {or_word(shape_key("other", 0, "the second input's shape"), "same")},
        .rules = {rules::shapes_broadcast},
        .fills = {"real", "special"},
        .signature = signature_of,
        .valid_region = elementwise_valid_region,
        .describe_inputs = describe_inputs,
    };
    if (params.function == Function::prelu) contract.rules.push_back(slope_stretches);
    if (params.is_variadic()) {
      contract.inputs.emplace_back("third");
      contract.keys[0].words.emplace_back("none");
      contract.keys.push_back(
          or_word(or_word(shape_key("third", 0, "the third input's shape"), "same"), "none"));
      contract.rules.push_back(third_follows_other);
    }
    add_contract(registry, std::move(contract));
  }
}

}  // namespace opcts
