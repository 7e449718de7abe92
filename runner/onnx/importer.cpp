#include "opcts/runner/onnx/importer.hpp"

#include <algorithm>

#include "opcts/core/number.hpp"
#include "opcts/core/operands.hpp"

namespace opcts::onnx {

const Importer& importer_for(const Node& node) {
  if (!node.domain.empty()) skip("operator of another domain", "{}.{}", node.domain, node.op_type);
  const Importer* importer = importers().find(node.op_type);
  if (importer == nullptr) skip("operator not in the suite", "{}", node.op_type);
  if (node.opset < importer->first_opset || node.opset > newest_opset) {
    skip("unknown opset", "{} is known in opsets {} to {}, not {}", node.op_type, importer->first_opset,
         newest_opset, node.opset);
  }
  for (const auto& attribute : node.attributes) {
    const auto is_known = [&](const KnownAttribute& known) {
      return known.name == attribute.first && node.opset >= known.first_opset &&
             node.opset <= known.last_opset;
    };
    if (std::ranges::none_of(importer->attributes, is_known))
      skip("unknown attribute", "{} of {} in opset {}", attribute.first, node.op_type, node.opset);
  }
  if (std::ssize(node.input_names) > importer->max_inputs)
    skip(reasons::bad_input, "{} has {} inputs", node.op_type, node.input_names.size());
  return *importer;
}

Import import_node(const Node& node) {
  try {
    Import imported = importer_for(node).import(node);
    validate(imported.test);
    for (std::size_t i = imported.outputs.size(); i < node.output_names.size(); ++i) {
      if (!node.output_names[i].empty()) skip("unsupported output", "output {} of {}", i, node.op_type);
    }
    return imported;
  } catch (const Refusal& refusal) {
    skip("outside the operator's rules", "{}", refusal.what());
  }
}

Case case_for(std::string_view op, const TensorInfo& input) {
  Case test(contracts().at(op));
  test.set("shape", input.shape).set_text("dtype", to_string(input.dtype));
  return test;
}

Import direct_import(Case test) {
  const Signature signature = test.signature();
  Import imported{std::move(test)};
  for (int i = 0; i < std::ssize(signature.inputs); ++i) imported.inputs.push_back({i});
  for (const TensorInfo& output : signature.outputs)
    imported.outputs.push_back({output.shape, storage_type(output.dtype)});
  return imported;
}

Tensor translated(Tensor tensor, const Translation& translate, const TensorInfo& wanted) {
  if (translate) translate(tensor);
  const DType from = tensor.dtype();
  const bool same_bits = from == storage_type(wanted.dtype);
  if (tensor.size() != wanted.elements() || (!same_bits && (is_float(from) || is_float(wanted.dtype))))
    refuse("a tensor is {} where the node calls for {}", to_string(tensor.info()), to_string(wanted));
  Tensor result(wanted);
  if (same_bits) {
    std::ranges::copy(tensor.bytes(), result.bytes().begin());
    return result;
  }
  for (Index i = 0; i < tensor.size(); ++i) {
    const double value = decode(from, tensor.bits(i));
    if (round_to(wanted.dtype, value) != value)
      refuse("the value {} does not fit in {}", value, to_string(wanted.dtype));
    result.set_bits(i, encode(wanted.dtype, value));
  }
  return result;
}

}  // namespace opcts::onnx
