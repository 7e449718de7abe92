#include "opcts/core/number.hpp"
#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

// `reals` are attributes with the names and the defaults of the operator's keys.
Importer unary(const std::string& op, Index first_opset = 1, const std::vector<std::string>& reals = {}) {
  Importer importer{
      .first_opset = first_opset, .attributes = {{"consumed_inputs", 1, 5}}, .import = [=](const Node& node) {
        Case test = case_for(op, node.input(0));
        for (const std::string& name : reals) {
          if (node.has(name)) test.set(name, Reals{node.real(name)});
        }
        return direct_import(test);
      }};
  for (const std::string& name : reals) importer.attributes.push_back({name});
  return importer;
}

// `unbounded` is the end of the dtype's order at which the limit does nothing.
void set_limit(Case& test, const Node& node, const std::string& key, int position, Bits unbounded) {
  const DType dtype = test.dtype();
  double limit = decode(dtype, unbounded);
  if (node.has(key)) limit = node.real(key);
  if (node.has_input(position)) {
    const Tensor& given = node.constant(position);
    if (node.opset < 11 || given.size() != 1 || given.dtype() != dtype)
      skip(reasons::bad_input, "{} of Clip is {} in opset {}", key, to_string(given.info()), node.opset);
    if (given.bits(0) == unbounded) return;
    limit = decode(dtype, given.bits(0));
    if (encode(dtype, static_cast<float>(limit)) != given.bits(0) || (dtype == DType::s64 && limit == 0x1p63))
      skip(reasons::bad_input, "{} of Clip is no f32 value", key);
  }
  if (limit != decode(dtype, unbounded)) test.set(key, Reals{static_cast<float>(limit)});
}

Import import_clip(const Node& node) {
  Case test = case_for("clip", node.input(0));
  set_limit(test, node, "min", 1, lowest_bits(test.dtype()));
  set_limit(test, node, "max", 2, highest_bits(test.dtype()));
  return direct_import(test);
}

// A stored output may be 1/2 + tanh(x/2)/2, or a fit of that, as ONNX Runtime's is. Below 1 an ULP is at most
// 2^-24: tanh's five are halved, and the sum rounds once.
Import import_sigmoid(const Node& node) {
  Import imported = direct_import(case_for("sigmoid", node.input(0)));
  imported.outputs[0].further_error = 3 * 0x1p-24;
  return imported;
}

Import import_gelu(const Node& node) {
  const bool is_exact = node.word("approximate", {"none", "tanh"}) == "none";
  return direct_import(case_for("gelu", node.input(0)).set_text("form", is_exact ? "erf" : "tanh"));
}

}  // namespace

void add_unary(Registry<Importer>& registry) {
  registry.add("Relu", unary("relu"));
  registry.add("LeakyRelu", unary("leaky_relu", 1, {"alpha"}));
  registry.add("Clip", {.max_inputs = 3,
                        .attributes = {{"consumed_inputs", 1, 5}, {"min", 1, 10}, {"max", 1, 10}},
                        .import = import_clip});
  registry.add("Elu", unary("elu", 1, {"alpha"}));
  registry.add("Sigmoid", {.attributes = {{"consumed_inputs", 1, 5}}, .import = import_sigmoid});
  registry.add("HardSigmoid", unary("hard_sigmoid", 1, {"alpha", "beta"}));
  registry.add("HardSwish", unary("hard_swish", 14));
  registry.add("Tanh", unary("tanh"));
  registry.add("Gelu", {.first_opset = 20, .attributes = {{"approximate"}}, .import = import_gelu});
  registry.add("Erf", unary("erf", 9));
  registry.add("Exp", unary("exp"));
  registry.add("Log", unary("log"));
  registry.add("Sqrt", unary("sqrt"));
  registry.add("Abs", unary("abs"));
  registry.add("Neg", unary("neg"));
}

}  // namespace opcts::onnx
