#include "opcts/runner/repro/program.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "opcts/runner/files.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {
namespace {

const std::map<std::string, MakeApiProgram>& api_programs() {
  static const std::map<std::string, MakeApiProgram> programs{{"opencl", opencl_program},
                                                              {"gles", gles_program}};
  return programs;
}

constexpr std::string_view types = R"(#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct program { const char *file, *options; };
/* `precision` is a float's significant bits, and 0 for an integer. */
struct buffer { const char *name; size_t bytes, first_byte; int width, precision; };
struct argument { enum { BUFFER, BITS32, BITS64, LOCAL_BYTES } kind; uint64_t value; };
struct launch {
  int program;
  const char *entry;
  size_t global[3], local[3], offset[3];
  int argument_count;
  const struct argument *arguments;
};
struct step {
  enum { UPLOAD, LAUNCH, CHECK } kind;
  int index, count;
  const char *file, *high, *others, *rms;
  double rms_limit;
};
)";

constexpr std::string_view helpers = R"(
static void stop(int code, const char *message, const char *detail) {
  fprintf(stderr, "%s%s\n", message, detail);
  exit(code);
}

/* The file's bytes, with a 0 after them. */
static char *load(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) stop(2, "run this in its own folder: cannot read ", path);
  *size = (size_t)ftell(file);
  rewind(file);
  char *data = calloc(*size + 1, 1);
  if (!data || fread(data, 1, *size, file) != *size) stop(2, "cannot read ", path);
  fclose(file);
  return data;
}
)";

constexpr std::string_view checks_and_main = R"(
static char *load_image(const char *path, const struct buffer *buffer) {
  size_t size;
  char *data = load(path, &size);
  if (size != buffer->bytes) stop(2, "this file has the wrong size: ", path);
  return data;
}

static uint64_t bits_at(const struct buffer *buffer, const void *data, size_t i) {
  if (buffer->width == 1) return ((const uint8_t *)data)[i];
  if (buffer->width == 2) return ((const uint16_t *)data)[i];
  return buffer->width == 4 ? ((const uint32_t *)data)[i] : ((const uint64_t *)data)[i];
}

/* Puts bit patterns on a circle in the order of their values. */
static uint64_t place(const struct buffer *buffer, uint64_t bits) {
  const uint64_t sign = (uint64_t)1 << (8 * buffer->width - 1);
  return buffer->precision == 0 ? bits : bits & sign ? ~bits : bits | sign;
}

static int is_other(const uint64_t *pairs, size_t count, size_t element, uint64_t bits) {
  size_t first = 0, end = count;
  while (first < end) {
    const size_t middle = (first + end) / 2;
    if (pairs[2 * middle] < element) first = middle + 1; else end = middle;
  }
  for (; first < count && pairs[2 * first] == element; ++first) {
    if (pairs[2 * first + 1] == bits) return 1;
  }
  return 0;
}

static double value_of(const struct buffer *buffer, uint64_t bits) {
  const int is_half = buffer->precision == 11;
  const uint32_t word = (uint32_t)(is_half ? (bits & 0x8000) << 16 | (bits & 0x7fff) << 13 : bits << (32 - 8 * buffer->width));
  float value;
  memcpy(&value, &word, sizeof value);
  return is_half ? value * 0x1p112 : value;
}

/* Each row of the file: an element, its exact value, its own rounding error, and the size of its terms. */
static int has_high_rms(const struct step *step, const void *got) {
  const struct buffer *buffer = &buffers[step->index];
  size_t size;
  double *rows = (double *)load(step->rms, &size), squares = 0;
  const size_t count = size / (4 * sizeof *rows);
  for (const double *row = rows; row < rows + 4 * count; row += 4) {
    const double error = value_of(buffer, bits_at(buffer, got, (size_t)row[0])) - row[1];
    const double excess = (error < 0 ? -error : error) - row[2];
    if (excess > 0 && row[3] > 0) squares += excess * excess / (row[3] * row[3]);
  }
  free(rows);
  if (squares <= count * step->rms_limit * step->rms_limit) return 0;
  printf("%s: the RMS error is past the bound of %g\n", step->rms, step->rms_limit);
  return 1;
}

static size_t check(const struct step *step) {
  const struct buffer *buffer = &buffers[step->index];
  const uint64_t all = ~(uint64_t)0 >> (64 - 8 * buffer->width);
  char *low = load_image(step->file, buffer), *high = load_image(step->high, buffer);
  char *got = calloc(buffer->bytes, 1);
  size_t wrong = 0, size = 0;
  uint64_t *others = step->others ? (uint64_t *)load(step->others, &size) : NULL;
  if (!got) stop(2, "out of memory", "");
  download(step->index, got);
  for (size_t i = 0; i < buffer->bytes / buffer->width; ++i) {
    const uint64_t bits = bits_at(buffer, got, i), from = bits_at(buffer, low, i), to = bits_at(buffer, high, i);
    const uint64_t start = place(buffer, from);
    if (((place(buffer, bits) - start) & all) <= ((place(buffer, to) - start) & all)) continue;
    if (is_other(others, size / 16, i, bits) || wrong++ >= 5) continue;
    printf("%s[%lld]: got 0x%llx, wanted 0x%llx", buffer->name, (long long)i - (long long)(buffer->first_byte / buffer->width),
           (unsigned long long)bits, (unsigned long long)from);
    printf(from == to ? "\n" : " to 0x%llx\n", (unsigned long long)to);
  }
  if (wrong > 0) printf("%s: %zu wrong elements\n", step->file, wrong);
  if (wrong == 0 && step->rms) wrong = has_high_rms(step, got);
  free(low), free(high), free(got), free(others);
  return wrong;
}

int main(int argc, char **argv) {
  size_t wrong = 0;
  setvbuf(stdout, NULL, _IONBF, 0);
  open_device(argc > 1 ? argv[1] : device_name);
  for (const struct step *step = steps; step < steps + sizeof steps / sizeof *steps; ++step) {
    if (step->kind == UPLOAD) {
      char *data = load_image(step->file, &buffers[step->index]);
      upload(step->index, data);
      free(data);
    }
    for (int i = 0; step->kind == LAUNCH && i < step->count; ++i) launch(&launches[step->index + i]);
    if (step->kind == CHECK) wrong += check(step);
  }
  puts(wrong > 0 ? "MISMATCH" : "match");
  return wrong > 0;
}
)";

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
memory padding and guard bands:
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
    text += fmt::format("  {{{}, {}, {}, {}, {}}},\n", literal(buffer.name), buffer.bytes, buffer.first_byte,
                        element_size(buffer.dtype), traits(buffer.dtype).precision);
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
             fmt::format("/* {}\n   {} */\n{}{}{}{}{}{}", replay.case_name, command, api.includes, types,
                         tables(replay, api), helpers, api.functions, checks_and_main));
  write_file(folder / "README.txt", readme_text(replay, api, command));
  return command;
}

}  // namespace opcts::runner
