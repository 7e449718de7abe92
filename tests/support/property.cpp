#include "support/property.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "opcts/core/operands.hpp"

namespace opcts::testing {

Index draw(Index least, Index most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

void assume_legal(const Case& test) {
  try {
    validate(test);
  } catch (const Refusal& refusal) {
    RC_DISCARD(refusal.what());
  }
  RC_LOG() << test.name() << '\n';
}

void check_property(const std::function<bool()>& holds, int runs) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = runs;
  params.maxDiscardRatio = 50;
  rc::detail::TestListenerAdapter listener;
  const auto result =
      rc::detail::checkTestable([&] { return holds(); }, rc::detail::TestMetadata(), params, listener);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), message.str());
}

}  // namespace opcts::testing
