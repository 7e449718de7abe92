/* What a plug-in for opcts implements. docs/plugins.md is the manual.
 *
 * A plug-in is a shared library that defines opcts_get_plugin(). It links to nothing of opcts.
 * A callback returns NULL when all is well, or else a message that stays valid until the next call.
 * Calls come one at a time, and no C++ exception may leave them. */
#ifndef OPCTS_PLUGIN_H
#define OPCTS_PLUGIN_H

#include <dlpack/dlpack.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a struct here does. A plug-in built for another version is refused. */
#define OPCTS_ABI_VERSION 1
#define OPCTS_MAX_RANK 6
/* Of inputs, and of outputs. */
#define OPCTS_MAX_TENSORS 16

/* Elements around the last two axes. */
typedef struct {
  int64_t top, left, bottom, right;
} opcts_border;

/* The coordinates with begin <= x < end on every axis. */
typedef struct {
  int64_t begin[OPCTS_MAX_RANK], end[OPCTS_MAX_RANK];
} opcts_box;

typedef struct {
  /* Host memory. `data` is the first element, or NULL before the operator runs; `byte_offset` is 0.
   * `shape` and `strides` are never NULL, count elements, and are in the layout's own order. */
  DLTensor dl;
  /* As in a case name: "f32", "qu8". */
  const char* dtype;
  /* real = scale * (stored - zero_point). No scales for a plain dtype; one, or one for each output channel.
   */
  const float* scales;
  int64_t scale_count;
  int64_t zero_point;
  /* The allocation that holds the tensor. Guard bands lie on either side. */
  void* allocation;
  int64_t allocation_bytes;
  opcts_border padding;
  /* Outside it an input holds poison, and an output is not compared. */
  opcts_box valid;
} opcts_tensor;

/* A key of the case. A list such as stride=2 is expanded to one number for each axis. */
typedef struct {
  const char* name;
  /* As in a case name. */
  const char* text;
  /* `count` numbers are in one of these; both are NULL for a word. */
  const int64_t* integers;
  const float* reals;
  int64_t count;
} opcts_parameter;

typedef struct {
  const char* op;
  /* Whether rank-4 tensors have their channels last. */
  bool nhwc;
  const opcts_parameter* parameters;
  int32_t parameter_count;
  /* In the order of `opcts ops NAME`. */
  const opcts_tensor* inputs;
  int32_t input_count;
  const opcts_tensor* outputs;
  int32_t output_count;
  /* The coordinates of the outputs to write: all of them, unless the plan has `runs_parts`. Outputs that are
   * pieces of one tensor count in that tensor's coordinates. */
  opcts_box part;
  /* The plan's `scratch_bytes`, with any contents. */
  void* scratch;
} opcts_case;

enum {
  /* Products and sums in f32 or wider, in any order. */
  OPCTS_SUMS_F32,
  /* Accumulated in the tensors' own type. */
  OPCTS_SUMS_NARROW,
  /* Reordered by algebra: Winograd, FFT. */
  OPCTS_SUMS_TRANSFORMED
};

/* What a kernel declares. It starts as all zeros: dense tensors, the whole window, IEEE arithmetic. */
typedef struct {
  /* It follows `dl.strides`, so it gets memory padding and views too. */
  bool takes_strides;
  /* It writes only `part`, so it gets split windows too. */
  bool runs_parts;
  /* Memory padding that it may read, and in an output overwrite. */
  opcts_border input_padding[OPCTS_MAX_TENSORS];
  opcts_border output_padding[OPCTS_MAX_TENSORS];
  int64_t scratch_bytes;

  /* The accuracy class, from which the tolerances are derived. */
  int32_t sums;
  bool truncates;
  bool flushes_subnormals;
  bool lacks_infinities_and_nans;
} opcts_plan;

/* One implementation of one operator. */
typedef struct {
  const char* op;
  /* Optional: its name for variant=. variant=auto takes the first kernel that covers the case. */
  const char* variant;
  /* Fills in the plan, or says why the kernel does not cover the case, which is then left out of the levels.
   * It runs without open(), and must give the same answer on every machine. */
  const char* (*covers)(const opcts_case* test, opcts_plan* plan);
  /* Optional: what this device lacks for a covered case, which is then a skip. */
  const char* (*lacks)(const opcts_case* test);
  /* Computes the outputs, and returns when they are in host memory. A message is the case's error. */
  const char* (*run)(const opcts_case* test);
} opcts_kernel;

enum { OPCTS_INTEGERS, OPCTS_REALS, OPCTS_WORD };

/* A parameter of a new operator. */
typedef struct {
  const char* name;
  const char* help;
  int32_t type;
  /* How many numbers; 0 for a list of any length. */
  int32_t length;
  /* The default as in a case name, or NULL if it is required. For a word, the choices, default first. */
  const char* values;
} opcts_key;

typedef struct {
  int32_t rank;
  int64_t extents[OPCTS_MAX_RANK];
} opcts_shape;

/* An operator that the suite does not have. Lists of names are separated by spaces, and every tensor has the
 * first input's dtype and quantization. */
typedef struct {
  const char* name;
  const char* summary;
  const char* inputs;
  const char* outputs;
  const char* dtypes;
  const opcts_key* keys;
  int32_t key_count;
  /* Given only the first input, sets the shapes of the other inputs and of the outputs, or names the rule
   * that the case breaks. Every shape starts as the first input's. */
  const char* (*shapes)(const opcts_case* test, opcts_shape* inputs, opcts_shape* outputs);
  /* Writes the right answer. Tensors are dense and wholly valid, and outputs start as zero. */
  const char* (*reference)(const opcts_case* test);
  /* NULL for an operator that moves or selects data, and is compared bit for bit. For a float sum of
   * products, the most products in one sum; `reference` then gets every tensor as doubles, whatever the
   * dtype, and runs a second time on the absolute values, which gives the size of the rounding errors. */
  int64_t (*terms)(const opcts_case* test);
  /* Shapes and parameters, such as "shape=2x3x5:shift=1". The levels cross them with dtypes and memory
   * layouts. */
  const char* const* cases;
  int32_t case_count;
} opcts_operator;

typedef struct {
  /* OPCTS_ABI_VERSION. */
  int32_t abi_version;
  /* The device's name in reports and baselines. */
  const char* name;
  /* Optional: starts the device, and may point `driver` at a text that gives its version. It is called again
   * after a kernel's error. */
  const char* (*open)(const char** driver);
  const opcts_kernel* kernels;
  int32_t kernel_count;
  const opcts_operator* operators;
  int32_t operator_count;
} opcts_plugin;

__attribute__((visibility("default"))) const opcts_plugin* opcts_get_plugin(void);

/* The accessors end the process if the operator has no such key, or no such number. */
static inline const opcts_parameter* opcts_find(const opcts_case* test, const char* key) {
  for (int32_t i = 0; i < test->parameter_count; ++i) {
    if (strcmp(test->parameters[i].name, key) == 0) return &test->parameters[i];
  }
  fprintf(stderr, "the plug-in asked for the key '%s', which %s does not have\n", key, test->op);
  abort();
}

static inline int64_t opcts_integer(const opcts_case* test, const char* key, int index) {
  const opcts_parameter* parameter = opcts_find(test, key);
  if (parameter->integers && index >= 0 && index < parameter->count) return parameter->integers[index];
  fprintf(stderr, "the plug-in asked for integer %d of %s=%s\n", index, key, parameter->text);
  abort();
}

/* Whether the key has this text, as in opcts_is(test, "dtype", "f32"). */
static inline bool opcts_is(const opcts_case* test, const char* key, const char* text) {
  return strcmp(opcts_find(test, key)->text, text) == 0;
}

#ifdef __cplusplus
}
#endif

#endif
