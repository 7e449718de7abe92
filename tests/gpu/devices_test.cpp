#include "harness.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

std::vector<DeviceInfo> machine() {
  return {
      {.api = "opencl", .id = "opencl:0.0", .name = "Emulator 7"},
      {.api = "opencl", .id = "opencl:1.0", .name = "Host Cores", .capabilities = {"cpu"}},
      {.api = "opencl", .id = "opencl:2.0", .name = "Card 4090", .is_gpu = true},
      {.api = "gles", .id = "gles:0", .name = "softpipe", .capabilities = {"cpu"}},
      {.api = "gles", .id = "gles:1", .name = "Card 4090/PCIe", .is_gpu = true},
  };
}

TEST_CASE("a device is chosen by index, id, part of a name, kind or API") {
  const std::vector<std::pair<std::string, std::string>> choices{
      {"0", "opencl:0.0"},    {"3", "gles:0"},       {"GLES:1", "gles:1"},  {" host ", "opencl:1.0"},
      {"4090", "opencl:2.0"}, {"gpu", "opencl:2.0"}, {"cpu", "opencl:1.0"}, {"opencl", "opencl:2.0"},
      {"gles", "gles:1"},     {"any", "opencl:2.0"}, {"pcie", "gles:1"}};
  for (const auto& choice : choices) CHECK(gpu::choose_device(choice.first, machine()).id == choice.second);
}

TEST_CASE("the choice of a device never falls back") {
  std::vector<DeviceInfo> devices = machine();
  devices.erase(devices.begin() + 2);
  for (const char* part : {"there is no OpenCL GPU", "1  opencl:1.0  Host Cores", "--device any"}) {
    check_refused([&] { gpu::choose_device("gpu", devices); }, part);
  }
  CHECK(gpu::choose_device("any", devices).id == "gles:1");
  CHECK(gpu::choose_device("opencl", devices).id == "opencl:0.0");
  for (const char* selector : {"7", "", "radeon", "opencl:9.9"}) {
    check_refused([&] { gpu::choose_device(selector, devices); }, "no device matches");
  }
  check_refused([] { gpu::choose_device("any", {}); }, "offers no device");
}

TEST_CASE("a device that is not there cannot be opened") {
  for (const std::string& api : built_apis()) {
    check_refused([&] { gpu::open_backend({.api = api, .id = api + ":99"}); }, "there is no device");
  }
  check_refused([] { gpu::open_backend({.api = "metal"}); }, "no back end for 'metal'");
  check_refused([] { gpu::catalog("opengl"); }, "opencl");
}

constexpr const char* small_case = "channel_shuffle:shape=1x6x1x1:groups=2";

TEST_CASE("a machine with no driver for one API runs the other") {
  Workspace here;
  here.write("none/.keep", "");
  std::vector<std::string> apis = built_apis();
  std::string missing;
  SUBCASE("no OpenCL platform") {
    missing = "opencl";
    here.environment["OCL_ICD_VENDORS"] = here.path("none");
  }
  SUBCASE("an OpenCL loader that does not load") {
    missing = "opencl";
    here.write("none/libOpenCL.so.1", "");
  }
  SUBCASE("no EGL driver") {
    missing = "gles";
    here.environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = here.path("none/none.json");
  }
  SUBCASE("an EGL library that does not load") {
    missing = "gles";
    here.write("none/libEGL.so.1", "");
  }
  here.environment["LD_LIBRARY_PATH"] = here.path("none");
  check_could_not_run(here.opcts({"run", small_case, "--device", missing}), "no device matches");
  std::erase(apis, missing);
  for (const std::string& api : apis) {
    const Outcome outcome = here.opcts({"run", small_case, "--device", "any"});
    check_exit(outcome, 0);
    check_contains(outcome.out, "(" + api + ":");
  }
}

TEST_CASE("a driver that offers no device is explained") {
  Workspace here;
  here.write("vendors/.keep", "");
  here.environment["OCL_ICD_VENDORS"] = here.path("vendors");
  here.environment["LD_LIBRARY_PATH"] = here.path();
  const auto build = [&](const std::string& script) { check_exit(here.execute({"sh", "-ec", script}), 0); };
  std::string cause;
  SUBCASE("none is registered") { cause = "No .icd file in " + here.path("vendors").string(); }
  SUBCASE("the folder is misspelt") {
    here.environment["OCL_ICD_VENDORS"] = here.path("venders");
    cause = "venders, which is no folder";
  }
  SUBCASE("its library is gone") {
    here.write("vendors/gone.icd", "libgone.so\n");
    cause = "gone.icd does not load: libgone.so";
  }
  SUBCASE("it needs a newer C++ runtime") {
    here.write("future/versions", "GLIBCXX_9.9 { novelty; };");
    here.write("future/runtime.c", "int novelty;");
    here.write("driver.c", "extern int novelty; int use(void) { return novelty; }");
    build(
        "cc -shared future/runtime.c -Wl,-soname,libstdc++.so.6,--version-script,future/versions -o "
        "future/runtime.so;"
        "cc -shared -fPIC driver.c future/runtime.so -o libdriver.so");
    here.write("vendors/new.icd", "libdriver.so\n");
    cause = "Put a newer libstdc++.so.6 in LD_PRELOAD";
  }
  SUBCASE("NVIDIA's has no .icd file") {
    build("cc -shared -x c /dev/null -o libnvidia-opencl.so.1");
    cause = "write libnvidia-opencl.so.1 into";
  }
  check_could_not_run(here.opcts({"run", small_case, "--device", "gpu"}), cause);
  check_contains(here.opcts({"devices"}).err, cause);
}

}  // namespace
}  // namespace opcts::testing
