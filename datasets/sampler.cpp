#include "opcts/datasets/sampler.hpp"

namespace opcts::datasets {
namespace {

constexpr int attempts_per_row = 40;
constexpr int attempts_per_value = 48;
constexpr int attempts_per_pair = 32;
// A variant may take only a few shapes in a hundred.
constexpr int attempts_per_variant_pair = 192;
constexpr std::size_t examples_kept = 64;

}  // namespace

Sampler::Sampler(const std::string& op, const Table& table, const Catalog& catalog, Offer offer)
    : maker_(op, table, catalog),
      every_pair_(table.every_pair),
      offer_(std::move(offer)),
      random_(0, op + ":" + table.name) {
  for (const Axis& axis : maker_.axes()) {
    first_id_.push_back(ids_);
    ids_ += static_cast<int>(axis.values.size());
  }
  covered_.resize(ids_ * ids_);
  examples_.resize(ids_);
}

void Sampler::sample(const Share& share) {
  const std::vector<Axis>& axes = maker_.axes();
  if (share.limit.elements == 0 || axes[0].values.empty()) return;
  limit_ = share.limit;
  for (Index rows = 0, attempts = 0; rows < share.rows && attempts < share.rows * attempts_per_row;
       ++attempts) {
    if (try_choice(random_choice(), true) == Outcome::new_case) ++rows;
  }

  // A value that makes no case at all, such as a layer past the limit, is in no pair.
  std::vector<Pick> possible;
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    if (!every_pair_ && axis != 0 && axis != maker_.variant_axis()) continue;
    for (Pick pick{axis, 0}; pick.value < std::ssize(axes[axis].values); ++pick.value) {
      if (axis == 0 || every_pair_) cover(pick, pick, attempts_per_value);
      // Where a table only has to reach each variant, `auto` would repeat one of them.
      const bool is_auto = axis == maker_.variant_axis() && pick.value == 0;
      if (every_pair_ || axis == 0 ? covered(pick, pick) != 0 : !is_auto) possible.push_back(pick);
    }
  }
  for (const Pick first : possible) {
    for (const Pick second : possible) {
      const bool with_variant = every_pair_ && second.axis == maker_.variant_axis();
      if (first.axis < second.axis)
        cover(first, second, with_variant ? attempts_per_variant_pair : attempts_per_pair);
    }
  }
}

Choice Sampler::random_choice() {
  Choice choice;
  choice.reserve(maker_.axes().size());
  for (const Axis& axis : maker_.axes()) choice.push_back(random_.pick(axis.draws));
  return choice;
}

Choice Sampler::choice_for(Pick first, Pick second, int attempt) {
  // A row that worked for one of the two often works for both. Failing that, simpler values do.
  const std::vector<Choice>& examples = examples_[id(attempt % 2 == 0 ? second : first)];
  Choice choice =
      examples.empty() || attempt % 8 == 7 || !every_pair_ ? random_choice() : random_.pick(examples);
  for (int& value : std::span(choice).first(maker_.variant_axis())) {
    if (random_.below(attempts_per_pair) < attempt - 3 && attempt < attempts_per_pair) value = 0;
  }
  choice[first.axis] = first.value;
  choice[second.axis] = second.value;
  return choice;
}

void Sampler::cover(Pick first, Pick second, int attempts) {
  for (int attempt = 0; attempt < attempts && covered(first, second) == 0; ++attempt) {
    try_choice(choice_for(first, second, attempt), second.axis != maker_.variant_axis());
  }
}

Sampler::Outcome Sampler::try_choice(Choice choice, bool any_variant) {
  const std::optional<Case> test = maker_.make(choice, limit_, any_variant);
  if (!test) return Outcome::no_case;
  for (int axis = 0; axis < std::ssize(choice); ++axis) {
    const Pick pick{axis, choice[axis]};
    for (int other = axis; other < std::ssize(choice); ++other) covered(pick, {other, choice[other]}) = 1;
    if (examples_[id(pick)].size() < examples_kept) examples_[id(pick)].push_back(choice);
  }
  return offer_(*test) ? Outcome::new_case : Outcome::known_case;
}

}  // namespace opcts::datasets
