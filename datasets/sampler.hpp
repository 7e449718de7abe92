#pragma once

#include "opcts/datasets/case_maker.hpp"

namespace opcts::datasets {

/// Draws random rows from a table, then looks for a row for each combination that it must cover and has not.
class Sampler {
 public:
  /// Answers whether the case is a new one.
  using Offer = std::function<bool(const Case&)>;

  Sampler(const std::string& op, const Table& table, const Catalog& catalog, Offer offer);

  /// Goes on from what earlier calls drew.
  void sample(const Share& share);

 private:
  /// One value of one axis.
  struct Pick {
    int axis;
    int value;
  };

  Choice random_choice();
  /// A choice that is likely to be legal with these two values.
  Choice choice_for(Pick first, Pick second, int attempt);
  enum class Outcome : std::uint8_t { no_case, known_case, new_case };
  Outcome try_choice(Choice choice, bool any_variant);
  void cover(Pick first, Pick second, int attempts);
  int id(Pick pick) const { return first_id_[pick.axis] + pick.value; }
  std::vector<char>::reference covered(Pick first, Pick second) {
    return covered_[id(first) * ids_ + id(second)];
  }

  CaseMaker maker_;
  bool every_pair_;
  Offer offer_;
  Random random_;
  Work limit_;
  std::vector<int> first_id_;
  int ids_ = 0;
  std::vector<char> covered_;
  /// For each value, some of the choices with it that made a case.
  std::vector<std::vector<Choice>> examples_;
};

}  // namespace opcts::datasets
