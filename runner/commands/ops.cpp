#include <algorithm>

#include "opcts/core/contract.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"

namespace opcts::runner {
namespace {

std::string values_taken(const Key& key) {
  std::vector<std::string> choices = key.words;
  if (key.numbers != Key::Numbers::none) {
    const std::string number = key.numbers == Key::Numbers::integers ? "N" : "REAL";
    choices.push_back(key.length == 0 ? number + "x..." : join(std::vector(key.length, number), "x"));
  }
  return choices.empty() ? "NAME" : join(choices, "|");
}

void print_keys(const Contract& contract, KeyRole role, std::string_view title) {
  fmt::print("\n{}:\n", title);
  for (const Key& key : contract.keys) {
    if (key.role != role) continue;
    const std::string fallback = key.fallback ? "default " + key.format(*key.fallback) : "required";
    fmt::print("  {}={} ({})\n      {}\n", key.name, key.name == "dtype" ? "DTYPE" : values_taken(key),
               fallback, key.help);
  }
}

// A long list is numbered, so its ends say it all.
std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t longest = 16;
  return names.size() > longest ? fmt::format("{} {} ... {}", names[0], names[1], names.back())
                                : join(names, " ");
}

void print_contract(const Contract& contract) {
  fmt::print("{}: {}\n\nInputs:  {}\nOutputs: {}\nDtypes: ", contract.name, contract.summary,
             listed(contract.inputs), listed(contract.outputs));
  for (const DType dtype : contract.dtypes) fmt::print(" {}", to_string(dtype));
  fmt::print("\n");
  print_keys(contract, KeyRole::problem, "Parameters (one number stands for every axis)");
  if (!contract.rules.empty()) fmt::print("\nRules:\n");
  for (const std::string_view rule : contract.rules) fmt::print("  {}\n", rule);
  print_keys(contract, KeyRole::fixture, "How a case is filled, laid out and run");
  print_keys(contract, KeyRole::driver, "Paths through the driver");
}

class Ops : public Command {
 public:
  std::string summary() const override {
    return "Lists the operators; for one, its inputs, parameters, dtypes and rules";
  }

  void declare(Arguments& arguments) override {
    arguments.positional("NAME", "an operator", name_);
    declare_plugin(arguments, plugin_);
  }

  ExitCode run() override {
    if (!name_.empty()) {
      print_contract(contracts().at(lower_case(name_)));
      return ExitCode::as_expected;
    }
    const std::vector<std::string> names = contracts().names();
    const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
    for (const std::string& name : names)
      fmt::print("{:{}}  {}\n", name, width, contracts().at(name).summary);
    return ExitCode::as_expected;
  }

 private:
  std::string name_;
  std::string plugin_;
};

}  // namespace

void add_ops(Registry<CommandPointer>& registry) { registry.add("ops", std::make_unique<Ops>()); }

}  // namespace opcts::runner
