#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/contract.hpp"

namespace opcts {

/// The longest case name, in bytes.
constexpr std::size_t max_name_length = 1 << 16;
/// The most multiply-adds or comparisons in one case.
constexpr double max_operations = 0x1p40;

/// An operator and a value for each of its keys. Its name is the whole case.
class Case {
 public:
  /// Every key at its default.
  explicit Case(const Contract& contract) : contract_(&contract), values_(contract.keys.size()) {}

  /// Reads `operator:key=value:...`, in any order and letter case. Checks each value, but not the rules.
  static Case parse(std::string_view name);

  const Contract& contract() const { return *contract_; }
  const std::string& op() const { return contract_->name; }

  /// The canonical form: shape, dtype, layout, then every key that is not at its default.
  std::string name() const;
  /// The name without fixture and driver keys. Cases that share it compute the same thing.
  std::string problem_name() const;

  Case& set(std::string_view key, Value value);
  Case& set(std::string_view key, Index value) { return set(key, Integers{value}); }
  Case& set(std::string_view key, const Dims& value);
  /// Sets a key from its text in a name.
  Case& set_text(std::string_view key, std::string_view text);

  /// Whether the key was set, even to its default.
  bool has(std::string_view key) const { return values_[contract_->key_index(key)].has_value(); }
  bool is_default(std::string_view key) const { return is_default(contract_->key_index(key)); }
  /// Refuses a required key that was not set.
  const Value& value(std::string_view key) const;
  std::string text(std::string_view key) const;

  const Integers& integers(std::string_view key) const { return std::get<Integers>(value(key)); }
  const Reals& reals(std::string_view key) const { return std::get<Reals>(value(key)); }
  const std::string& word(std::string_view key) const { return std::get<std::string>(value(key)); }
  Index integer(std::string_view key) const { return integers(key)[0]; }
  bool flag(std::string_view key) const { return integer(key) != 0; }
  Size2 size2(std::string_view key) const;
  Border border(std::string_view key) const;

  Dims shape() const;
  DType dtype() const { return parse_dtype(word("dtype")); }
  Layout layout() const { return word("layout") == "nhwc" ? Layout::nhwc : Layout::nchw; }
  /// Empty for a plain dtype, for which it refuses the two keys.
  Quantization quantization(std::string_view scale_key, std::string_view zero_key) const;
  /// The first input.
  TensorInfo input() const;

  /// Checks the operator's rules and the size limits. Needs no device.
  Signature signature() const;

  /// Sets the keys that describe `inputs`, which hold shapes and dtypes only, and refuses tensors that
  /// contradict the keys already set or each other. A quantized `dtype` takes tensors of its storage type.
  void describe_inputs(std::span<const TensorInfo> inputs);

  bool operator==(const Case& other) const { return name() == other.name(); }

 private:
  bool is_default(int index) const {
    return !values_[index] || values_[index] == contract_->keys[index].fallback;
  }
  std::string name_up_to(KeyRole last_role) const;

  const Contract* contract_;
  std::vector<std::optional<Value>> values_;
};

/// The signature of an operator with one input and one output, whose `params.output(input)` checks the rules.
template <class Params>
Signature unary_signature(const Case& test, const Params& params) {
  const TensorInfo input = test.input();
  return {{input}, {params.output(input)}};
}

/// The fields of a case name or a filter: lower case, trimmed, and with no key twice.
struct NameFields {
  std::string op;
  std::vector<std::pair<std::string, std::string>> values;

  static NameFields parse(std::string_view name);
};

}  // namespace opcts
