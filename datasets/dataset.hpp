#pragma once

#include <functional>

#include "opcts/core/registry.hpp"
#include "opcts/core/tensor.hpp"
#include "opcts/datasets/random.hpp"
#include "opcts/datasets/table.hpp"

namespace opcts::datasets {

/// What one round's inputs are made from.
struct FillRequest {
  const Case& test;
  const Signature& signature;
  const std::string& fill;
  Random& random;
};

/// An operator's cases and data.
struct Dataset {
  std::vector<Table> tables;
  /// Sets `shape`, and whatever else follows from the row's variables. A refusal leaves the row out.
  std::function<void(Case&, const Row&)> finish;
  /// By default each input gets bit patterns of the fill's kind.
  std::function<std::vector<Tensor>(const FillRequest&)> inputs;
};

Registry<Dataset>& datasets();

}  // namespace opcts::datasets
