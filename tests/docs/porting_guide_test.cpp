#include "docs/manual.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {

TEST_CASE("the porting guide leads from a wrong kernel to a shrunk case, and then to a pass") {
  const Page guide("docs/porting.md");
  Workspace here;
  // The guide installs under the home folder. Its build is this one.
  here.environment["HOME"] = here.path("home");
  check_exit(here.execute({CMAKE_PROGRAM, "--install", BINARY_DIR, "--prefix", here.path("home/.local")}), 0);
  const std::vector<std::string> steps = guide.blocks_in("sh");
  REQUIRE(steps.size() == 3);
  const auto follow = [&](int step) { return here.execute({"sh", "-e", "-c", steps[0] + steps[step]}); };
  here.write("shuffle.c", guide.blocks_in("c").at(0));

  const Outcome wrong = follow(1);
  check_exit(wrong, 1);
  for (const std::string& line : lines_of(guide.blocks_in("text").at(0))) check_contains(wrong.out, line);
  check_exit(follow(2), 0);
}

}  // namespace opcts::testing
