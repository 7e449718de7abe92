#include "opcts/runner/results/traits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace opcts::runner {
namespace {

constexpr std::size_t max_traits = 3;
constexpr int max_named_twos = 6;
// Some hundred traits are tried, so each must be far less likely than that to hold by luck.
constexpr double max_chance = 1e-4;

/// A list of numbers that happen to be in a dataset fits any group of its cases, and explains none.
std::size_t max_named_values(const Key& key) { return key.numbers == Key::Numbers::none ? 4 : 1; }

std::string with_article(const std::string& noun) {
  return (std::string_view("aeio").find(noun[0]) != std::string_view::npos ? "an " : "a ") + noun;
}

std::string name_of(const Key& key, int position) {
  if (key.length == 1) return key.name;
  if (key.length == 2) return key.name + (position == 0 ? " height" : " width");
  return fmt::format("{}[{}]", key.name, position);
}

}  // namespace

std::vector<Traits::Quantity> Traits::quantities_of(const Contract& contract) {
  std::vector<Quantity> all{{"element size", [](const Case& test) { return element_size(test.dtype()); }}};
  for (int axis = 0; axis < 4; ++axis) {
    constexpr std::array names{"batch", "channel count", "height", "width"};
    all.push_back({names.at(axis), [axis](const Case& test) {
                     const Dims shape = to_nchw(test.shape(), test.layout());
                     return shape.rank() == 4 ? std::optional(shape[axis]) : std::nullopt;
                   }});
  }
  all.push_back({"last axis", [](const Case& test) {
                   const Dims shape = test.shape();
                   return shape.rank() > 0 ? std::optional(shape[shape.rank() - 1]) : std::nullopt;
                 }});
  all.push_back({"rank", [](const Case& test) { return test.shape().rank(); }});
  all.push_back({"element count", [](const Case& test) { return test.shape().product(); }});
  for (const Key& key : contract.keys) {
    if (key.role != KeyRole::problem || key.numbers != Key::Numbers::integers || key.name == "zero") continue;
    for (int position = 0; position < key.length; ++position) {
      all.push_back({name_of(key, position), [&key, position](const Case& test) {
                       const auto* numbers = std::get_if<Integers>(&test.value(key.name));
                       return numbers != nullptr ? std::optional((*numbers)[position]) : std::nullopt;
                     }});
    }
  }
  return all;
}

void Traits::add(const Case& test) {
  if (count_ == 0) {
    for (const Key& key : test.contract().keys) {
      if (key.name != "shape") settings_.push_back({&key});
    }
    quantities_ = quantities_of(test.contract());
  }
  for (Setting& setting : settings_) {
    const Key& key = *setting.key;
    if (setting.values.size() <= max_named_values(key)) setting.values.insert(test.text(key.name));
    setting.is_ever_default |= test.is_default(key.name);
  }
  std::erase_if(quantities_, [&](const Quantity& quantity) { return !quantity.of(test); });
  for (Quantity& quantity : quantities_) {
    const Index value = quantity.of(test).value_or(0);
    const int twos = std::countr_zero(static_cast<std::uint64_t>(value));
    quantity.min = count_ == 0 ? value : std::min(quantity.min, value);
    quantity.max = count_ == 0 ? value : std::max(quantity.max, value);
    quantity.min_twos = count_ == 0 ? twos : std::min(quantity.min_twos, twos);
    quantity.max_twos = std::max(quantity.max_twos, twos);
  }
  ++count_;
}

void Traits::add_traits(const Setting& setting, std::vector<Trait>& traits) {
  const std::string& key = setting.key->name;
  const std::set<std::string>& values = setting.values;
  if (values.size() <= max_named_values(*setting.key)) {
    traits.push_back({key + "=" + join(std::vector(values.begin(), values.end()), "|"),
                      [&](const Case& test) { return values.contains(test.text(key)); }});
  } else if (!setting.is_ever_default) {
    traits.push_back({key + " set", [&](const Case& test) { return !test.is_default(key); }});
  }
}

void Traits::add_traits(const Quantity& quantity, std::vector<Trait>& traits) {
  const std::string noun = with_article(quantity.name);
  const auto add = [&](std::string text, const std::function<bool(Index)>& holds) {
    traits.push_back({std::move(text), [&quantity, holds](const Case& test) {
                        const std::optional<Index> value = quantity.of(test);
                        return value && holds(*value);
                      }});
  };
  if (quantity.min == quantity.max) {
    return add(fmt::format("{} of {}", noun, quantity.min),
               [&](Index value) { return value == quantity.min; });
  }
  if (quantity.max_twos < max_named_twos) {
    const Index step = Index{2} << quantity.max_twos;
    add(step == 2 ? "an odd " + quantity.name : fmt::format("{} that is no multiple of {}", noun, step),
        [step](Index value) { return value % step != 0; });
  }
  if (quantity.min_twos > 0) {
    const Index step = Index{1} << std::min(quantity.min_twos, max_named_twos);
    add(step == 2 ? "an even " + quantity.name : fmt::format("{} that is a multiple of {}", noun, step),
        [step](Index value) { return value % step == 0; });
  }
  add(fmt::format("{} of {} or more", noun, quantity.min),
      [&](Index value) { return value >= quantity.min; });
  add(fmt::format("{} of {} or less", noun, quantity.max),
      [&](Index value) { return value <= quantity.max; });
}

std::string Traits::contrast_with(std::span<const Case> others) const {
  std::vector<Trait> traits;
  for (const Setting& setting : settings_) add_traits(setting, traits);
  for (const Quantity& quantity : quantities_) add_traits(quantity, traits);
  // For each other case that the traits named so far do not rule out, which traits it has.
  std::vector<std::vector<bool>> alike;
  for (const Case& other : others) {
    std::vector<bool>& has = alike.emplace_back();
    for (const Trait& trait : traits) has.push_back(trait.holds(other));
  }
  std::vector<std::size_t> chosen;
  while (chosen.size() < max_traits && !alike.empty()) {
    std::vector<Index> sharing(traits.size());
    for (const std::vector<bool>& has : alike)
      std::ranges::transform(sharing, has, sharing.begin(), std::plus<>());
    const auto rarest = std::ranges::min_element(sharing);
    const auto share_with = [&](Index more) {
      return static_cast<double>(*rarest + more) / static_cast<double>(std::ssize(alike) + more);
    };
    // It must rule out a good part of the others, and these cases must not have it just because most do.
    if (share_with(0) > 0.8 || std::pow(share_with(count_), count_) > max_chance) break;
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
