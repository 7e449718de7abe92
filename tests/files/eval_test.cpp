#include "numpy.hpp"

namespace opcts::testing {
namespace {

Outcome eval(const Workspace& here, const std::string& op, const std::vector<std::string>& inputs,
             const std::string& out, const std::string& device = "reference") {
  std::vector<std::string> words{"eval", op, "--out", out};
  for (const std::string& input : inputs) words.insert(words.end(), {"--in", input});
  words.insert(words.end(), {"--device", device == "device" ? here.environment.at("OPCTS_DEVICE") : device});
  return here.opcts(words);
}

}  // namespace

TEST_CASE("eval computes on the reference unless a device is named") {
  Workspace here;
  here.environment["OPCTS_DEVICE"] = "";
  numpy(here, "np.save('x', np.arange(6, dtype='f2').reshape(1, 6, 1, 1))");
  const Outcome outcome =
      here.opcts({"eval", "channel_shuffle:groups=2", "--in", "input=x.npy", "--out", "out"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "CPU reference");
  numpy(here,
        "y = np.load('out/output.npy'); assert y.dtype == 'f2' and y.ravel().tolist() == [0, 3, 1, 4, 2, 5]");
  check_could_not_run(eval(here, "channel_shuffle", {"input=x.npy"}, "out"), "not empty");
}

TEST_CASE("eval gives known answers on the reference and on the device") {
  const Workspace here;
  numpy(here, R"(
np.save('row', np.array([2, 8, 1, 7, 3], 'f4').reshape(1, 1, 1, 5))
np.save('x', np.array([[[[1, 2]]]], 'f4'))
np.save('w', np.asfortranarray(np.array([[[[1, 10, 100]], [[0, 0, -1]]]], '>f4')))
np.save('b', np.array([0.5, 0], 'f4'))
np.save('at', np.array([[[[3, 0]]]], 'i8'))
np.save('q', np.array([[[[7, 9]]]], 'u1'))
)");
  for (const std::string device : {"reference", "device"}) {
    check_exit(eval(here, "max_pool:kernel=1x2:dilation=1x2:pad=0x1x0x1", {"input=row.npy"}, device + "/pool",
                    device),
               0);
    check_exit(eval(here, "deconv:stride=1x2", {"bias=b.npy", "weights=w.npy", "input=x.npy"},
                    device + "/deconv", device),
               0);
    check_exit(eval(here, "max_unpool:kernel=1:dtype=qu8:zero=5:size=1x4", {"input=q.npy", "indices=at.npy"},
                    device + "/unpool", device),
               0);
  }
  numpy(here, R"(
for device in 'reference', 'device':
    def load(name):
        return np.load(f'{device}/{name}.npy').ravel().tolist()
    assert load('pool/output') == [8, 2, 8, 3, 7] and load('pool/indices') == [1, 0, 1, 4, 3]
    assert load('deconv/output') == [1.5, 10.5, 102.5, 20.5, 200.5, 0, 0, -1, 0, -2]
    assert load('unpool/output') == [9, 5, 5, 7]
)");
}

TEST_CASE("eval refuses an index out of range on any device") {
  const Workspace here;
  numpy(here, R"(
np.save('x', np.ones((1, 1, 1, 2), 'f4'))
for name, index in dict(past=4, negative=-1, wrapped=2**32).items():
    np.save(name, np.array([[[[0, index]]]], 'i8'))
)");
  for (const std::string device : {"reference", "device"}) {
    const auto unpool = [&](const std::string& indices) {
      return eval(here, "max_unpool:kernel=1:size=1x4", {"input=x.npy", "indices=" + indices}, "out", device);
    };
    check_could_not_run(unpool("past.npy"), "index");
    check_could_not_run(unpool("negative.npy"), "value -1");
    check_could_not_run(unpool("wrapped.npy"), "value 4294967296");
  }
  CHECK_FALSE(here.exists("out/output.npy"));
}

TEST_CASE("eval converts floats only when dtype is given") {
  const Workspace here;
  numpy(here,
        "np.save('d', np.full((1, 1, 1, 1), 0.1)); np.save('h', np.ones((1, 1, 1, 1), 'f2')); np.save('f', "
        "np.ones((1, 1, 1, 1), 'f4'))");
  check_could_not_run(eval(here, "channel_shuffle", {"input=d.npy"}, "out"),
                      "float64, which is no dtype of the suite: add dtype=");
  check_could_not_run(eval(here, "deconv", {"input=f.npy", "weights=d.npy"}, "out"), "'d.npy' holds float64");
  check_could_not_run(eval(here, "deconv", {"input=h.npy", "weights=f.npy"}, "out"), "'weights' must be f16");
  check_exit(here.opcts({"eval", "deconv:dtype=f32", "--in", "input=h.npy", "weights=d.npy", "--out", "out",
                         "--device", "reference"}),
             0);
  numpy(here, "y = np.load('out/output.npy'); assert y.dtype == 'f4' and y.item() == np.float32(0.1)");
}

TEST_CASE("eval names what is wrong with its arguments") {
  const Workspace here;
  numpy(here, "np.save('x', np.ones((1, 6, 2, 2), 'f4')); np.save('flat', np.ones(6, 'f4'))");
  const auto refused = [&](const std::string& op, const std::vector<std::string>& inputs,
                           std::string_view cause) {
    check_could_not_run(eval(here, op, inputs, "out"), cause);
  };
  refused("channel_shuffle", {}, "pass --in input=FILE.npy");
  refused("channel_shuffle", {"x.npy"}, "--in takes NAME=FILE.npy");
  refused("channel_shuffle", {"inptu=x.npy"}, "the nearest is 'input'");
  refused("channel_shuffle", {"input=x.npy", "input=x.npy"}, "given twice");
  refused("channel_shuffle", {"input=."}, "not a regular file");
  refused("channel_shuffle", {"input=flat.npy"}, "rank 4");
  refused("channel_shuffle:groups=4", {"input=x.npy"}, "C must be a multiple of groups");
  refused("channel_shuffle:shape=1x6x2x3", {"input=x.npy"}, "the tensors have shape=1x6x2x2");
  refused("channel_shuffle:valid=0x0x1x0x0x0x0x0", {"input=x.npy"}, "no valid=");
  refused("deconv", {"input=x.npy", "bias=flat.npy"}, "needs the input 'weights'");
  refused("max_unpool:kernel=1", {"input=x.npy"}, "needs the input 'indices'");
  refused("max_unpool:kernel=1", {"input=x.npy", "indices=flat.npy"}, "'indices' must be u32 1x6x2x2");
  check_could_not_run(eval(here, "channel_shuffle:variant=nonesuch", {"input=x.npy"}, "out", "device"),
                      "nonesuch");
}

}  // namespace opcts::testing
