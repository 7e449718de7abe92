#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {

TEST_CASE("help lists the commands, and a wrong command line exits with 2") {
  const Workspace here;
  const Outcome help = here.opcts({"--help"});
  check_exit(help, 0);
  check_contains(help.out, "Lists the operators");
  check_contains(here.opcts({"--version"}).out, "opcts 0.");
  check_could_not_run(here.opcts({}), "name a command");
  check_could_not_run(here.opcts({"opz"}), "the nearest is 'ops'");
  check_could_not_run(here.opcts({"ops", "--frobnicate"}), "--frobnicate");
}

TEST_CASE("ops lists the operators, and describes one") {
  const Workspace here;
  check_contains(here.opcts({"ops"}).out, "channel_shuffle");
  const Outcome one = here.opcts({"ops", "deconv"});
  check_exit(one, 0);
  check_contains(one.out, "input weights bias");
  check_contains(one.out, "stride=NxN (default 1)");
  check_contains(one.out, "Cin and Cout must be multiples of groups");
  check_could_not_run(here.opcts({"ops", "deconvv"}), "the nearest is 'deconv'");
}

TEST_CASE("a list of cases is read as people save it, and a baseline is one") {
  const Workspace here;
  const auto listed = [&](const std::string& text) {
    here.write("cases.txt", text);
    return here.opcts({"list", "--cases-from", "cases.txt", "--device", "opencl"});
  };
  for (const char* text : {"# why, or why not\r\nabs:shape=3 # a, b\r\n", "\"# why\",\n\"abs:shape=3\",\n,\n",
                           "# device: Acme\nname;Status\nabs:shape=3;Fail\n"}) {
    INFO(text);
    CHECK(listed(text).out == "abs:shape=3:dtype=f32:layout=nchw\n");
  }
  check_could_not_run(listed("abs:shape=3,neg:shape=3\n"), "cases.txt:1: unknown status");
}

}  // namespace opcts::testing
