#include "opcts/runner/reports/progress.hpp"

#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {

TEST_CASE("a log gets a line of progress each minute") {
  const Workspace here;
  std::FILE* log = std::fopen(here.path("log").c_str(), "w");
  REQUIRE(log != nullptr);
  {
    runner::Progress progress(1000, log);
    for (Index done = 1; done <= 250; ++done)
      progress.show({.passed = done - 1, .unexpected = 1}, done / 2.0);
  }
  std::fclose(log);
  CHECK(here.read("log") ==
        "120/1000 cases, 7:20 left, 2/s, 1 unexpected\n240/1000 cases, 6:20 left, 2/s, 1 unexpected\n");
}

}  // namespace opcts::testing
