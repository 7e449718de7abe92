#include <pugixml.hpp>

#include "opcts/runner/reports/html.hpp"
#include "opcts/runner/reports/junit.hpp"
#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

/// The page is written so that it is XML too.
class Document {
 public:
  explicit Document(const std::string& text) { REQUIRE(document_.load_string(text.c_str())); }
  std::string operator[](const char* query) const {
    return pugi::xpath_query(query).evaluate_string(document_);
  }

 private:
  pugi::xml_document document_;
};

}  // namespace

TEST_CASE("the reports hold every outcome, and a driver's text stays text") {
  const Rig rig(
      "replace_device,crash:argument=211,chatter:argument=211,drop_launch:argument=300,small_buffers:bytes="
      "49200");
  rig.write("known.txt", shuffle_case(1004) + ",Skip\n");
  const Outcome outcome = rig.run("out", {"--retries", "0", "--baseline", "known.txt"});
  check_exit(outcome, 1);
  CHECK(outcome.out.find('\x1b') == std::string::npos);
  check_exit(rig.execute({"xmllint", "--noout", "out/junit.xml", "out/report.html"}), 0);

  const Document junit(rig.read("out/junit.xml"));
  CHECK(junit["count(/testsuites/testsuite/testcase[@classname='opcts.channel_shuffle'])"] == "7");
  CHECK(
      junit["concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, //testsuite/@skipped)"] ==
      "7111");
  CHECK(junit["//testcase[error]/@name"] == rig.struck);
  check_contains(junit["//error"], "<script>alert(1)</script> ]]> & \"quotes\"");

  const Document page(rig.read("out/report.html"));
  CHECK(page["//h1"] == "Verdict: fail. 2 of 7 cases did not match the baseline.");
  CHECK(page["count(//script | //*[@src or @href])"] == "0");
  CHECK(page["//tr[th='Device']/td"].starts_with("<"));
  CHECK(page["//table[@class='matrix']//tr[th='channel_shuffle']/td"] == "2 of 7");
  CHECK(page["count(//article)"] == "2");
  check_contains(page["//article[contains(.//h3, 'SIGSEGV')]//pre"], "<script>alert(1)</script>");
}

TEST_CASE("a finding's picture has the errors, the padding and the valid region where they lie") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "y, x)", "y, c == 1 && y == 1 && x >= 3 ? 2 : x)");
  const std::string name =
      "channel_shuffle:shape=1x2x3x5:variant=portable:padding=0x2x0x1:valid=0x0x0x1x0x0x0x0";
  check_exit(
      rig.opcts({"run", name, "--kernel-dir", "kernels", "--out", "out", "--shrink", "0", "--retries", "0"}),
      1);
  const runner::ErrorMap map = rig.results("out").begin()->second.where.value_or(runner::ErrorMap{});
  // The output's padding is the input's, turned by one side: one row above and two below.
  CHECK(map.rows == Words{".....", ".....", "...xx", ".....", ".....", "....."});
  CHECK(map.outer_axes == Words{"x", ".x"});
  const Document page(rig.read("out/report.html"));
  CHECK(page["//figure/svg/path[@class='wrong']/@d"] == "M3 2h2v1h-2z");
  CHECK(page["//figure/svg/path[@class='padding']/@d"] == "M0 0H5V6H0z");
  CHECK(page["//figure/svg/path[@class='valid']/@d"] == "M1 1H5V4H1z");
}

TEST_CASE("the page shows how much of its tolerance an operator used") {
  const Rig rig;
  check_exit(rig.opcts({"run", "deconv:shape=1x16x4x4:kernel=3:variant=portable", rig.struck, "--out", "out",
                        "--jobs", "1"}),
             0);
  const Document page(rig.read("out/report.html"));
  CHECK(page["//tr[td='channel_shuffle']/td[3]"] == "exact");
  const double used = std::stod(page["//tr[td='deconv']//meter/@value"]);
  CHECK((used > 0 && used < 1));
}

TEST_CASE("the reports stay small whatever the run") {
  const Workspace here;
  Result worst{std::string(60000, '<'), Status::fail, "op", "f32", "variant", "symptom"};
  worst.reason = std::string(16000, '&');
  worst.where = {"output", {48, 48}, Box::whole({48, 48}), {}, Box::whole({48, 48}), {}};
  std::string checkered;
  while (checkered.size() < 48) checkered += "x.";
  worst.where->rows.assign(48, checkered);
  runner::Tally tally;
  runner::JunitReport junit;
  for (int i = 0; i < 1100; ++i) {
    const Result skipped{worst.name, Status::skip, "op", "f32", "", "", {}, std::to_string(i) + worst.reason};
    tally.add(skipped, {Status::fail, false});
    junit.add(worst, {Status::pass, false});
    junit.add({worst.name, Status::pass, "op"}, {});
  }
  const runner::RunInfo info;
  const runner::RunOutcome outcome;
  const runner::Report report{info, outcome, tally,
                              std::vector(1100, runner::Finding{1, worst, worst.name, "", worst})};
  runner::write_html_report(here.path("report.html"), report);
  CHECK(std::filesystem::file_size(here.path("report.html")) < 5'000'000);
  junit.write(here.path("junit.xml"), report);
  CHECK(std::filesystem::file_size(here.path("junit.xml")) < 30'000'000);
  const Document summed_up(here.read("junit.xml"));
  CHECK(summed_up["count(//testcase[@name='further cases that failed']/failure)"] == "1");
}

}  // namespace opcts::testing
