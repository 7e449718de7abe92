#pragma once

#include <optional>
#include <span>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/core/placement.hpp"

namespace opcts {

/// A tensor as a caller hands it to validate or configure. Whatever is left empty gets filled in.
struct Operand {
  /// If given, it must be what the case calls for.
  std::optional<TensorInfo> info;
  /// If given, the memory padding is fixed. If not, the tensor gets the padding that the variant asks for.
  std::optional<Placement> placement;
  /// For an input; whole if not given.
  std::optional<Box> valid;
};

/// In the contract's order. Missing trailing operands count as empty.
struct Operands {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
};

/// A tensor with nothing left open.
struct TensorSpec {
  TensorInfo info;
  Placement placement;
  Box valid;
  /// The part of the memory padding that the variant asked for. It may read it, and in an output overwrite
  /// it.
  Border claimed_padding;
};

struct TensorSpecs {
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
};

/// The operands that the case's `padding`, `view` and `valid` keys describe.
Operands operands_of(const Case& test, const Signature& signature);

/// The first input's valid region, by the `valid` key.
Box valid_input_of(const Case& test);

/// The pieces that each axis of a window of this rank is run in, by the `split` key.
Dims split_of(const Case& test, int rank);

/// The valid part of the window by the operator's rule. `input_valid` is the first input's.
Box valid_output_of(const Case& test, const Signature& signature, const Box& input_valid);

/// Checks the operands against the signature and fills in what is open: dense placements, and the outputs'
/// valid region.
TensorSpecs resolve(const Case& test, const Signature& signature, const Operands& operands);

/// Gives `spec` the memory padding that a variant asks for. False if `given` has fixed it too small.
bool claim_padding(TensorSpec& spec, const Operand& given, const Border& wanted);

/// Refuses an illegal case: the operator's rules, the size limits and the fixture's keys. Needs no device.
void validate(const Case& test);

}  // namespace opcts
