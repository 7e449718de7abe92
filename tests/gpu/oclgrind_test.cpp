#include <cmath>

#include "harness.hpp"
#include "opcts/gpu/variant.hpp"
#include "support/operators.hpp"
#include "support/program.hpp"
#include "support/result_fields.hpp"

namespace opcts::testing {
namespace {

// The simulator is slow, and a case must still fill more than one group.
double distance_from_ideal(const Case& test) {
  constexpr double ideal_work = 1000;
  const Signature signature = test.signature();
  const auto elements =
      static_cast<double>(std::max(signature.inputs[0].elements(), signature.outputs[0].elements()));
  return std::abs(std::log((elements + signature.operations / 16 + 1) / ideal_work));
}

// These keys only multiply the programs.
bool is_suitable(const Case& test) { return test.is_default("build") && test.is_default("local"); }

/// For each variant, up to `cases` of the quick level's for each of up to `programs` programs.
std::string sample_of_cases(std::size_t programs, int cases) {
  std::string names;
  const Catalog& catalog = gpu::catalog("opencl");
  for_each_operator([&](const std::string& op) {
    std::map<std::string, std::multimap<double, Case>> by_variant;
    for (const Case& test : cases_of(op, datasets::Level::quick, catalog)) {
      if (is_suitable(test)) by_variant[test.word("variant")].emplace(distance_from_ideal(test), test);
    }
    for (const std::string& variant : catalog.variants(op)) {
      CAPTURE(variant);
      CHECK(by_variant.contains(variant));
      std::map<std::string, int> taken;
      for (const auto& [distance, test] : by_variant[variant]) {
        if (!taken.empty() && distance > 4) break;
        const std::string key = gpu::program_key(test, "opencl");
        if ((taken.contains(key) || taken.size() < programs) && taken[key]++ < cases)
          names += test.name() + "\n";
      }
    }
  });
  return names;
}

Outcome under_oclgrind(const Workspace& here, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{
      "oclgrind", "--data-races", "--check-api", Workspace::program(), "run", "--device",
      "oclgrind", "--out",        "out",         "--shrink",           "0"};
  // The simulator takes up to a minute over one tile of a matrix product.
  command.insert(command.end(), {"--timeout", "900"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return here.execute(command);
}

void check_clean(const std::string& names) {
  Workspace here;
  here.write("cases", names);
  check_exit(under_oclgrind(here, {"--cases-from", "cases"}), 0);
  CHECK(here.read("out/driver.log").substr(0, 4000) == "");
  const auto statuses = field_by_case(here, "out", "status");
  CHECK(statuses.size() == lines_of(names).size());
  for (const auto& result : statuses) {
    CAPTURE(result.first);
    // Only a variant that needs what the simulator lacks, such as inline PTX, may be a skip.
    const Case test = Case::parse(result.first);
    const bool may_skip = !gpu::variants().at(test.op() + "/" + test.word("variant")).capability.empty() ||
                          !test.is_default("fill");
    CHECK((result.second == "pass" || may_skip));
  }
}

TEST_CASE("every variant runs under Oclgrind with no report") { check_clean(sample_of_cases(1, 3)); }

// ci/extended/oclgrind runs it.
TEST_CASE("every program of every variant runs under Oclgrind with no report" * doctest::skip()) {
  check_clean(sample_of_cases(1000, 8));
}

TEST_CASE("a case with right values fails if Oclgrind reports on it") {
  const auto check_reported = [](const std::string& fault, const std::string& keys,
                                 const std::string& report) {
    Workspace here;
    here.write("k/channel_shuffle.kernel",
               "KERNEL {\n  dst_store(dst_of(at), src_load(src_of(at)));\n  " + fault + "\n}\n");
    // The first has so many reports that Oclgrind would give none for the second.
    const Outcome outcome = under_oclgrind(
        here, {"channel_shuffle:shape=1x1x1200x2:variant=portable" + keys,
               "channel_shuffle:shape=1x1x1x2:variant=portable" + keys, "--kernel-dir", "k", "--jobs", "1"});
    check_exit(outcome, 1);
    check_contains(outcome.out, report);
    check_contains(here.read("out/driver.log"), report);
    check_contains(here.read("out/baseline.txt"), "# fails-with: checker in ");
    const auto symptoms = field_by_case(here, "out", "symptom");
    CHECK(symptoms.size() == 2);
    for (const auto& result : symptoms) CHECK(result.second == "checker");
  };
  check_reported("if (at[3] == 0) { uint dropped = dst_load(dst_of(at) + 1); }", ":build=unoptimized",
                 "data race");
  check_reported("uint spare[1]; spare[at[3]] = 0;", ":build=unoptimized", "Invalid write");
  check_reported("uint dropped = src_load(src_offset - 1);", ":build=unoptimized:memory=host",
                 "Invalid read");
}

}  // namespace
}  // namespace opcts::testing
