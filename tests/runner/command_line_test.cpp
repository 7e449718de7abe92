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

}  // namespace opcts::testing
