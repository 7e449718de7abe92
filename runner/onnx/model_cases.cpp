#include "opcts/runner/model_cases.hpp"

#include <algorithm>
#include <set>

#include "opcts/runner/cli/arguments.hpp"
#include "opcts/runner/onnx/layers.hpp"
#include "opcts/runner/reports/report.hpp"

namespace opcts::runner {
namespace {

void say(const std::string& line) { fmt::print(stderr, "{}\n", printable(line)); }

// Each name that the graph's inputs use, and whether it is only ever a first axis.
std::map<std::string, bool> symbols_of(const onnx::Model& model) {
  std::map<std::string, bool> symbols;
  for (const onnx::Model::Input& input : model.inputs) {
    for (const auto& [axis, name] : model.declared.at(input.name).symbols)
      symbols.emplace(name, true).first->second &= axis == 0;
  }
  return symbols;
}

onnx::Extents extents_for(const onnx::Model& model, std::span<const std::string> assignments) {
  const std::map<std::string, bool> symbols = symbols_of(model);
  onnx::Extents extents;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.rfind('=');
    if (equals == std::string::npos) refuse("--dim takes NAME=EXTENT, not '{}'", assignment);
    const std::string name = assignment.substr(0, equals);
    if (!symbols.contains(name)) {
      std::vector<std::string> names;
      names.reserve(symbols.size());
      for (const auto& symbol : symbols) names.push_back(printable(symbol.first));
      refuse("--dim {}: the model's symbolic dimensions are: {}", name,
             names.empty() ? "none" : join(names, ", "));
    }
    const auto extent = static_cast<Index>(
        parse_whole_number("--dim " + name, assignment.substr(equals + 1), 0, max_elements));
    if (!extents.emplace(name, extent).second) refuse("--dim {} is given twice", name);
  }
  std::vector<std::string> missing;
  for (const auto& [name, is_batch] : symbols) {
    if (!extents.contains(name) && !is_batch) missing.push_back(fmt::format("--dim {}=N", printable(name)));
  }
  if (!missing.empty()) refuse("the model has symbolic dimensions: pass {}", join(missing, " "));
  for (const auto& [name, is_batch] : symbols) {
    if (extents.emplace(name, 1).second)
      say(fmt::format("The batch dimension is taken as 1; --dim {}=N sets it.", name));
  }
  return extents;
}

void list_uncovered(const std::vector<onnx::Uncovered>& uncovered) {
  constexpr std::size_t most_named = 3;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const onnx::Uncovered& node : uncovered) groups[{node.op_type, node.reason}].push_back(node.name);
  for (const auto& [cause, names] : groups) {
    say(fmt::format("  {} {} ({}): {}{}", names.size(), cause.first, cause.second,
                    join(std::span(names).first(std::min(names.size(), most_named)), ", "),
                    names.size() > most_named ? ", ..." : ""));
  }
}

}  // namespace

std::vector<Case> model_cases(const std::string& path, std::span<const std::string> dimensions) {
  const onnx::Model model = onnx::read_model(path, onnx::Weights::left_out);
  onnx::Layers layers = onnx::layers_of(model, extents_for(model, dimensions));
  std::set<std::string> seen;
  std::vector<Case> cases;
  for (Case& layer : layers.cases) {
    if (seen.insert(layer.name()).second) cases.push_back(std::move(layer));
  }
  say(fmt::format(
      "{}: {} distinct cases cover {} of {} nodes, {} compute constants, and {} are not covered{}", path,
      cases.size(), model.nodes.size() - layers.constant_nodes - layers.uncovered.size(), model.nodes.size(),
      layers.constant_nodes, layers.uncovered.size(), layers.uncovered.empty() ? "." : ":"));
  list_uncovered(layers.uncovered);
  if (cases.empty()) refuse("no node of '{}' makes a case", path);
  return cases;
}

}  // namespace opcts::runner
