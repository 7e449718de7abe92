#include "opcts/runner/cli/program.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "opcts/runner/command.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {
namespace {

void add_argument(CLI::App& parser, const Argument& argument) {
  const bool is_positional = !argument.name.starts_with("-");
  if (!is_positional && argument.placeholder.empty()) {
    parser.add_flag_callback(
        argument.name, [take = argument.take] { take(""); }, argument.help);
    return;
  }
  const CLI::callback_t take_all = [take = argument.take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  CLI::Option* option = parser.add_option(argument.name, take_all, argument.help);
  option->type_name(argument.placeholder)->required(argument.is_required)->envname(argument.environment);
  if (!argument.is_repeated) return;
  option->take_all();
  if (is_positional) option->expected(1, -1)->allow_extra_args();
}

ExitCode parse_and_run(int argc, char** argv) {
  CLI::App parser(
      "Runs neural-network operators on a GPU driver and on a CPU reference, and says where they differ.",
      "opcts");
  parser.set_version_flag("--version", fmt::format("opcts {}", suite_version()));
  parser.footer("Exit codes: 0 everything ran as expected; 1 something failed; 2 it could not run.");
  parser.require_subcommand(1);
  std::vector<std::string> listed;
  for (const std::string& name : commands().names()) {
    Command& command = *commands().at(name);
    CLI::App* subparser = parser.add_subcommand(name, command.summary());
    subparser->group(command.summary().empty() ? "" : "Commands");
    if (!command.summary().empty()) listed.push_back(name);
    Arguments arguments;
    command.declare(arguments);
    for (const Argument& argument : arguments.all()) add_argument(*subparser, argument);
  }
  if (argc < 2) refuse("name a command\n{}", parser.help());
  if (argv[1][0] != '-' && commands().find(argv[1]) == nullptr) refuse_unknown("command", argv[1], listed);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return ExitCode::as_expected;
  } catch (const CLI::ParseError& error) {
    refuse("{} (see --help)", error.what());
  }
  return commands().at(parser.get_subcommands().front()->get_name())->run();
}

}  // namespace

int run_program(int argc, char** argv) {
  std::string cause;
  try {
    const ExitCode code = parse_and_run(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(code);
    cause = "cannot write to standard output";
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  std::fflush(stdout);
  std::fputs(("opcts: " + cause + "\n").c_str(), stderr);
  return static_cast<int>(ExitCode::could_not_run);
}

}  // namespace opcts::runner
