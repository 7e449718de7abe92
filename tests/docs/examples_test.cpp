// What the manual is held to:
// - A shell block with a line that begins with `opcts` is run, and must succeed. A page's blocks share one
//   folder, which begins with what readers-files makes. bin/opcts says how a command is cut down to fit CI.
// - Wherever else a command stands, in a sentence too, it must exist and have the options that it is given.
// - A case name must be legal, and a filter must parse.
// - A link within the repository must lead to its file and its heading.

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "docs/manual.hpp"
#include "opcts/core/errors.hpp"
#include "opcts/core/filter.hpp"
#include "opcts/core/operands.hpp"
#include "opcts/core/text.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

namespace fs = std::filesystem;

/// Where a reader types the examples.
class Shell : public Workspace {
 public:
  Shell() {
    environment["PATH"] = std::string(SOURCE_DIR "/tests/docs/bin:") + std::getenv("PATH");
    environment["OPCTS_PROGRAM"] = program();
  }
  Outcome type(const std::string& commands) const { return execute({"bash", "-e", "-c", commands}); }
};

std::string whole_text(const Page& page) {
  std::string text = page.prose;
  for (const Page::Block& block : page.blocks) text += block.text;
  return text;
}

/// As GitHub makes them.
std::vector<std::string> anchors_of(const Page& page) {
  std::vector<std::string> anchors;
  for (const std::string& heading : find_all("^#+ (.*)", page.prose)) {
    std::string anchor = join(find_all("([-\\w ]+)", lower_case(heading)), "");
    std::ranges::replace(anchor, ' ', '-');
    anchors.push_back(anchor);
  }
  return anchors;
}

}  // namespace

TEST_CASE("the manual's shell examples run") {
  const Workspace files;
  check_exit(files.execute({SOURCE_DIR "/tests/docs/readers-files", MINIMAL_PLUGIN, PROTOC, ONNX_PROTO_DIR}),
             0);
  int examples = 0;
  for (const Page& page : manual()) {
    // It fails on purpose, and has a test of its own.
    if (page.path == "docs/porting.md") continue;
    const Shell shell;
    fs::copy(files.path(), shell.path());
    for (const std::string& example : page.blocks_in("sh")) {
      if (find_all("^(opcts) ", example).empty()) continue;
      INFO(page.path, ":\n", example);
      check_exit(shell.type(example), 0);
      ++examples;
    }
  }
  CHECK(examples >= 10);
}

TEST_CASE("the README's failure is what the program prints") {
  const Shell shell;
  const std::string report = Page("README.md").blocks_in("text").at(0);
  shell.write("mine/channel_shuffle.kernel", R"(KERNEL {
    index_t c = at[1], size = src_shape[1] / groups;
    dst_store(dst_of(at), src(at[0], c % size * groups + c / size, at[2], at[3]));
  })");
  const Outcome outcome = shell.type(Workspace::program() + find_all("rerun: opcts(.*)", report).at(0));
  check_exit(outcome, 1);
  check_contains(outcome.out, report.substr(0, report.find("rerun: ")));
}

TEST_CASE("the manual's commands exist, and have the options that it gives them") {
  const Workspace here;
  int options = 0;
  for (const Page& page : manual()) {
    const std::string code =
        join(find_all("`([^`]+)`", page.prose), "\n") + "\n" + join(page.blocks_in("sh"), "");
    for (const std::string& command : find_all("(?:^|[ /])opcts ([a-z][^#&|;\n]*)", code)) {
      INFO(page.path, ": opcts ", command);
      const Outcome help = here.opcts({command.substr(0, command.find(' ')), "--help"});
      check_exit(help, 0);
      for (const std::string& option : find_all(" (--[-a-z]+)", command)) {
        check_contains(help.out, option + " ");
        ++options;
      }
    }
  }
  CHECK(options >= 50);
}

TEST_CASE("the manual's case names are legal, and its filters parse") {
  int names = 0;
  for (const Page& page : manual()) {
    for (const std::string& name : find_all(R"((?:^|[ `'"])([\w*]+(?::\w+=[-\w.*]+)+))", whole_text(page))) {
      INFO(page.path, ": ", name);
      if (Filter::names_one_case(name)) {
        CHECK_NOTHROW(validate(Case::parse(name)));
      } else {
        CHECK_NOTHROW(Filter{name});
      }
      ++names;
    }
  }
  CHECK(names >= 20);
}

TEST_CASE("the manual's links lead somewhere") {
  int links = 0;
  for (const Page& page : manual()) {
    // Only an address on the web has a colon.
    for (const std::string& link : find_all(R"(\]\(([^):]+)\))", page.prose)) {
      INFO(page.path, ": ", link);
      const std::vector<std::string_view> parts = split(link, '#');
      const fs::path target =
          parts[0].empty() ? fs::path(page.path) : fs::path(page.path).parent_path() / parts[0];
      CHECK(fs::exists(SOURCE_DIR / target));
      if (parts.size() > 1) CHECK(std::ranges::count(anchors_of(Page(target)), parts[1]) > 0);
      ++links;
    }
  }
  CHECK(links >= 50);
}

}  // namespace opcts::testing
