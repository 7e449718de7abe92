#include "opcts/runner/npy/inputs.hpp"

#include <algorithm>

#include "opcts/core/operands.hpp"
#include "opcts/fixtures/host_memory.hpp"
#include "opcts/runner/npy/reader.hpp"

namespace opcts::npy {
namespace {

/// In the contract's order.
std::vector<Reader> open_files(const Contract& contract, std::span<const std::string> assignments) {
  std::vector<std::string> paths(contract.inputs.size());
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals + 1 == assignment.size()) {
      refuse("--in takes NAME=FILE.npy, not '{}'; the inputs of {} are: {}", assignment, contract.name,
             join(contract.inputs, " "));
    }
    const std::string name = lower_case(assignment.substr(0, equals));
    const auto found = std::ranges::find(contract.inputs, name);
    if (found == contract.inputs.end()) refuse_unknown(contract.name + " input", name, contract.inputs);
    std::string& path = paths[found - contract.inputs.begin()];
    if (!path.empty()) refuse("the input '{}' is given twice", name);
    path = assignment.substr(equals + 1);
  }
  std::vector<Reader> files;
  while (files.empty() || files.size() < assignments.size()) {
    if (paths[files.size()].empty())
      refuse("{0} needs the input '{1}': pass --in {1}=FILE.npy", contract.name,
             contract.inputs[files.size()]);
    files.emplace_back(paths[files.size()]);
  }
  return files;
}

[[noreturn]] void refuse_conversion(const Reader& file, std::string_view why) {
  refuse("'{}' holds {}, {}: add dtype= to the operator, such as dtype=f32, to convert the data",
         file.path().string(), file.header().type.name(), why);
}

DType own_dtype(const Reader& file) {
  const std::optional<DType> dtype = file.header().type.dtype();
  if (!dtype) refuse_conversion(file, "which is no dtype of the suite");
  return *dtype;
}

/// The files' shapes, with the dtypes that the operator takes for them.
std::vector<TensorInfo> infos_of(Case probe, std::span<const Reader> files) {
  const DType first = probe.has("dtype") ? probe.dtype() : own_dtype(files[0]);
  std::vector<TensorInfo> infos;
  for (const Reader& file : files)
    infos.push_back({file.header().shape, file.header().type.dtype().value_or(first)});
  infos[0].dtype = first;
  probe.set("shape", infos[0].shape).set_text("dtype", to_string(first));
  if (probe.contract().describe_inputs) probe.contract().describe_inputs(probe, infos);
  const std::vector<TensorInfo> wanted = probe.signature().inputs;
  for (std::size_t i = 0; i < std::min(infos.size(), wanted.size()); ++i) infos[i].dtype = wanted[i].dtype;
  return infos;
}

/// An allocation that the kernel grants but cannot back would get the process killed.
void require_room(const Case& test, const Reader& first) {
  try {
    fixtures::require_host_memory(fixtures::host_bytes_for(test.signature()));
  } catch (const Unsupported& lack) {
    refuse("{} of '{}' does not fit in memory: {}", test.op(), first.path().string(), lack.what());
  }
}

}  // namespace

std::vector<Tensor> read_inputs(Case& test, std::span<const std::string> assignments) {
  std::vector<Reader> files = open_files(test.contract(), assignments);
  const bool converts = test.has("dtype");
  test.describe_inputs(infos_of(test, files));
  validate(test);
  const std::vector<TensorInfo> wanted = test.signature().inputs;
  for (std::size_t i = 0; i < files.size() && !converts; ++i) {
    if (is_float(wanted[i].dtype) && own_dtype(files[i]) != wanted[i].dtype)
      refuse_conversion(files[i], fmt::format("but '{}' must be {}", test.contract().inputs[i],
                                              to_string(wanted[i].dtype)));
  }
  require_room(test, files[0]);
  std::vector<Tensor> inputs;
  inputs.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      inputs.push_back(files[i].read(wanted[i], Rounding::allowed));
    } catch (const Refusal& refusal) {
      refuse("{}: {}", test.contract().inputs[i], refusal.what());
    }
  }
  return inputs;
}

}  // namespace opcts::npy
