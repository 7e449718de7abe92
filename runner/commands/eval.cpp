#include <filesystem>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device_or_reference.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/npy/inputs.hpp"
#include "opcts/runner/npy/writer.hpp"
#include "opcts/runner/selection.hpp"

namespace opcts::runner {
namespace {

using fixtures::Status;

class Eval : public Command {
 public:
  Eval() { device_.selector = reference_selector; }

  std::string summary() const override { return "Computes an operator on your own .npy files"; }

  void declare(Arguments& arguments) override {
    arguments.positional("OPERATOR", "with its parameters, such as channel_shuffle:groups=3", name_)
        .required();
    arguments.option("--in", "NAME=FILE", "an input's .npy file, which gives its shape and dtype", inputs_);
    arguments.positional("INPUTS", "more NAME=FILE", inputs_);
    declare_out(arguments, out_).required();
    device_.declare(arguments);
  }

  ExitCode run() override {
    Case test = Case::parse(name_);
    if (!test.is_default("valid")) refuse("eval takes no valid=: every element of a file counts as valid");
    const std::vector<Tensor> inputs = npy::read_inputs(test, inputs_);
    const std::unique_ptr<Backend> backend = open_unless_reference(device_);
    fmt::print("{}\nCase: {}\n", describe(device_of(backend.get())), test.name());
    make_output_folder(out_);
    if (backend) return run_on_device(*backend, test, inputs);
    const std::vector<Expected> expected = reference::expect(test, inputs);
    for (std::size_t i = 0; i < expected.size(); ++i) write(test, i, expected[i].value);
    return ExitCode::as_expected;
  }

 private:
  ExitCode run_on_device(Backend& backend, const Case& test, const std::vector<Tensor>& inputs) const {
    require_runnable(device_.catalog(backend.device().api), test);
    // Data that the reference refuses, such as an index out of range, must not reach a device.
    fixtures::Vectors vectors = fixtures::make_vectors(test, inputs, {});
    const auto for_device = [&](const Accuracy& accuracy) {
      return accuracy == Accuracy{} ? std::move(vectors) : fixtures::make_vectors(test, inputs, accuracy);
    };
    std::vector<Tensor> outputs;
    const fixtures::Verdict verdict = fixtures::judge(backend, test, for_device, outputs);
    if (verdict.status == Status::skip) refuse("the device cannot run this: {}", verdict.reason);
    for (std::size_t i = 0; i < outputs.size(); ++i) write(test, i, outputs[i]);
    if (verdict.status == Status::pass) {
      fmt::print("The device agrees with the reference.\n");
      return ExitCode::as_expected;
    }
    fmt::print("{} {}\n{}\n", to_string(verdict.status), test.name(), describe(verdict));
    return ExitCode::failed;
  }

  void write(const Case& test, std::size_t output, const Tensor& tensor) const {
    const std::filesystem::path path =
        std::filesystem::path(out_) / (test.contract().outputs[output] + ".npy");
    npy::write(path, tensor);
    fmt::print("Wrote {} ({})\n", path.string(), to_string(tensor.info()));
  }

  std::string name_;
  std::vector<std::string> inputs_;
  std::string out_;
  DeviceOptions device_;
};

}  // namespace

void add_eval(Registry<CommandPointer>& registry) { registry.add("eval", std::make_unique<Eval>()); }

}  // namespace opcts::runner
