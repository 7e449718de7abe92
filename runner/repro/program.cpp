#include "opcts/runner/repro/program.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "opcts/runner/files.hpp"
#include "opcts/runner/repro/common_source.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {
namespace {

const std::map<std::string, MakeApiProgram>& api_programs() {
  static const std::map<std::string, MakeApiProgram> programs{{"opencl", opencl_program},
                                                              {"gles", gles_program}};
  return programs;
}

constexpr std::string_view readme = R"({name}

Written by opcts {version} with seed {seed}, for {device} ({driver}).
The kernel variant is '{variant}'. In this folder:

    {command}

It exits with 0 on a match, 1 on a mismatch or an error from the driver, and 2 if it cannot run.
An argument picks another device by part of its name.

Programs, as built:
{programs}
Launches (repro.c has their arguments):
{launches}
Buffers. Strides count elements, and a message's index counts from the first element:
{buffers}
Each round uploads every buffer, launches, and checks what comes back. Its files hold whole buffers, with their
memory padding and any guard bands:
  NAME.before.bin      what is uploaded; whatever is not input data is poison
  NAME.expected.bin    the reference's result
  NAME.low.bin         the lowest and the highest value that each element may hold
  NAME.high.bin
  NAME.first-part.*    the same after the first part of a split window
  NAME.others.bin      pairs of 64-bit words: an element, and one more bit pattern that it may hold
  NAME.rms.bin         what the bound on the root mean square error is checked with
)";

/// A string literal. Octal escapes keep a driver's text from ending it, or from forming a trigraph.
std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter < 0x7f && letter != '"' && letter != '\\' && letter != '?';
    quoted += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return quoted + "\"";
}

std::string literal_or_null(std::string_view text) { return text.empty() ? "NULL" : literal(text); }

std::string kernel_file(std::size_t program, const ApiProgram& api) {
  return fmt::format("kernel{}.{}", program, api.extension);
}

std::string launch_row(const Replay::Launch& launch) {
  constexpr std::array kinds{"BUFFER", "BITS32", "BITS64", "LOCAL_BYTES"};
  const gpu::BuiltLaunch& built = launch.built;
  std::string arguments;
  for (std::size_t i = 0; i < built.arguments.size(); ++i) {
    arguments +=
        fmt::format("{}{{{}, {}u}},", i % 6 == 0 ? "\n    " : " ",
                    kinds.at(static_cast<std::size_t>(built.arguments[i].kind)), built.arguments[i].value);
  }
  return fmt::format("  {{{}, {}, {{{}}}, {{{}}}, {{{}}}, {}, (const struct argument[]){{{}}}}},\n",
                     launch.program, literal(built.entry), fmt::join(built.global, ", "),
                     fmt::join(built.local, ", "), fmt::join(built.offset, ", "), built.arguments.size(),
                     arguments);
}

std::string tables(const Replay& replay, const ApiProgram& api) {
  std::string text = fmt::format("\nstatic const char device_name[] = {};\n", literal(replay.device.name));
  text +=
      fmt::format("enum {{ PROGRAMS = {}, BUFFERS = {} }};\n", replay.programs.size(), replay.buffers.size());
  text += "static const struct program programs[PROGRAMS + 1] = {\n";
  for (std::size_t i = 0; i < replay.programs.size(); ++i) {
    text += fmt::format("  {{{}, {}}},\n", literal(kernel_file(i, api)), literal(replay.programs[i].options));
  }
  text += "  {0}};\nstatic const struct buffer buffers[BUFFERS] = {\n";
  for (const Replay::Buffer& buffer : replay.buffers) {
    text += fmt::format("  {{{}, {}, {}, {}, {}, {:d}}},\n", literal(buffer.name), buffer.bytes,
                        buffer.first_byte, element_size(buffer.dtype), traits(buffer.dtype).precision,
                        buffer.is_input);
  }
  text += "};\nstatic const struct launch launches[] = {\n";
  for (const Replay::Launch& launch : replay.launches) text += launch_row(launch);
  text += "  {0}};\nstatic const struct step steps[] = {\n";
  for (const Replay::Step& step : replay.steps) {
    constexpr std::array kinds{"UPLOAD", "LAUNCH", "CHECK"};
    text +=
        fmt::format("  {{{}, {}, {}, {}, {}, {}, {}, {}}},\n", kinds.at(static_cast<std::size_t>(step.kind)),
                    step.index, step.count, literal_or_null(step.file), literal_or_null(step.high),
                    literal_or_null(step.others), literal_or_null(step.rms), step.rms_limit);
  }
  return text + "};\n";
}

std::string readme_text(const Replay& replay, const ApiProgram& api, const std::string& command) {
  std::string programs;
  for (std::size_t i = 0; i < replay.programs.size(); ++i) {
    programs += fmt::format("  {} with options '{}'\n", kernel_file(i, api), replay.programs[i].options);
  }
  std::string launches;
  for (const auto& [program, built] : replay.launches) {
    launches +=
        fmt::format("  {} of {}: global {}, local {}, offset {}\n", built.entry, kernel_file(program, api),
                    fmt::join(built.global, "x"), fmt::join(built.local, "x"), fmt::join(built.offset, "x"));
  }
  std::string buffers;
  for (const Replay::Buffer& buffer : replay.buffers) {
    buffers += fmt::format("  {}: {}; {} bytes, the first element at byte {}\n", buffer.name, buffer.layout,
                           buffer.bytes, buffer.first_byte);
  }
  return fmt::format(readme, fmt::arg("name", replay.case_name), fmt::arg("version", suite_version()),
                     fmt::arg("seed", replay.seed), fmt::arg("device", replay.device.name),
                     fmt::arg("driver", replay.device.driver), fmt::arg("variant", replay.variant),
                     fmt::arg("command", command), fmt::arg("programs", programs),
                     fmt::arg("launches", launches), fmt::arg("buffers", buffers));
}

}  // namespace

MakeApiProgram api_program_for(const std::string& api) {
  if (!api_programs().contains(api)) refuse("repro cannot write a program for a {} device", api);
  return api_programs().at(api);
}

std::string write_program(const Replay& replay, const std::filesystem::path& folder) {
  const ApiProgram api = api_program_for(replay.device.api)(replay);
  std::string command = fmt::format("cc repro.c -o repro {} && ./repro", api.libraries);
  for (std::size_t i = 0; i < replay.programs.size(); ++i)
    write_file(folder / kernel_file(i, api), replay.programs[i].source);
  write_file(folder / "repro.c",
             fmt::format("/* {}\n   {} */\n{}{}{}{}{}{}", replay.case_name, command, api.includes,
                         common_source::types, tables(replay, api), common_source::helpers, api.functions,
                         common_source::checks_and_main));
  write_file(folder / "README.txt", readme_text(replay, api, command));
  return command;
}

}  // namespace opcts::runner
