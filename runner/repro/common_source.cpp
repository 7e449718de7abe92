#include "opcts/runner/repro/common_source.hpp"

namespace opcts::runner::common_source {

const std::string_view types = R"(#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct program { const char *file, *options; };
/* `precision` is a float's significant bits, and 0 for an integer. */
struct buffer { const char *name; size_t bytes, first_byte; int width, precision, is_input; };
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

const std::string_view helpers = R"(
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

const std::string_view checks_and_main = R"(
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

}  // namespace opcts::runner::common_source
