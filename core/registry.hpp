#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/errors.hpp"
#include "opcts/core/text.hpp"

namespace opcts {

/// One entry for each operator, by name. Entries never move. Add to it only before cases start to run.
template <class Entry>
class Registry {
 public:
  void add(const std::string& name, Entry entry) {
    if (!entries_.emplace(name, std::move(entry)).second) refuse("operator '{}' is already registered", name);
  }

  const Entry* find(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : &found->second;
  }

  /// Refuses an unknown name, and suggests the nearest.
  const Entry& at(std::string_view name) const {
    if (const Entry* entry = find(name)) return *entry;
    refuse_unknown("operator", name, names());
  }

  /// In alphabetical order.
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& entry : entries_) all.push_back(entry.first);
    return all;
  }

 private:
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace opcts
