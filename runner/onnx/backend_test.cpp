#include "opcts/runner/onnx/backend_test.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "opcts/core/number.hpp"
#include "opcts/fixtures/fixture.hpp"
#include "opcts/runner/onnx/importer.hpp"
#include "opcts/runner/onnx/inputs.hpp"
#include "opcts/runner/onnx/model.hpp"
#include "opcts/runner/vectors/stored_output.hpp"

namespace opcts::onnx {
namespace {

namespace fs = std::filesystem;
using fixtures::Status;
using fixtures::Verdict;

constexpr std::string_view model_file = "model.onnx";

std::set<fs::path> folders_under(const fs::path& path) {
  if (!fs::exists(path)) refuse("there is no folder '{}'", path.string());
  if (!fs::is_directory(path)) {
    if (path.filename() != model_file) refuse("'{}' is not a folder of ONNX backend tests", path.string());
    return {fs::canonical(fs::absolute(path).parent_path())};
  }
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    // A link to a test is followed, and no other: links may form a cycle.
    if (entry.is_directory() && fs::exists(entry.path() / model_file)) folders.insert(fs::canonical(entry));
  }
  if (fs::exists(path / model_file)) folders.insert(fs::canonical(path));
  if (folders.empty()) refuse("no folder under '{}' holds a {}", path.string(), model_file);
  return folders;
}

std::set<fs::path> data_sets_of(const fs::path& folder) {
  std::set<fs::path> sets;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with("test_data_set_")) sets.insert(entry.path());
  }
  if (sets.empty()) refuse("'{}' holds no test_data_set_0", folder.string());
  return sets;
}

Node only_node(const Model& model) {
  if (model.nodes.size() != 1) skip("not a single node", "the graph has {}", model.nodes.size());
  importer_for(model.nodes[0]);
  for (const Model::Input& input : model.inputs) {
    if (!input.is_tensor) skip(reasons::bad_input, "'{}' is not a tensor", input.name);
  }
  return model.nodes[0];
}

const Tensor& data_of(const Edge& edge) {
  if (!edge.unsupported.empty()) throw Unsupported(edge.unsupported);
  if (!edge.data) skip(reasons::bad_input, "its data lies in an external file");
  return *edge.data;
}

// Older test files store as u16 what the graph declares as bf16.
Edge read_stored(const Model& model, const std::string& name, const fs::path& file) {
  Edge edge = read_tensor(file);
  if (!edge.data || edge.info.dtype != DType::u16 || model.declared.at(name).edge.info.dtype != DType::bf16)
    return edge;
  edge.info.dtype = DType::bf16;
  const auto relabelled = std::make_shared<Tensor>(edge.info);
  std::ranges::copy(edge.data->bytes(), relabelled->bytes().begin());
  return {edge.info, relabelled};
}

// Whether the output was typed in by hand, to four decimal places, from the reference's values.
bool is_typed_from(const Tensor& stored, const Tensor& reference) {
  constexpr double places = 1e4;
  return stored.dtype() == DType::f32 &&
         std::ranges::equal(stored.values(), reference.values(), [](double typed, double exact) {
           return round_to(DType::f32, std::rint(typed * places) / places) == typed &&
                  std::abs(typed - exact) < 1 / places;
         });
}

/// A stored output is itself a rounded computation, so it gets the tolerance that a device gets.
void compare_stored(const Tensor& stored, const Import& imported, std::size_t output,
                    const fixtures::Vectors& vectors, Verdict& verdict) {
  const std::string& name = imported.test.contract().outputs[output];
  const Import::Output& wanted = imported.outputs[output];
  const Expected& expected = vectors.expected[output];
  if (stored.shape() != wanted.shape || stored.dtype() != wanted.dtype) {
    verdict.failures.push_back(
        {validation::Check::shape, name,
         fmt::format("the reference gives {}, and the stored output is {}",
                     to_string(TensorInfo{wanted.shape, wanted.dtype}), to_string(stored.info()))});
    return;
  }
  const Tensor ours = translated(stored, wanted.translate, expected.value.info());
  validation::Tolerance tolerance = vectors.tolerances[output];
  for (double& bound : tolerance.bounds) bound += wanted.further_error;
  if (runner::judge_stored(name, ours, expected, tolerance, verdict)) return;
  if (!imported.dispute.empty()) skip(reasons::ambiguous, "{}", imported.dispute);
  if (expected.kind != Expected::Kind::moved && is_typed_from(ours, expected.value))
    skip("the stored output is too coarse to judge", "it has four decimal places");
  validation::Failure& failure = verdict.failures.back();
  failure.detail = "the reference (got) differs from the stored output (wanted)";
  for (validation::Mismatch& sample : failure.samples) std::swap(sample.got, sample.wanted);
}

void require_covered(const Catalog& covered, const Case& test) {
  const Signature signature = test.signature();
  if (const auto objection = covered.objection(test, signature, operands_of(test, signature)))
    skip("not covered by the plug-in", "{}", *objection);
}

Verdict run_data_set(const Model& model, Node node, const fs::path& set, Backend* backend,
                     const Catalog* covered, std::optional<Case>& test) {
  std::map<std::string, Edge> edges = model.constants;
  for (std::size_t i = 0; i < model.inputs.size(); ++i)
    edges[model.inputs[i].name] =
        read_stored(model, model.inputs[i].name, set / fmt::format("input_{}.pb", i));
  node.bind(edges);
  const Import imported = import_node(node);
  test = imported.test;
  if (covered != nullptr) require_covered(*covered, imported.test);

  const std::vector<Tensor> inputs = translated_inputs(
      imported, [&](int position) { return data_of(edges.at(node.input_names.at(position))); });
  const fixtures::Vectors vectors = fixtures::make_vectors(imported.test, inputs, imported.stored_accuracy);

  Verdict verdict;
  if (model.outputs.empty()) refuse("the model in '{}' has no output", set.parent_path().string());
  // A failure ends the loop, or a skip for a later output would hide it.
  for (std::size_t i = 0; i < model.outputs.size() && verdict.failures.empty(); ++i) {
    const std::size_t output =
        std::ranges::find(node.output_names, model.outputs[i]) - node.output_names.begin();
    if (output >= std::min(node.output_names.size(), imported.outputs.size()))
      skip("unsupported output", "'{}' does not come from the node", model.outputs[i]);
    const Edge stored = read_stored(model, model.outputs[i], set / fmt::format("output_{}.pb", i));
    compare_stored(data_of(stored), imported, output, vectors, verdict);
  }
  if (!verdict.failures.empty()) verdict.status = Status::fail;
  if (backend == nullptr || verdict.status != Status::pass) return verdict;

  std::vector<Tensor> outputs;
  const auto for_device = [&](const Accuracy& accuracy) {
    return accuracy == imported.stored_accuracy ? vectors
                                                : fixtures::make_vectors(imported.test, inputs, accuracy);
  };
  return fixtures::judge(*backend, imported.test, for_device, outputs);
}

}  // namespace

std::vector<BackendTest> find_backend_tests(std::span<const std::string> paths) {
  std::set<fs::path> folders;
  for (const std::string& path : paths) folders.merge(folders_under(path));
  std::map<fs::path, int> uses;
  for (const fs::path& folder : folders) ++uses[folder.filename()];
  std::vector<BackendTest> tests;
  tests.reserve(folders.size());
  for (const fs::path& folder : folders)
    tests.push_back({uses[folder.filename()] == 1 ? folder.filename() : folder, folder});
  return tests;
}

BackendTestResult run_backend_test(const fs::path& folder, Backend* backend, const Catalog* covered) {
  BackendTestResult result;
  try {
    const Model model = read_model(folder / model_file);
    const Node node = only_node(model);
    for (const fs::path& set : data_sets_of(folder)) {
      const Verdict before = result.verdict;
      result.verdict = run_data_set(model, node, set, backend, covered, result.test);
      result.verdict.compared += before.compared;
      result.verdict.tolerance_used = std::max(result.verdict.tolerance_used, before.tolerance_used);
      if (result.verdict.status != Status::pass) break;
    }
  } catch (const Unsupported& unsupported) {
    result.verdict = {.status = Status::skip, .reason = unsupported.what()};
  }
  return result;
}

}  // namespace opcts::onnx
