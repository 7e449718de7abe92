#include <cerrno>
#include <set>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/selection.hpp"
#include "opcts/runner/vectors/accuracy_words.hpp"
#include "opcts/runner/vectors/manifest.hpp"

namespace opcts::runner {
namespace {

/// A .npy file is dense and wholly valid, so of the fixture's keys only those that pick the data are kept.
std::string dense_name(const Case& test) {
  return Case::parse(test.problem_name())
      .set("fill", test.value("fill"))
      .set("runs", test.value("runs"))
      .name();
}

class Export : public Command {
 public:
  std::string summary() const override {
    return "Writes test vectors, for a target that cannot run this program";
  }

  void declare(Arguments& arguments) override {
    selection_.declare(arguments);
    declare_out(arguments, out_).required();
    declare_seed(arguments, seed_);
    declare_accuracy(arguments, accuracy_);
    declare_plugin(arguments, plugin_);
  }

  ExitCode run() override {
    parse_accuracy(accuracy_);
    std::set<std::string> names;
    Selection(selection_).for_each(datasets::EveryCase(), [&](const Case& test) {
      names.insert(dense_name(test));
    });
    make_output_folder(out_);
    VectorWriter writer(out_, seed_, accuracy_);
    for (const std::string& name : names) {
      try {
        writer.add(Case::parse(name));
      } catch (const Unsupported& lack) {
        fmt::print("Left out {}: {}\n", name, lack.what());
      }
    }
    if (writer.cases() == 0) refuse("every case was left out");
    writer.finish();
    fmt::print(
        "Wrote {} of {}. Save each output at the path that manifest.json gives it, then run: "
        "{}\n",
        counted(writer.vectors(), "vector"), counted(writer.cases(), "case"),
        shell_line({program_invocation_name, "check", out_}));
    return ExitCode::as_expected;
  }

 private:
  SelectionOptions selection_;
  std::string out_;
  std::string plugin_;
  std::uint64_t seed_ = default_seed;
  std::vector<std::string> accuracy_;
};

}  // namespace

void add_export(Registry<CommandPointer>& registry) { registry.add("export", std::make_unique<Export>()); }

}  // namespace opcts::runner
