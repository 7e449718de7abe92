#pragma once

#include "opcts/core/backend.hpp"
#include "opcts/datasets/dataset.hpp"

namespace opcts::datasets {

/// The index of a value for each axis.
using Choice = std::vector<int>;

/// Turns choices from one table into cases.
class CaseMaker {
 public:
  CaseMaker(const std::string& op, const Table& table, const Catalog& catalog);

  /// The table's own, the common ones, and last the variant.
  const std::vector<Axis>& axes() const { return axes_; }
  int variant_axis() const { return static_cast<int>(axes_.size()) - 1; }

  /// Nothing if the case is illegal, past the limit, one that the API cannot run, or one that compares
  /// little. With `any_variant`, it tries the later variants too and leaves the one that it took in `choice`.
  std::optional<Case> make(Choice& choice, const Work& limit, bool any_variant) const;

 private:
  /// A key's parsed value or, if the operator has no such key, a variable's text.
  struct Setting {
    std::string name;
    std::string text;
    std::optional<Value> value;
  };

  std::optional<Case> make_legal(Choice& choice, const Work& limit, bool any_variant) const;

  const Contract& contract_;
  const Dataset& dataset_;
  const Catalog& catalog_;
  std::vector<Axis> axes_;
  /// By axis and value.
  std::vector<std::vector<std::vector<Setting>>> settings_;
};

}  // namespace opcts::datasets
