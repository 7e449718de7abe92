#include "numpy.hpp"
#include "support/result_fields.hpp"

namespace opcts::testing {
namespace {

const std::string shuffle = "channel_shuffle:shape=2x6x2x3:dtype=qu8:layout=nchw:scale=0.5:zero=3:groups=2";
const std::string deconv = "deconv:shape=1x40x3x3:dtype=f32:layout=nchw:kernel=1:channels=16";

/// A port that knows nothing but the manifest. `compute` sets y from the inputs x and the parameters p.
void run_port(const Workspace& here, const std::string& compute) {
  numpy(here, R"(
import json
for case in json.load(open('v/manifest.json'))['cases']:
    for vector in case['vectors']:
        x = [np.load('v/' + tensor['file']) for tensor in vector['inputs']]
        p = case['parameters']
        )" + compute +
                  R"(
        np.save('v/' + vector['outputs'][0]['file'], y)
)");
}

}  // namespace

TEST_CASE("check passes a right port, and fails a wrong or a missing output") {
  const Workspace here;
  check_exit(here.opcts({"export", shuffle + ":view=box", "--out", "v", "--seed", "7"}), 0);
  const Outcome missing = here.opcts({"check", "v", "--out", "missing"});
  check_exit(missing, 1);
  check_contains(missing.out, "output.npy is missing");
  CHECK(field_by_case(here, "missing", "status").at(shuffle) == "fail");

  run_port(here, "y = x[0].reshape(2, -1, p['groups'], 2, 3).swapaxes(1, 2).reshape(p['shape'])");
  const Outcome inverse = here.opcts({"check", "v"});
  check_exit(inverse, 1);
  check_contains(inverse.out, "opcts check v " + shuffle);
  run_port(here, "y = x[0].ravel()");
  check_contains(here.opcts({"check", "v"}).out, "its shape is 72, not 2x6x2x3");

  run_port(
      here,
      "y = np.asfortranarray(x[0].reshape(2, p['groups'], -1, 2, 3).swapaxes(1, 2).reshape(p['shape']))");
  check_exit(here.opcts({"check", "v", "--out", "right"}), 0);
  CHECK(field_by_case(here, "right", "status").at(shuffle) == "pass");
}

TEST_CASE("check holds sums to the derived bounds, which export writes") {
  const Workspace here;
  check_exit(here.opcts({"export", deconv, "--out", "v"}), 0);
  const std::string sum = "y = np.einsum('nchw,ck->nkhw', x[0], x[1][:, :, 0, 0])";
  run_port(here, sum + R"(
        files = vector['outputs'][0]
        expected, exact, bounds = (np.load('v/' + files[role]) for role in ('expected', 'exact', 'bounds'))
        assert (expected == exact.astype('f4')).all() and (abs(y - exact) <= bounds + np.spacing(abs(y))).all())");
  check_exit(here.opcts({"check", "v"}), 0);
  run_port(here, "x = [(a.view('u4') & 0xffffe000).view('f4') for a in x]; " + sum);
  const Outcome reduced = here.opcts({"check", "v"});
  check_exit(reduced, 1);
  check_contains(reduced.out, "impulse");
}

TEST_CASE("a declared accuracy widens the bounds") {
  const Workspace here;
  check_exit(
      here.opcts({"export", "deconv:shape=1x40x3x3:dtype=f16:kernel=1:channels=16:fill=real", "--out", "v"}),
      0);
  run_port(here, "y = sum(x[0][:, c, None] * x[1][c] for c in range(40))");
  check_exit(here.opcts({"check", "v"}), 1);
  check_exit(here.opcts({"check", "v", "--accuracy", "narrow"}), 0);
  check_could_not_run(
      here.opcts({"export", deconv + ":fill=subnormal", "--accuracy", "flushes", "--out", "none"}),
      "every case was left out");
  check_could_not_run(here.opcts({"check", "v", "--accuracy", "narow"}), "the nearest is 'narrow'");
  check_could_not_run(here.opcts({"check", "v", "--accuracy", "narrow", "--accuracy", "transformed"}),
                      "not both");
}

TEST_CASE("a filter's exported expectations pass, and check takes filters too") {
  const Workspace here;
  check_exit(here.opcts({"export", "max_pool:dtype=s16:layout=nhwc", "--out", "v"}), 0);
  numpy(here, R"(
import glob
for path in glob.glob('v/*/*/*.expected.npy'):
    a = np.load(path)
    np.save(path.replace('.expected', ''), a.astype('i8') if 'indices' in path else a)
)");
  check_exit(here.opcts({"check", "v", "--out", "all"}), 0);
  check_exit(here.opcts({"check", "v", "max_pool:ceil=1", "--out", "some"}), 0);
  CHECK(field_by_case(here, "some", "status").size() > 1);
  CHECK(field_by_case(here, "some", "status").size() < field_by_case(here, "all", "status").size());
  check_could_not_run(here.opcts({"check", "v", "deconv"}), "matches no case");
}

TEST_CASE("vectors of a version that generated other data are judged on their stored inputs") {
  const Workspace here;
  check_exit(here.opcts({"export", deconv + ":fill=exact", "--seed", "7", "--out", "v"}), 0);
  numpy(here, R"(
import json
manifest = json.load(open('v/manifest.json'))
json.dump(manifest | {'seed': 1, 'suite_version': '0.1.0'}, open('v/manifest.json', 'w'))
folder = 'v/deconv/000001-exact/'
np.save(folder + 'output.npy', np.load(folder + 'output.expected.npy'))
)");
  check_exit(here.opcts({"check", "v"}), 0);
  // Only the exact fill's rule rejects so small an error.
  numpy(here, "p = 'v/deconv/000001-exact/output.npy'; np.save(p, np.load(p) * np.float32(1 + 2**-23))");
  check_exit(here.opcts({"check", "v"}), 1);
  std::filesystem::remove(here.path("v/deconv/000001-exact/input.npy"));
  check_could_not_run(here.opcts({"check", "v"}), "put back the input files that opcts 0.1.0 wrote");
}

TEST_CASE("check refuses a folder that it cannot trust") {
  const Workspace here;
  check_could_not_run(here.opcts({"check", "v"}), "a folder that export wrote");
  check_exit(here.opcts({"export", shuffle, "--out", "v"}), 0);
  check_could_not_run(here.opcts({"export", shuffle, "--out", "v"}), "not empty");
  const std::string manifest = here.read("v/manifest.json");
  const auto refused_with = [&](const std::string& from, const std::string& to, std::string_view cause) {
    here.write("v/manifest.json", std::string(manifest).replace(manifest.find(from), from.size(), to));
    check_could_not_run(here.opcts({"check", "v"}), cause);
  };
  refused_with("\"seed\":1", "\"seed\":2", "other inputs");
  refused_with("\"format_version\":1", "\"format_version\":9", "format version 9");
  refused_with("\n]}", "", "not a manifest");
  refused_with(manifest.substr(manifest.find('\n')), "]}", "lists no case");
}

}  // namespace opcts::testing
