#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

const runner::RunOutcome finished{true, runner::ExitCode::as_expected};

void write_run(const Workspace& here, const std::string& folder,
               const std::map<std::string, Status>& statuses) {
  runner::RunInfo info{.command = "run"};
  std::string lines;
  for (const auto& [name, status] : statuses) {
    info.planned.add(name);
    lines += to_json_line(Result{name, status});
  }
  here.write(folder + "/results.jsonl", lines);
  runner::write_run_file(here.path(folder), info, finished);
}

std::string timing(std::string_view name, double median_ms, double noise,
                   std::string_view variant = "tuned") {
  return fmt::format(R"({{"case":"{}","variant":"{}","median_ms":{},"noise":{},"samples":20}})", name,
                     variant, median_ms, noise) +
         "\n";
}

void write_bench(const Workspace& here, const std::string& folder, const std::string& lines) {
  here.write(folder + "/bench.jsonl", lines);
  runner::write_run_file(here.path(folder), {.command = "bench"}, finished);
}

}  // namespace

TEST_CASE("compare shows every change, and fails only on a regression") {
  using enum Status;
  const Workspace here;
  write_run(
      here, "old",
      {{"same", pass}, {"breaks", pass}, {"skips", pass}, {"mends", fail}, {"shifts", fail}, {"goes", pass}});
  write_run(here, "new",
            {{"same", pass},
             {"breaks", flake},
             {"skips", skip},
             {"mends", pass},
             {"shifts", crash},
             {"comes", pass},
             {"stillborn", fail}});
  const Outcome outcome = here.opcts({"compare", "old", "new"});
  check_exit(outcome, 1);
  for (const char* part :
       {"Newly failing (2):\n  absent -> fail  stillborn\n  pass -> flake  breaks\n",
        "skipped now (1):\n  pass -> skip  skips\n", "Newly passing (1):\n  fail -> pass  mends\n",
        "otherwise (1):\n  fail -> crash  shifts\n", "new run (1):\n  absent -> pass  comes\n",
        "old run (1):\n  pass -> absent  goes\n", "FAIL: 3 regressions, with 5 cases in common"}) {
    check_contains(outcome.out, part);
  }
  check_exit(here.opcts({"compare", "new", "new"}), 0);
  write_run(here, "mended", {{"mends", pass}});
  check_exit(here.opcts({"compare", "old", "mended"}), 0);
  write_run(here, "other", {{"unrelated", pass}});
  check_could_not_run(here.opcts({"compare", "old", "other"}), "no case in common");
  runner::write_run_file(here.path("new"), {.command = "run"}, {});
  check_could_not_run(here.opcts({"compare", "old", "new"}), "unfinished");
}

TEST_CASE("compare gates bench runs on slow-downs beyond the noise") {
  const Workspace here;
  write_bench(here, "old", timing("quiet", 1, 0.003) + timing("noisy", 1, 0.1) + timing("gone", 1, 0));
  const auto compare = [&](const std::string& lines, const Words& more = {}) {
    write_bench(here, "new", lines);
    return here.opcts(Words{"compare", "old", "new"} + more);
  };
  check_exit(compare(timing("quiet", 1.04, 0.004) + timing("noisy", 1.4, 0.1) + timing("added", 9, 0)), 0);
  check_exit(compare(timing("quiet", 1.04, 0.004), {"--min-change", "0"}), 1);
  check_exit(compare(timing("noisy", 1.45, 0.1)), 1);
  check_contains(compare(timing("quiet", 1.06, 0.004, "another")).out,
                 "Slower (1):\n  1.060x the time (limit 1.050)");
  const Outcome faster = compare(timing("quiet", 0.5, 0.004) + timing("quiet", 7, 0.004, "portable"));
  check_exit(faster, 0);
  check_contains(faster.out, "Faster (1)");
  check_exit(compare(R"({"case":"quiet","status":"fail"})"), 1);
  check_could_not_run(compare(R"({"case":"quiet","median_ms":"fast"})"), "bench.jsonl:1: ");
  write_run(here, "run", {{"quiet", Status::pass}});
  check_could_not_run(here.opcts({"compare", "old", "run"}), "only with another");
}

}  // namespace opcts::testing
