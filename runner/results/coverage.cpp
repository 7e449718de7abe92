#include "opcts/runner/results/coverage.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "opcts/core/operands.hpp"
#include "opcts/runner/digest.hpp"

namespace opcts::runner {
namespace {

/// As filters, the widest first.
std::vector<std::string> kinds_of(std::string_view name) {
  const NameFields fields = NameFields::parse(name);
  std::vector<std::string> kinds{fields.op};
  for (const auto& [key, value] : fields.values) {
    if (key == "dtype" || key == "layout") kinds.push_back(fmt::format("{}:{}={}", fields.op, key, value));
  }
  return kinds;
}

/// Empty for a word.
std::vector<double> numbers_in(std::string_view value) {
  std::vector<double> numbers;
  for (const std::string_view part : split(value, 'x')) {
    const char* end = part.data() + part.size();
    const auto [stop, error] = std::from_chars(part.data(), end, numbers.emplace_back());
    if (error != std::errc() || stop != end || !std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

/// `extremity` is lower for a case that shows the trait better.
using Offer = std::function<void(const std::string& trait, double extremity)>;

void offer_number(const std::string& label, double number, const Offer& offer) {
  offer(label + " least", number);
  offer(label + " greatest", -number);
  offer(label + (std::fmod(number, 2) == 0 ? " even" : " odd"), 0);
}

void offer_value(const std::string& key, const std::string& value, const Offer& offer) {
  const std::vector<double> numbers = numbers_in(value);
  if (numbers.empty()) return offer(key + "=" + value, 0);
  const bool is_shape = key == "shape";
  double product = 1;
  for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
    offer_number(is_shape ? key + std::to_string(axis) : key, numbers[axis], offer);
    product *= numbers[axis];
  }
  if (is_shape) offer("elements", -product);
  const bool is_uniform = std::ranges::count(numbers, numbers[0]) == std::ssize(numbers);
  offer(fmt::format("{} {} {}", key, numbers.size(), is_uniform), 0);
}

}  // namespace

std::optional<std::string> objection_to(const Catalog& catalog, const std::string& name) try {
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  return catalog.objection(test, signature, operands_of(test, signature));
} catch (const Refusal& refusal) {
  return refusal.what();
}

void CaseKinds::add(std::string_view name) {
  for (std::string& kind : kinds_of(name)) kinds_.insert(std::move(kind));
}

std::optional<std::string> CaseKinds::lack_of(std::string_view name) const {
  for (const std::string& kind : kinds_of(name)) {
    if (!kinds_.contains(kind)) return fmt::format("no case of {} ran", kind);
  }
  return std::nullopt;
}

void CoverageSample::add(const std::string& name, bool is_kept) {
  const NameFields fields = NameFields::parse(name);
  const std::uint64_t op = digest_of(fields.op);
  const std::uint64_t order = is_kept ? 0 : digest_of(name) | 1;
  const Offer offer = [&](const std::string& trait, double extremity) {
    const std::pair rank(extremity, order);
    const auto [holder, is_new] = holders_.try_emplace(op + digest_of(trait));
    if (is_new || rank < holder->second.rank) holder->second = {rank, name};
  };
  const auto dtype = std::ranges::find(fields.values, "dtype", [](const auto& field) { return field.first; });
  const std::string with_dtype = dtype == fields.values.end() ? "" : " with " + dtype->second;
  for (const auto& [key, value] : fields.values) {
    offer_value(key, value, offer);
    offer(fmt::format("{}={}{}", key, key == "layout" || key == "variant" ? value : "*", with_dtype), 0);
  }
}

std::set<std::string> CoverageSample::names() const {
  std::set<std::string> names;
  for (const auto& [trait, holder] : holders_) {
    if (holder.rank.second != 0) names.insert(holder.name);
  }
  return names;
}

}  // namespace opcts::runner
