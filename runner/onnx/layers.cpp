#include "opcts/runner/onnx/layers.hpp"

#include <algorithm>
#include <set>

#include "opcts/core/ops/rearrange.hpp"
#include "opcts/runner/onnx/importer.hpp"
#include "opcts/runner/onnx/inference.hpp"

namespace opcts::onnx {
namespace {

const Edge unknown_edge{.unsupported = "unknown shape: an input's is neither declared nor inferred",
                        .has_shape = false};

// The shuffle that three cases in a row amount to: channels split in two factors, swapped and joined again.
std::optional<Case> as_channel_shuffle(const Case& opening, const Case& swap, const Case& closing) {
  const Dims image = opening.shape();
  if (opening.op() != "reshape" || swap.op() != "transpose" || closing.op() != "reshape" ||
      image.rank() != 4 || closing.signature().outputs[0].shape != image || image.product() == 0)
    return std::nullopt;
  const Dims factored = swap.shape();
  for (const int channels : {1, 3}) {
    if (factored.rank() < channels + 2 ||
        !std::equal(image.begin(), image.begin() + channels, factored.begin()))
      continue;
    Dims perm = factored;
    for (int axis = 0; axis < perm.rank(); ++axis) perm[axis] = axis;
    std::swap(perm[channels], perm[channels + 1]);
    if (Transpose::from(swap).perm != perm ||
        factored[channels] * factored[channels + 1] != image[channels] || factored[channels] > max_parameter)
      continue;
    return case_for("channel_shuffle", opening.input())
        .set_text("layout", channels == 1 ? "nchw" : "nhwc")
        .set("groups", factored[channels]);
  }
  return std::nullopt;
}

class Walk {
 public:
  Walk(const Model& model, const Extents& extents)
      : model_(model), extents_(extents), edges_(model.constants) {
    for (const Model::Input& input : model.inputs) {
      edges_[input.name] = declared(input.name);
      varying_.insert(input.name);
    }
    for (const std::string& name : model.outputs) ++readers_[name];
    for (const Node& node : model.nodes) {
      for (const std::string& name : node.input_names) ++readers_[name];
    }
  }

  Layers layers() && {
    for (const Node& node : model_.nodes) visit(node);
    for (Step& step : steps_) {
      if (step.test) layers_.cases.push_back(*std::move(step.test));
    }
    return std::move(layers_);
  }

 private:
  struct Step {
    /// Empty once it is part of a later step.
    std::optional<Case> test;
    std::string first_input;
  };

  void visit(Node node) {
    node.bind(edges_);
    // An optional output that nothing reads, such as Dropout's mask, need not be covered.
    for (std::size_t i = 1; i < node.output_names.size(); ++i) {
      if (!readers_.contains(node.output_names[i])) node.output_names[i].clear();
    }
    const auto varies = [&](const std::string& name) { return varying_.contains(name); };
    const bool is_constant =
        can_be_constant(node) && (reads_only_shape(node) || std::ranges::none_of(node.input_names, varies));
    std::vector<Edge> outputs;
    if (is_constant) {
      ++layers_.constant_nodes;
    } else {
      outputs = cover(node);
      varying_.insert(node.output_names.begin(), node.output_names.end());
      varying_.erase("");
    }
    if (outputs.empty()) outputs = infer_outputs(node);
    for (std::size_t i = 0; i < node.output_names.size(); ++i)
      edges_[node.output_names[i]] = i < outputs.size() ? outputs[i] : declared(node.output_names[i]);
  }

  // No output for a node that makes no case.
  std::vector<Edge> cover(const Node& node) {
    const std::string first_output = node.output_names.empty() ? "" : node.output_names[0];
    try {
      const Import imported = import_node(node);
      add_step({imported.test, node.input_names[0]});
      step_of_[first_output] = steps_.size() - 1;
      return edges_of(imported);
    } catch (const Unsupported& skipped) {
      layers_.uncovered.push_back(
          {node.op_type, node.label.empty() ? first_output : node.label, skipped.what()});
      return {};
    }
  }

  // The step that gives a tensor, unless something else reads it too.
  Step* private_source(const std::string& name) {
    const auto found = step_of_.find(name);
    return found != step_of_.end() && readers_.at(name) == 1 ? &steps_[found->second] : nullptr;
  }

  void add_step(Step step) {
    Step* swap = private_source(step.first_input);
    Step* opening = swap != nullptr ? private_source(swap->first_input) : nullptr;
    if (opening != nullptr && opening->test && swap->test && step.test) {
      if (std::optional<Case> shuffle = as_channel_shuffle(*opening->test, *swap->test, *step.test)) {
        step.test = std::move(shuffle);
        opening->test.reset();
        swap->test.reset();
      }
    }
    steps_.push_back(std::move(step));
  }

  Edge declared(const std::string& name) const {
    const auto found = model_.declared.find(name);
    if (found == model_.declared.end() || !found->second.edge.has_shape) return unknown_edge;
    Edge edge = found->second.edge;
    for (const auto& [axis, symbol] : found->second.symbols) {
      if (!extents_.contains(symbol)) return unknown_edge;
      edge.info.shape[axis] = extents_.at(symbol);
    }
    edge.info.validate();
    return edge;
  }

  const Model& model_;
  const Extents& extents_;
  std::map<std::string, Edge> edges_;
  /// The tensors that depend on the data of the graph's inputs.
  std::set<std::string> varying_;
  std::map<std::string, Index> readers_;
  std::vector<Step> steps_;
  std::map<std::string, std::size_t> step_of_;
  Layers layers_;
};

}  // namespace

Layers layers_of(const Model& model, const Extents& extents) { return Walk(model, extents).layers(); }

}  // namespace opcts::onnx
