#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "opcts/core/box.hpp"

namespace opcts {

inline std::ostream& operator<<(std::ostream& out, const Dims& dims) { return out << to_string(dims); }
inline std::ostream& operator<<(std::ostream& out, const Box& box) { return out << to_string(box); }

namespace testing {

/// Fails the test unless `text` holds `part`.
void check_contains(std::string_view text, std::string_view part);

/// Fails the test unless `action` throws a Refusal whose message holds `cause`.
void check_refused(const std::function<void()>& action, std::string_view cause);

}  // namespace testing
}  // namespace opcts
