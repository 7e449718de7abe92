#include "harness.hpp"
#include "opcts/gpu/driver.hpp"
#include "opcts/gpu/group_limits.hpp"
#include "opcts/gpu/kernel_library.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

using gpu::GpuBackend;

const std::string shuffle = "channel_shuffle:shape=1x6x1x1:groups=2:variant=portable";
const Values shuffled{0, 3, 1, 4, 2, 5};
const std::string copy_kernel = "KERNEL { dst_store(dst_of(at), src_load(src_of(at))); }\n";

TEST_CASE("every path through the driver gives the same answer") {
  on_each_api([](GpuBackend& backend) {
    Values wanted;
    for (const double channel : shuffled) {
      for (const double pixel : counting(35)) wanted.push_back(35 * channel + pixel);
    }
    std::vector<std::string> keys{"memory=subbuffer", "memory=mapped",     "grid=y",
                                  "grid=z:local=7",   "build=unoptimized", "build=constants"};
    if (backend.device().api == "opencl") keys.insert(keys.end(), {"memory=host", "work_offset=1000:grid=y"});
    for (const std::string& key : keys) {
      CAPTURE(key);
      CHECK(computed(backend, "channel_shuffle:shape=1x6x5x7:groups=2:dtype=u8:variant=portable:" + key,
                     {counting(210)}) == wanted);
    }
  });
}

TEST_CASE("more groups than one dispatch holds all run, on packed bytes") {
  on_each_api([](GpuBackend& backend) {
    const Values row = counting(140001, 251);
    CHECK(computed(backend, "channel_shuffle:shape=1x1x1x140001:dtype=u8:local=1:grid=z", {row}) == row);
  });
}

TEST_CASE("one program serves small and large cases in turn") {
  on_each_api([](GpuBackend& backend) {
    CHECK(computed(backend, shuffle, {counting(6)}) == shuffled);
    const Values row = counting(5'000'000, 1009);
    CHECK(computed(backend, "channel_shuffle:shape=1x1x1x5000000:variant=portable", {row}) == row);
    CHECK(computed(backend, shuffle + ":dtype=s32", {counting(6)}) == shuffled);
    CHECK(backend.programs_built() == 1);
  });
}

TEST_CASE("OpenCL back ends that are open together share their programs") {
  const auto first = open_first("opencl");
  const auto second = open_first("opencl");
  CHECK(computed(*first, shuffle, {counting(6)}) == shuffled);
  CHECK(computed(*second, shuffle, {counting(6)}) == shuffled);
  CHECK(first->programs_built() + second->programs_built() == 1);
}

TEST_CASE("a tensor past the device's largest buffer is a skip that names the limit") {
  on_each_api([](GpuBackend& backend) {
    const Case test = Case::parse("channel_shuffle:shape=8x1x32768x32768:dtype=s64:variant=portable");
    const char* limit = backend.device().api == "gles" ? "the device" : "allocation limit";
    CHECK_THROWS_WITH_AS(backend.configure(test, {}), doctest::Contains(limit), Unsupported);
    if (backend.device().api != "gles") return;
    CHECK_THROWS_WITH_AS(backend.configure(Case::parse("channel_shuffle:shape=1x1x32768x32768"), {}),
                         doctest::Contains("storage-block limit"), Unsupported);
  });
}

/// A real driver whose built kernels allow only 32 work-items in a group, as Rusticl's do.
class SmallGroups final : public gpu::Driver {
 public:
  const gpu::Target& target() const override { return real_->target(); }
  const gpu::KernelLibrary& library() const override { return real_->library(); }
  Index programs_built() const override { return real_->programs_built(); }
  std::unique_ptr<gpu::DeviceBuffer> allocate(Index bytes, gpu::Memory memory) override {
    return real_->allocate(bytes, memory);
  }
  void prepare(const gpu::Launch& launch) override {
    if (launch.group_size() > 32) throw gpu::GroupTooLarge(launch.group_size(), 32);
    real_->prepare(launch);
  }
  void enqueue(const gpu::Launches& launches, const gpu::Bindings& bindings) override {
    for (const gpu::Launch& launch : launches) CHECK(launch.group_size() == 32);
    real_->enqueue(launches, bindings);
  }
  void finish() override { real_->finish(); }
  double time(const gpu::Launches& launches, const gpu::Bindings& bindings) override {
    return real_->time(launches, bindings);
  }

 private:
  std::unique_ptr<gpu::Driver> real_ =
      gpu::opencl::open_driver(gpu::choose_device("opencl"), gpu::KernelLibrary(""));
};

TEST_CASE("a kernel that allows smaller groups than its device gets them, unless the case names a size") {
  const auto backend = gpu::make_backend(gpu::choose_device("opencl"), std::make_unique<SmallGroups>());
  CHECK(computed(*backend, shuffle, {counting(6)}) == shuffled);
  CHECK(computed(*backend, "neg:shape=3:variant=vector", {{1, -2, 3}}) == Values{-1, 2, -3});
  CHECK_THROWS_WITH_AS(backend->configure(Case::parse(shuffle + ":local=64"), {}),
                       doctest::Contains("64 work-items in a group, and the built kernel allows 32"),
                       Unsupported);
}

TEST_CASE("an operation refuses the wrong buffers, and a run before an upload") {
  const auto backend = open_first("opencl");
  Trial trial(*backend, shuffle);
  check_refused([&] { trial.operation->run(trial.operation->configuration().window.whole()); },
                "nothing has been uploaded");
  check_refused([&] { trial.operation->upload(std::span(trial.buffers).first(1)); }, "1 buffers were given");
}

TEST_CASE("a timed run computes the result and takes some time") {
  on_each_api([](GpuBackend& backend) {
    Trial trial(backend, shuffle);
    trial.set(0, counting(6)).operation->upload(trial.buffers);
    CHECK(trial.operation->timed_run() > 0);
    trial.operation->download(trial.buffers);
    CHECK(trial.output().values() == shuffled);
  });
}

TEST_CASE("a probe runs a plain kernel beside an operation") {
  Workspace here;
  here.write("k/channel_shuffle_block.cl",
             "__kernel void fill(__global float* to, float value, __local float* spare) { "
             "to[get_global_id(0)] = value; }");
  const auto backend = open_first("opencl", {.kernel_dir = here.path("k")});
  Trial trial(*backend, shuffle);
  trial.set(0, counting(6)).operation->upload(trial.buffers);
  const auto launch = [](Index local_bytes) {
    return gpu::Launch("channel_shuffle_block.cl", "fill")
        .buffer(0)
        .real(1)
        .local_memory(local_bytes)
        .cover({100, 1, 1}, {32, 1, 1});
  };
  const std::vector<Index> bytes{512};
  CHECK(backend->probe(launch(16), bytes)->timed_run() > 0);
  CHECK_THROWS_WITH_AS(backend->probe(launch(Index{1} << 30), bytes),
                       doctest::Contains("bytes of local memory"), Unsupported);
  trial.operation->run(trial.operation->configuration().window.whole());
  trial.operation->download(trial.buffers);
  CHECK(trial.output().values() == shuffled);
}

TEST_CASE("a kernel folder replaces embedded files, however they were saved") {
  Workspace here;
  here.write("k/.DS_Store", "");
  here.write("k/channel_shuffle.kernel", "\xEF\xBB\xBF#define BODY \\\r\n" + copy_kernel + "BODY\r\n");
  for (const std::string& api : built_apis()) {
    CHECK(computed(*open_first(api, {.kernel_dir = here.path("k")}), shuffle, {counting(6)}) == counting(6));
  }
}

TEST_CASE("a kernel folder that replaces nothing is refused") {
  Workspace here;
  const auto open = [&] { gpu::KernelLibrary{here.path("k")}; };
  check_refused(open, "cannot read the kernel folder");
  here.write("k/.keep", "");
  check_refused(open, "holds no file");
  here.write("k/fill.kernel", std::string("\xFF\xFEK\0", 4));
  check_refused(open, "not UTF-8");
  here.write("k/fill.kernel", "");
  here.write("k/im2col.kernal", "");
  check_refused(open, "im2col.kernal replaces nothing");
  check_refused(open, "im2col.kernel");
}

TEST_CASE("a kernel that does not build gives the compiler's log, and is compiled once") {
  Workspace here;
  here.write("k/channel_shuffle.kernel", "KERNEL { undeclared_name = 1; }");
  for (const std::string& api : built_apis()) {
    const auto backend = open_first(api, {.kernel_dir = here.path("k")});
    for (const char* part : {"channel_shuffle.kernel did not build", "undeclared_name"}) {
      CHECK_THROWS_WITH_AS(backend->configure(Case::parse(shuffle), {}), doctest::Contains(part),
                           DeviceError);
    }
    CHECK(backend->programs_built() == 1);
  }
}

TEST_CASE("an error from the driver names the call and the code") {
  const auto backend = open_first("opencl");
  gpu::Launch launch("channel_shuffle_block.cl", "no_such_entry");
  CHECK_THROWS_WITH_AS(backend->probe(launch.define("ELEMENT_BYTES", 4), {}),
                       "clCreateKernel answered CL_INVALID_KERNEL_NAME (-46)", DeviceError);
}

}  // namespace
}  // namespace opcts::testing
