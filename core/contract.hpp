#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "opcts/core/key.hpp"
#include "opcts/core/registry.hpp"
#include "opcts/core/tensor_info.hpp"

namespace opcts {

class Case;

/// The tensors of a legal case, in the order of the contract's names. Absent optional inputs are left off.
struct Signature {
  std::vector<TensorInfo> inputs;
  std::vector<TensorInfo> outputs;
  /// Multiply-adds or comparisons; 0 for an operator that only moves data.
  double operations = 0;
  /// Where each output begins in the window, if they lie one after another in it. Empty if the window is the
  /// first output's coordinates.
  std::vector<Dims> origins;

  /// The shape that the operator executes over.
  Dims window() const;
  /// What an output holds of a box of the window, in the output's own coordinates.
  Box output_part(std::size_t output, const Box& part) const;
};

/// All that is true of an operator on every implementation.
struct Contract {
  std::string name;
  std::string summary;
  std::vector<std::string> inputs{"input"};
  std::vector<std::string> outputs{"output"};
  std::vector<DType> dtypes = all_dtypes();
  /// The operator's parameters. add_contract() puts the keys that every operator has around them.
  std::vector<Key> keys;
  /// What makes a case legal. A refusal starts with the rule that was broken.
  std::vector<std::string_view> rules;
  /// The data that `fill=all` runs in turn.
  std::vector<std::string> fills{"distinct", "special"};
  /// Further values of `fill`.
  std::vector<std::string> extra_fills;
  /// Whether all inputs have one shape and one valid region. If not, those after the first are wholly valid.
  bool shares_valid_region = false;

  /// Checks the rules.
  std::function<Signature(const Case&)> signature;
  /// The valid part of the window, given a valid region of the first input that is neither whole nor empty.
  std::function<Box(const Case&, const Signature&, const Box& input_valid)> valid_region;
  /// Optional: sets the keys that describe the inputs after the first, from actual tensors.
  std::function<void(Case&, std::span<const TensorInfo> inputs)> describe_inputs;

  /// -1 for an unknown key.
  int find_key(std::string_view key) const;
  /// Refuses an unknown key, and suggests the nearest.
  int key_index(std::string_view key) const;
};

Registry<Contract>& contracts();

/// Adds the common keys to `contract` and registers it.
void add_contract(Registry<Contract>& registry, Contract contract);

/// Refuses a dtype outside `allowed`.
void require_dtype(DType dtype, const std::vector<DType>& allowed);

}  // namespace opcts
