#include "fuzzing.hpp"
#include "opcts/core/filter.hpp"
#include "opcts/core/operands.hpp"

using namespace opcts;

void fuzz(std::string_view input) {
  if (!Filter::names_one_case(input)) {
    Filter(input).matches(Case::parse("max_pool:shape=1x2x3x4:kernel=2"));
    return;
  }
  const Case test = Case::parse(input);
  const std::string name = test.name();
  try {
    if (name.size() <= max_name_length && Case::parse(name).name() != name) std::abort();
  } catch (const Refusal&) {
    std::abort();
  }
  validate(test);
}
