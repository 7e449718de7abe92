#include <cmath>
#include <nlohmann/json.hpp>

#include "opcts/datasets/levels.hpp"
#include "opcts/gpu/devices.hpp"
#include "opcts/runner/bench/layers.hpp"
#include "opcts/runner/bench/output.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

using namespace runner::bench;
using nlohmann::json;

constexpr const char* shuffle = "channel_shuffle:shape=2x6x5x7:dtype=f32:layout=nchw:groups=3";

std::vector<json> timings_in(const Workspace& here, const std::string& folder) {
  std::vector<json> lines;
  for (const std::string& line : lines_of(here.read(folder + "/bench.jsonl")))
    lines.push_back(json::parse(line));
  return lines;
}

TEST_CASE("a timing is the median, and an outlier moves neither it nor its noise") {
  const Timing timing = summarize({9, 1000, 10, 11, 8});
  CHECK(timing.seconds == 10);
  CHECK(timing.samples == 5);
  CHECK(timing.noise == doctest::Approx(1.858 / std::sqrt(5) / 10).epsilon(1e-3));
  CHECK(summarize({1, 3}).seconds == 2);
  CHECK(summarize({0, 0, 0}).noise == 0);
}

TEST_CASE("the first run is a warm-up, and is not counted") {
  double next = 0;
  const Timing timing = take_samples(3, [&] { return next++; });
  CHECK(timing.samples == 3);
  CHECK(timing.seconds == 2);
}

TEST_CASE("a time is shown as a share of the ceiling that limits it") {
  const Ceilings ceilings{.copied_bytes = 1e9, .fma = 1e10, .mma = 1e11};
  Measurement measured{.name = "case", .timing = Timing{1e-3, 0, 3}, .bytes = 5e5};
  check_contains(row(measured, ceilings), "50.0% copy");
  measured.operations = 8e6;
  check_contains(row(measured, ceilings), "80.0% fma");
  CHECK(json::parse(json_line(measured, ceilings)).at("ceiling") == 20);
  measured.suits_mma = true;
  check_contains(row(measured, ceilings), "50.0% copy");
  measured.operations = 6e7;
  check_contains(row(measured, ceilings), "60.0% mma");
  CHECK_FALSE(json::parse(json_line(measured, {})).contains("share"));
}

TEST_CASE("a filter picks among the network layers, and varies only the keys that it names") {
  const auto layers = [](const char* text) { return matching_layers(Filter(text), gpu::catalog("opencl")); };
  CHECK(layers("channel_shuffle") == datasets::network_layers("channel_shuffle"));
  const std::vector<Case> halves = layers("channel_shuffle:groups=8:dtype=f16:layout=*");
  REQUIRE(halves.size() == 2);
  CHECK(halves[0].name() == "channel_shuffle:shape=1x384x7x7:dtype=f16:layout=nchw:groups=8");
  CHECK(halves[1].name() == "channel_shuffle:shape=1x7x7x384:dtype=f16:layout=nhwc:groups=8");
  CHECK(layers("channel_shuffle:groups=8:variant=block").size() == 1);
  CHECK(layers("channel_shuffle:groups=8:variant=block:layout=nhwc").empty());
}

TEST_CASE("bench times a right kernel, gives a wrong one no time, and writes both down") {
  const Workspace here;
  here.write("kernels/channel_shuffle.kernel", "KERNEL { dst_store(dst_of(at), src_load(src_of(at))); }\n");
  const std::string wrong = std::string(shuffle) + ":variant=portable";
  const Outcome outcome = here.opcts({"bench", wrong, "depth_to_space:shape=1x8x3x5:block=2", "--samples",
                                      "3", "--kernel-dir", "kernels", "--out", "out"});
  check_exit(outcome, 1);
  check_contains(outcome.out, "Ceilings: copy ");
  check_contains(outcome.out, "1 timed, 1 failed, 0 skipped.");
  const std::vector<json> lines = timings_in(here, "out");
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].at("case") == wrong);
  CHECK(lines[0].at("status") == "fail");
  CHECK_FALSE(lines[0].contains("median_ms"));
  CHECK(lines[1].at("median_ms") > 0);
  CHECK(lines[1].at("samples") == 3);
  CHECK(lines[1].at("bytes") == 2 * 120 * 4);
  CHECK(lines[1].at("share_of") == "copy");
  const json run = json::parse(here.read("out/run.json"));
  CHECK(run.at("command") == "bench");
  CHECK(run.at("verdict") == "fail");
}

TEST_CASE("unjudged times say so, and a kernel that does not build spoils no other case") {
  const Workspace here;
  here.write("kernels/channel_shuffle.kernel", "no program\n");
  const Outcome outcome =
      here.opcts({"bench", std::string(shuffle) + ":variant=portable", "depth_to_space:block=4", "--no-judge",
                  "--samples", "3", "--kernel-dir", "kernels", "--out", "out"});
  check_exit(outcome, 1);
  check_contains(outcome.out, "did not build");
  check_contains(outcome.out, "1 timed without being judged, 1 failed");
  CHECK(timings_in(here, "out").at(1).at("judged") == false);
}

TEST_CASE("bench times a plug-in on the host, with no ceiling") {
  const Workspace here;
  const Outcome outcome =
      here.opcts({"bench", shuffle, "--plugin", MINIMAL_PLUGIN, "--samples", "3", "--out", "out"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "by the host's clock, in batches");
  CHECK(timings_in(here, "out").at(0).at("samples") == 3);
}

#ifdef OPCTS_GLES
TEST_CASE("bench times GLES") {
  const Outcome outcome = Workspace().opcts({"bench", shuffle, "--device", "gles", "--samples", "3"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "% copy");
}
#endif

TEST_CASE("bench refuses what it cannot time") {
  const Workspace here;
  check_could_not_run(here.opcts({"bench", "im2col:padding=16"}), "matches no network layer");
  check_could_not_run(here.opcts({"bench", "im2col:padding=17", "--level", "quick"}),
                      "no case of the quick level");
  check_could_not_run(here.opcts({"bench", std::string(shuffle) + ":variant=none"}), "unknown variant");
  here.write("out/earlier", "kept");
  check_could_not_run(here.opcts({"bench", shuffle, "--out", "out"}), "out");
  CHECK_FALSE(here.exists("out/run.json"));
}

}  // namespace
}  // namespace opcts::testing
