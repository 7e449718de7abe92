#include <fstream>
#include <sstream>

#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

/// The bodies of the guide's fenced blocks in one language.
std::vector<std::string> guide_blocks(const std::string& language) {
  std::ifstream guide(SOURCE_DIR "/docs/porting.md");
  std::vector<std::string> blocks;
  bool is_inside = false;
  for (std::string line; std::getline(guide, line);) {
    if (line.starts_with("```")) {
      is_inside = line == "```" + language;
      if (is_inside) blocks.emplace_back();
    } else if (is_inside) {
      blocks.back() += line + "\n";
    }
  }
  return blocks;
}

}  // namespace

TEST_CASE("the porting guide leads from a wrong kernel to a shrunk case, and then to a pass") {
  Workspace here;
  // The guide installs under the home folder. Its build is this one.
  here.environment["HOME"] = here.path("home");
  check_exit(here.execute({CMAKE_PROGRAM, "--install", BINARY_DIR, "--prefix", here.path("home/.local")}), 0);
  const std::vector<std::string> steps = guide_blocks("sh");
  REQUIRE(steps.size() == 3);
  const auto follow = [&](int step) { return here.execute({"sh", "-e", "-c", steps[0] + steps[step]}); };
  here.write("shuffle.c", guide_blocks("c").at(0));

  const Outcome wrong = follow(1);
  check_exit(wrong, 1);
  for (const std::string& line : lines_of(guide_blocks("text").at(0))) check_contains(wrong.out, line);
  check_exit(follow(2), 0);
}

}  // namespace opcts::testing
