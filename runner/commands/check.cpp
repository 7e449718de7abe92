#include <algorithm>
#include <cerrno>

#include "opcts/core/filter.hpp"
#include "opcts/fixtures/host_memory.hpp"
#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/npy/reader.hpp"
#include "opcts/runner/results/recorder.hpp"
#include "opcts/runner/vectors/accuracy_words.hpp"
#include "opcts/runner/vectors/manifest.hpp"
#include "opcts/runner/vectors/stored_output.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;
using validation::Check;

void judge_file(const fs::path& path, const std::string& name, const Expected& expected,
                const validation::Tolerance& tolerance, fixtures::Verdict& verdict) {
  try {
    if (!judge_stored(name, npy::Reader(path).read(expected.value.info()), expected, tolerance, verdict))
      verdict.failures.back().detail += fmt::format(" (in {})", path.string());
  } catch (const Refusal& refusal) {
    verdict.status = Status::fail;
    verdict.failures.push_back(
        fs::exists(path) ? validation::Failure{Check::shape, name, refusal.what()}
                         : validation::Failure{Check::unwritten, name, path.string() + " is missing"});
  }
}

class CheckVectors : public Command {
 public:
  std::string summary() const override {
    return "Judges the outputs that were saved into an exported folder";
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "the folder that export wrote", folder_).required();
    arguments.positional("CASES", "filters and case names; by default, every exported case", words_);
    declare_accuracy(arguments, declared_);
    recording_.declare(arguments);
    declare_plugin(arguments, plugin_);
  }

  ExitCode run() override {
    manifest_ = read_manifest(folder_);
    if (declared_.empty()) declared_ = manifest_.accuracy;
    accuracy_ = parse_accuracy(declared_);
    if (!words_.empty()) keep_selected();
    const DeviceInfo device{.api = "files", .id = "files", .name = "saved outputs", .driver = folder_};
    Recorder recorder(recording_, {.command = "check", .device = device, .seed = manifest_.seed});
    for (const Manifest::Entry& entry : manifest_.entries) {
      const Case test = Case::parse(entry.case_name);
      Result result = result_of(test, judge(test, entry));
      if (is_failure(result.status)) result.rerun = rerun(test);
      recorder.record(result);
    }
    return recorder.finish();
  }

 private:
  void keep_selected() {
    std::vector<bool> wanted(manifest_.entries.size());
    for (const std::string& word : words_) {
      const bool is_name = Filter::names_one_case(word);
      const std::string name = is_name ? Case::parse(word).name() : "";
      const Filter filter(is_name ? "*" : word);
      bool matched = false;
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string& candidate = manifest_.entries[i].case_name;
        if (is_name ? candidate == name : filter.matches(Case::parse(candidate))) wanted[i] = matched = true;
      }
      if (!matched) refuse("'{}' matches no case in {}", word, folder_);
    }
    std::vector<Manifest::Entry> kept;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i]) kept.push_back(std::move(manifest_.entries[i]));
    }
    manifest_.entries = std::move(kept);
  }

  /// The expected outputs are computed again, so that nothing in the folder can loosen the verdict.
  fixtures::Verdict judge(const Case& test, const Manifest::Entry& entry) const try {
    fixtures::require_host_memory(fixtures::host_bytes_for(test.signature()));
    if (is_own_version() && datasets::rounds_of(test).size() != entry.vectors.size()) refuse_other_data(test);
    if (entry.vectors.empty()) refuse_other_data(test);
    fixtures::Verdict verdict{.configuration = Configuration{.accuracy = accuracy_}};
    for (const Manifest::Vector& vector : entry.vectors) {
      const fixtures::Vectors data =
          fixtures::make_vectors(test, vector.round, inputs_of(test, vector), accuracy_);
      for (std::size_t output = 0; output < data.expected.size(); ++output) {
        const std::string& name = test.contract().outputs[output];
        judge_file(file_of(vector, name), name, data.expected[output], data.tolerances[output], verdict);
      }
      if (verdict.status == Status::pass) continue;
      verdict.failed_round = vector.round;
      break;
    }
    return verdict;
  } catch (const Unsupported& lack) {
    return {.status = Status::skip, .reason = lack.what()};
  }

  bool is_own_version() const { return manifest_.suite_version == suite_version(); }

  fs::path file_of(const Manifest::Vector& vector, const std::string& tensor) const {
    return fs::path(folder_) / vector.folder / (tensor + ".npy");
  }

  /// Another version of the suite may have generated other data, so then the exported files come first.
  std::vector<Tensor> inputs_of(const Case& test, const Manifest::Vector& vector) const {
    const std::vector<TensorInfo> infos = test.signature().inputs;
    std::vector<Tensor> inputs;
    for (std::size_t i = 0; !is_own_version() && i < infos.size(); ++i) {
      const fs::path path = file_of(vector, test.contract().inputs[i]);
      if (fs::exists(path)) inputs.push_back(npy::Reader(path).read(infos[i]));
    }
    const auto is_exported = [&] {
      return inputs.size() == infos.size() && input_digest(inputs) == vector.digest;
    };
    if (!is_exported()) inputs = datasets::make_inputs(test, vector.round, manifest_.seed);
    if (!is_exported()) refuse_other_data(test);
    return inputs;
  }

  [[noreturn]] void refuse_other_data(const Case& test) const {
    refuse(
        "{} was exported with other inputs for {} than this program generates: put back the input files that "
        "opcts {} wrote, or export again",
        folder_, test.name(), manifest_.suite_version);
  }

  std::string rerun(const Case& test) const {
    std::vector<std::string> words{program_invocation_name, "check", folder_, test.name()};
    for (const std::string& word : declared_) words.insert(words.end(), {"--accuracy", word});
    if (!plugin_.empty()) words.insert(words.end(), {"--plugin", plugin_});
    return shell_line(words);
  }

  std::string folder_;
  std::string plugin_;
  std::vector<std::string> words_;
  std::vector<std::string> declared_;
  RecorderOptions recording_;
  Manifest manifest_;
  Accuracy accuracy_;
};

}  // namespace

void add_check(Registry<CommandPointer>& registry) {
  registry.add("check", std::make_unique<CheckVectors>());
}

}  // namespace opcts::runner
