#include "opcts/runner/results/traits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace opcts::runner {
namespace {

constexpr std::size_t max_values = 4;
constexpr std::size_t max_traits = 3;
constexpr int max_alignment_log2 = 6;
// About a hundred traits are tried, so each must be far less likely than that to hold by luck.
constexpr double max_chance = 1e-3;

/// The first input's extents, by name.
std::map<std::string, Index> extents_of(const Case& test) {
  const Dims shape = to_nchw(test.shape(), test.layout());
  std::map<std::string, Index> extents{{"element count", shape.product()}};
  if (shape.rank() == 4) {
    extents.insert(
        {{"batch", shape[0]}, {"channel count", shape[1]}, {"height", shape[2]}, {"width", shape[3]}});
    return extents;
  }
  for (int axis = 0; axis + 1 < shape.rank(); ++axis) extents[fmt::format("axis {}", axis)] = shape[axis];
  if (shape.rank() > 0) extents["last axis"] = shape[shape.rank() - 1];
  return extents;
}

std::string with_article(const std::string& noun) {
  return (noun[0] == 'e' || noun[0] == 'a' ? "an " : "a ") + noun;
}

}  // namespace

struct Traits::Trait {
  std::string text;
  std::function<bool(const Case&, const std::map<std::string, Index>& extents)> holds;
};

void Traits::add(const Case& test) {
  for (const Key& key : test.contract().keys) {
    if (key.name == "shape") continue;
    std::set<std::string>& seen = values_[key.name];
    if (seen.size() <= max_values) seen.insert(test.text(key.name));
    if (test.is_default(key.name)) defaulted_.insert(key.name);
  }
  const std::map<std::string, Index> extents = extents_of(test);
  // With mixed ranks, only the axes that every case has can be in common.
  std::erase_if(extents_, [&](const auto& entry) { return !extents.contains(entry.first); });
  for (const auto& [name, extent] : extents) {
    if (count_ > 0 && !extents_.contains(name)) continue;
    Range& range = extents_.try_emplace(name, Range{extent, extent}).first->second;
    range.min = std::min(range.min, extent);
    range.max = std::max(range.max, extent);
    for (int power = 1; power <= max_alignment_log2; ++power) {
      (extent % (Index{1} << power) == 0 ? range.multiples : range.non_multiples) |= 1U << power;
    }
  }
  ++count_;
}

std::vector<Traits::Trait> Traits::candidates() const {
  std::vector<Trait> traits;
  for (const auto& entry : values_) {
    const auto& [key, values] = entry;
    if (values.size() <= max_values) {
      traits.push_back(
          {key + "=" + join(std::vector(values.begin(), values.end()), "|"),
           [&entry](const Case& test, auto&) { return entry.second.contains(test.text(entry.first)); }});
    } else if (!defaulted_.contains(key)) {
      traits.push_back(
          {key + " set", [&entry](const Case& test, auto&) { return !test.is_default(entry.first); }});
    }
  }
  for (const auto& entry : extents_) {
    const std::string& name = entry.first;
    const Range range = entry.second;
    const auto add = [&](std::string text, std::function<bool(Index)> holds) {
      traits.push_back({std::move(text), [&name, holds = std::move(holds)](const Case&, const auto& extents) {
                          return extents.contains(name) && holds(extents.at(name));
                        }});
    };
    for (int power = 1; power <= max_alignment_log2; ++power) {
      const Index step = Index{1} << power;
      if ((range.multiples >> power & 1U) == 0) {
        add(power == 1 ? "an odd " + name
                       : fmt::format("{} that is no multiple of {}", with_article(name), step),
            [step](Index extent) { return extent % step != 0; });
      }
      if ((range.non_multiples >> power & 1U) == 0) {
        add(power == 1 ? "an even " + name
                       : fmt::format("{} that is a multiple of {}", with_article(name), step),
            [step](Index extent) { return extent % step == 0; });
      }
    }
    add(fmt::format("{} of {} or more", with_article(name), range.min),
        [range](Index extent) { return extent >= range.min; });
    add(fmt::format("{} of {} or less", with_article(name), range.max),
        [range](Index extent) { return extent <= range.max; });
  }
  return traits;
}

std::string Traits::contrast_with(std::span<const Case> others) const {
  const std::vector<Trait> traits = candidates();
  // For each other case that the traits named so far do not rule out, which traits it has.
  std::vector<std::vector<bool>> alike;
  for (const Case& other : others) {
    const std::map<std::string, Index> extents = extents_of(other);
    std::vector<bool>& has = alike.emplace_back();
    for (const Trait& trait : traits) has.push_back(trait.holds(other, extents));
  }
  std::vector<std::size_t> chosen;
  while (chosen.size() < max_traits && !alike.empty()) {
    std::vector<Index> sharing(traits.size());
    for (const std::vector<bool>& has : alike)
      std::ranges::transform(sharing, has, sharing.begin(), std::plus<>());
    const auto rarest = std::ranges::min_element(sharing);
    const double share =
        static_cast<double>(*rarest + count_) / static_cast<double>(std::ssize(alike) + count_);
    if (share > 0.9 || std::pow(share, count_) > max_chance) break;
    chosen.push_back(rarest - sharing.begin());
    std::erase_if(alike, [&](const std::vector<bool>& has) { return !has[chosen.back()]; });
  }
  std::ranges::sort(chosen);
  std::string text;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    text += (i == 0 ? "" : i == 1 ? " with " : " and ") + traits[chosen[i]].text;
  }
  return text;
}

}  // namespace opcts::runner
