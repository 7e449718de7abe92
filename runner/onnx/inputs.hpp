#pragma once

#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {

/// The case's inputs. `data_at(position)` gives the tensor at one of the node's inputs.
template <class DataAt>
std::vector<Tensor> translated_inputs(const Import& imported, DataAt data_at) {
  std::vector<Tensor> inputs;
  for (const TensorInfo& info : imported.test.signature().inputs) {
    const Import::Input& source = imported.inputs.at(inputs.size());
    inputs.push_back(translated(data_at(source.position), source.translate, info));
  }
  return inputs;
}

}  // namespace opcts::onnx
