#include <cerrno>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device_or_reference.hpp"
#include "opcts/runner/onnx/backend_test.hpp"
#include "opcts/runner/results/recorder.hpp"

namespace opcts::runner {
namespace {

class Onnx : public Command {
 public:
  std::string summary() const override {
    return "Runs ONNX backend tests against their stored outputs, on a device or on --device reference";
  }

  void declare(Arguments& arguments) override {
    arguments.positional("PATHS", "test folders, which hold model.onnx, or trees of them", paths_).required();
    device_.declare(arguments);
    recording_.declare(arguments);
  }

  ExitCode run() override {
    const std::vector<onnx::BackendTest> tests = onnx::find_backend_tests(paths_);
    backend_ = open_unless_reference(device_);
    Recorder recorder(recording_, {.command = "onnx",
                                   .device = device_of(backend_.get()),
                                   .kernel_dir = device_.kernel_dir,
                                   .kernel_digest = device_.kernel_digest()});
    for (const onnx::BackendTest& test : tests) {
      Result result = run_one(test.folder);
      result.name = test.name;
      result.fails_with |= Symptoms(result.status);
      if (is_failure(result.status)) result.rerun = rerun(test.folder);
      if (result.status == Status::skip) result.symptom = result.reason.substr(0, result.reason.find(": "));
      recorder.record(result);
    }
    const ExitCode code = recorder.finish();
    if (!bad_files_.empty())
      refuse("{} of the tests could not be read; the first: {}", bad_files_.size(), bad_files_[0]);
    return code;
  }

 private:
  /// A plug-in covers what it likes, while a driver must take every legal case.
  bool tests_plugin() const { return backend_ && !device_.plugin.empty(); }

  /// One damaged folder does not keep the others from running.
  Result run_one(const std::filesystem::path& folder) {
    onnx::BackendTestResult outcome;
    try {
      outcome = onnx::run_backend_test(folder, backend_.get(), tests_plugin() ? &device_.catalog() : nullptr);
    } catch (const Refusal& refusal) {
      bad_files_.push_back(fmt::format("{}: {}", folder.filename().string(), refusal.what()));
      return {.status = Status::error, .symptom = "bad file", .reason = refusal.what()};
    }
    if (outcome.verdict.device_error) {
      backend_.reset();
      backend_ = device_.open();
    }
    if (outcome.test) return result_of(*outcome.test, outcome.verdict);
    return {.status = outcome.verdict.status, .reason = outcome.verdict.reason};
  }

  std::string rerun(const std::filesystem::path& folder) const {
    std::vector<std::string> words = device_.words();
    words.insert(words.begin(), {program_invocation_name, "onnx", folder.string()});
    return shell_line(words);
  }

  std::vector<std::string> paths_;
  DeviceOptions device_;
  RecorderOptions recording_;
  std::unique_ptr<Backend> backend_;
  std::vector<std::string> bad_files_;
};

}  // namespace

void add_onnx(Registry<CommandPointer>& registry) { registry.add("onnx", std::make_unique<Onnx>()); }

}  // namespace opcts::runner
