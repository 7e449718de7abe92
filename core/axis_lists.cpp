#include "opcts/core/axis_lists.hpp"

namespace opcts {

Key one_axis_key(std::string help, std::string_view fallback) {
  Key key =
      integer_key("axis", 1, -max_rank, fallback, std::move(help) + "; a negative one counts from the end");
  key.max = max_rank - 1;
  return key;
}

int axis_within(Index axis, int rank) {
  require(axis >= -rank && axis < rank, rules::axis_exists, "it is {} at rank {}", axis, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Key shape_key(std::string name, Index least_extent, std::string help) {
  return {std::move(name), std::move(help), Key::Numbers::integers, 0, least_extent,
          max_elements,    {"scalar"}};
}

Integers numbers_in(const Case& test, std::string_view key) {
  const auto* numbers = std::get_if<Integers>(&test.value(key));
  return numbers != nullptr ? *numbers : Integers{};
}

Integers expanded_list(const Case& test, std::string_view key, int count) {
  Integers numbers = test.integers(key);
  if (numbers.size() == 1) numbers.resize(count, Index{numbers[0]});
  require(std::ssize(numbers) == count, rules::list_fits_rank, "{} has {} numbers, not {}", key,
          numbers.size(), count);
  return numbers;
}

}  // namespace opcts
