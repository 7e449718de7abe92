#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/repro/program.hpp"
#include "opcts/runner/selection.hpp"

namespace opcts::runner {
namespace {

class Repro : public Command {
 public:
  std::string summary() const override {
    return "Writes a stand-alone C program that runs and checks one case";
  }

  void declare(Arguments& arguments) override {
    arguments.positional("CASE", "a case name, with shape=", name_).required();
    declare_out(arguments, out_).required();
    device_.declare(arguments);
    declare_seed(arguments, seed_);
    arguments.option("--max-group", "N",
                     "the most work-items in a group, where the built kernel allows fewer than the device",
                     max_group_, 1, any_group);
  }

  ExitCode run() override {
    if (!Filter::names_one_case(name_))
      refuse("repro takes one case, with shape=, and '{}' is a filter", name_);
    const std::unique_ptr<Backend> backend = device_.open();
    const std::string& api = backend->device().api;
    api_program_for(api);
    const Case test = Case::parse(name_);
    validate(test);
    require_runnable(device_.catalog(api), test);
    fmt::print("{}\n", describe(backend->device()));
    const Replay replay = record_replay(dynamic_cast<gpu::GpuBackend&>(*backend), device_.kernel_dir,
                                        max_group_, test, seed_, out_);
    fmt::print("To run it: {} && {}\n", shell_line({"cd", out_}), write_program(replay, out_));
    return ExitCode::as_expected;
  }

 private:
  static constexpr int any_group = 1 << 30;

  std::string name_;
  std::string out_;
  DeviceOptions device_;
  std::uint64_t seed_ = default_seed;
  int max_group_ = any_group;
};

}  // namespace

void add_repro(Registry<CommandPointer>& registry) { registry.add("repro", std::make_unique<Repro>()); }

}  // namespace opcts::runner
