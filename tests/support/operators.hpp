#pragma once

#include <doctest/doctest.h>

#include "opcts/datasets/levels.hpp"

namespace opcts::testing {

inline std::vector<Case> cases_of(const std::string& op, datasets::Level level, const Catalog& catalog) {
  std::vector<Case> cases;
  datasets::for_each_case(op, level, catalog, [&](const Case& test) { cases.push_back(test); });
  return cases;
}

/// Calls `check(name)` for every operator, and names it in any failure.
template <class Check>
void for_each_operator(Check check) {
  for (const std::string& op : contracts().names()) {
    INFO(op);
    check(op);
  }
}

}  // namespace opcts::testing
