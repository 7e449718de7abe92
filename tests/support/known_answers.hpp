#pragma once

#include <string_view>
#include <vector>

#include "opcts/core/tensor.hpp"

namespace opcts::testing {

using Values = std::vector<double>;

/// first, first + 1, and so on.
Values counting(Index count, double first = 0);

/// Fails the test unless the reference gives the case these outputs for these inputs. NaN equals NaN.
void check_answer(std::string_view name, const std::vector<Values>& inputs,
                  const std::vector<Values>& outputs);

/// Likewise for answers from a table, which an element may miss by a millionth of their size.
void check_near(std::string_view name, const std::vector<Values>& inputs, const std::vector<Values>& outputs);

/// Fails the test unless validation refuses the case with a message that holds `cause`.
void check_illegal(std::string_view name, std::string_view cause);

}  // namespace opcts::testing
