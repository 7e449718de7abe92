#include "support/checks.hpp"
#include "support/program.hpp"
#include "support/result_fields.hpp"

namespace opcts::testing {
namespace {

Outcome probe(const std::string& behaviour, std::vector<std::string> words) {
  Workspace here;
  here.environment["PROBE"] = behaviour;
  words.insert(words.end(), {"--plugin", PROBE_PLUGIN});
  return here.opcts(words);
}

void check_fails(const Outcome& outcome, std::string_view symptom) {
  check_exit(outcome, 1);
  check_contains(outcome.out, symptom);
}

const std::string row = "copy:shape=9:dtype=u8";

}  // namespace

TEST_CASE("a plug-in is a device, and its level holds what it covers") {
  const Workspace here;
  const Outcome listed = here.opcts({"list", "--plugin", MINIMAL_PLUGIN});
  CHECK(lines_of(listed.out).size() > 500);
  const Outcome outcome = here.opcts({"run", "--plugin", MINIMAL_PLUGIN, "--out", "out"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "my port");
  const auto statuses = field_by_case(here, "out", "status");
  CHECK(statuses.size() == lines_of(listed.out).size());
  for (const auto& [name, status] : statuses)
    CHECK((status == "pass" && name.find("dtype=f32:layout=nchw") != std::string::npos));
  check_contains(here.opcts({"devices", "--plugin", MINIMAL_PLUGIN}).out, "kernels for:  channel_shuffle\n");
}

TEST_CASE("a case that a plug-in does not cover is refused with its reason") {
  const Workspace here;
  const auto refused = [&](std::vector<std::string> words, std::string_view cause) {
    words.insert(words.begin(), {"run", "--plugin", MINIMAL_PLUGIN});
    check_could_not_run(here.opcts(words), cause);
  };
  const std::string shuffle = "channel_shuffle:shape=1x2x3x4";
  refused({shuffle + ":dtype=u8"}, "only f32 in nchw");
  refused({shuffle + ":view=box"}, "no strided tensors");
  refused({shuffle + ":split=2"}, "only whole windows");
  refused({shuffle + ":memory=mapped"}, "only to a GPU driver");
  refused({shuffle + ":variant=block"}, "no variant 'block'");
  refused({"deconv:shape=1x1x1x1:kernel=1"}, "has no deconv");
  refused({"deconv"}, "that the plug-in covers; it has kernels for channel_shuffle");
  refused({"--level", "large"}, "Left out channel_shuffle: the plug-in covers none");
  refused({shuffle, "--device", "gles"}, "leave out --device gles");
}

TEST_CASE("a plug-in gets quantization, allocation bounds and parameters") {
  check_fails(
      probe("tell", {"run", "copy:shape=9:dtype=qs8:scale=0.5:zero=-3:view=shifted:gain=2x2.5:mode=slow"}),
      "code 0 bits 8 scale 0.5 zero -3 offset 1 of 10 gain 2.5 mode slow");
}

TEST_CASE("a plug-in may write only the padding and the scratch that it asked for") {
  check_exit(probe("padded", {"run", "copy"}), 0);
  check_could_not_run(probe("padded", {"run", row + ":padding=0"}), "insufficient padding");
  check_fails(probe("overrun", {"run", row}), "output");
  check_fails(probe("scratch", {"run", row}), "scratch");
}

TEST_CASE("what a plug-in's device lacks is a skip") {
  const Outcome outcome = probe("lacks", {"run", row, "copy:shape=1:dtype=u8", "copy:shape=9:dtype=qs8"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "a quantizer");
}

TEST_CASE("a plug-in's crash or hang costs one case") {
  const Outcome crashed = probe("crash", {"run", row, "copy:shape=1:dtype=u8"});
  check_fails(crashed, "SIGABRT");
  check_contains(crashed.out, "copy:shape=3:");
  check_fails(probe("hang", {"run", "copy:shape=1:dtype=u8", "--timeout", "0.5"}), "timeout");
}

TEST_CASE("a library that is no sound plug-in is refused") {
  const std::map<std::string, std::string> causes{{"version", "build it again"},
                                                  {"no kernels", "it has no kernels"},
                                                  {"no run", "lacks op, covers or run"},
                                                  {"unknown", "the nearest is 'deconv'"},
                                                  {"variant", "the variant 'a:b'"},
                                                  {"taken", "already registered"},
                                                  {"key", "the key 'layout' is taken"},
                                                  {"no reference", "it needs shapes, a reference"},
                                                  {"case", "'shape=2x2': the input must be a row"},
                                                  {"rank", "the rank 7"},
                                                  {"class", "unknown accuracy class"},
                                                  {"closed", "no board attached"}};
  for (const auto& [behaviour, cause] : causes) check_could_not_run(probe(behaviour, {"run", row}), cause);
  const Workspace here;
  check_could_not_run(here.opcts({"list", "--plugin", "absent.so"}), "No such file");
  check_could_not_run(here.opcts({"list", "--plugin", NOT_A_PLUGIN}), "does not define opcts_get_plugin");
}

TEST_CASE("a plug-in's own operators work in every command") {
  const Workspace here;
  const auto opcts = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--plugin", EXTENSION_PLUGIN});
    return here.opcts(words);
  };
  check_contains(opcts({"ops", "roll"}).out, "shift=N (default 1)");
  check_exit(opcts({"run", "--out", "out"}), 0);
  for (const std::string_view key : {"roll:", "row_dot:", "view=strided", "split=", "dtype=qs8"})
    check_contains(here.read("out/results.jsonl"), key);
  check_could_not_run(opcts({"run", "roll:shape=2x3:shift=-1"}), "shift must not be negative");
  check_could_not_run(opcts({"run", "roll:shape=4x4:valid=1"}), "no rule for valid regions");

  check_exit(opcts({"export", "row_dot:shape=5x17:fill=real", "--out", "v"}), 0);
  const std::string vector = "v/row_dot/000001-real";
  check_exit(opcts({"check", "v"}), 1);
  check_exit(opcts({"eval", "row_dot", "--in", "left=" + vector + "/left.npy",
                    "right=" + vector + "/right.npy", "--out", "mine"}),
             0);
  here.write(vector + "/output.npy", here.read("mine/output.npy"));
  check_exit(opcts({"check", "v"}), 0);
}

TEST_CASE("merge takes a baseline that names a plug-in's own operator") {
  const Workspace here;
  here.write("known.txt", "roll:dtype=f16,Flake\n");
  for (const std::string shard : {"1", "2"}) {
    check_exit(here.opcts({"run", "roll", "--plugin", EXTENSION_PLUGIN, "--baseline", "known.txt", "--shard",
                           shard + "/2", "--out", shard}),
               0);
  }
  check_exit(here.opcts({"merge", "1", "2", "--plugin", EXTENSION_PLUGIN, "--baseline", "known.txt"}), 0);
}

}  // namespace opcts::testing
