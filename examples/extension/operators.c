/* Two operators that the suite does not have, each with its reference, its cases and a kernel. */
#include <opcts/plugin.h>

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* roll: rotates each row of a matrix. It moves data, so it is compared bit for bit. */

static const char* roll_shapes(const opcts_case* test, opcts_shape* inputs, opcts_shape* outputs) {
  (void)inputs;
  (void)outputs;
  if (test->inputs[0].dl.ndim != 2) return "the input must have rank 2";
  return opcts_integer(test, "shift", 0) >= 0 ? NULL : "shift must not be negative";
}

static const char* roll_reference(const opcts_case* test) {
  const DLTensor* input = &test->inputs[0].dl;
  const int64_t width = input->shape[1];
  const int64_t bytes = input->dtype.bits / 8;
  const int64_t shift = opcts_integer(test, "shift", 0);
  for (int64_t i = 0; i < input->shape[0] * width; ++i) {
    const int64_t target = i - i % width + (i + shift) % width;
    memcpy((char*)test->outputs[0].dl.data + target * bytes, (const char*)input->data + i * bytes, bytes);
  }
  return NULL;
}

static const char* roll_covers(const opcts_case* test, opcts_plan* plan) {
  (void)test;
  plan->takes_strides = true;
  plan->runs_parts = true;
  return NULL;
}

static char* element(const DLTensor* matrix, int64_t row, int64_t column) {
  return (char*)matrix->data +
         (row * matrix->strides[0] + column * matrix->strides[1]) * (matrix->dtype.bits / 8);
}

static const char* roll_run(const opcts_case* test) {
  const DLTensor* input = &test->inputs[0].dl;
  const int64_t width = input->shape[1];
  const int64_t back = width - opcts_integer(test, "shift", 0) % width;
  for (int64_t row = test->part.begin[0]; row < test->part.end[0]; ++row) {
    for (int64_t column = test->part.begin[1]; column < test->part.end[1]; ++column) {
      memcpy(element(&test->outputs[0].dl, row, column), element(input, row, (column + back) % width),
             input->dtype.bits / 8);
    }
  }
  return NULL;
}

/* row_dot: the dot product of each pair of rows. It is a sum of products, so it gets derived bounds. */

static const char* dot_shapes(const opcts_case* test, opcts_shape* inputs, opcts_shape* outputs) {
  (void)inputs;
  outputs[0].rank = 1;
  return test->inputs[0].dl.ndim == 2 ? NULL : "the inputs must have rank 2";
}

static int64_t dot_terms(const opcts_case* test) { return test->inputs[0].dl.shape[1]; }

static const char* dot_reference(const opcts_case* test) {
  const double* left = test->inputs[0].dl.data;
  const double* right = test->inputs[1].dl.data;
  double* output = test->outputs[0].dl.data;
  const int64_t* shape = test->inputs[0].dl.shape;
  for (int64_t i = 0; i < shape[0] * shape[1]; ++i) output[i / shape[1]] += left[i] * right[i];
  return NULL;
}

static const char* dot_covers(const opcts_case* test, opcts_plan* plan) {
  (void)test;
  plan->takes_strides = true;
  return NULL;
}

static const char* dot_run(const opcts_case* test) {
  const DLTensor* left = &test->inputs[0].dl;
  const DLTensor* output = &test->outputs[0].dl;
  for (int64_t row = 0; row < left->shape[0]; ++row) {
    float sum = 0;
    for (int64_t k = 0; k < left->shape[1]; ++k)
      sum += *(float*)element(left, row, k) * *(float*)element(&test->inputs[1].dl, row, k);
    ((float*)output->data)[row * output->strides[0]] = sum;
  }
  return NULL;
}

static const opcts_key roll_keys[] = {{"shift", "places to the right", OPCTS_INTEGERS, 1, "1"}};
static const char* const roll_cases[] = {"shape=1x1", "shape=3x7:shift=2", "shape=2x33:shift=40",
                                         "shape=0x4"};
static const char* const dot_cases[] = {"shape=1x1", "shape=5x17", "shape=300x129", "shape=2x0"};

static const opcts_operator operators[] = {
    {.name = "roll",
     .summary = "rotates each row of a matrix",
     .inputs = "input",
     .outputs = "output",
     .dtypes = "f32 f16 u8 qs8",
     .keys = roll_keys,
     .key_count = COUNT(roll_keys),
     .shapes = roll_shapes,
     .reference = roll_reference,
     .cases = roll_cases,
     .case_count = COUNT(roll_cases)},
    {.name = "row_dot",
     .summary = "the dot product of each pair of rows",
     .inputs = "left right",
     .outputs = "output",
     .dtypes = "f32",
     .shapes = dot_shapes,
     .reference = dot_reference,
     .terms = dot_terms,
     .cases = dot_cases,
     .case_count = COUNT(dot_cases)},
};

static const opcts_kernel kernels[] = {
    {.op = "roll", .covers = roll_covers, .run = roll_run},
    {.op = "row_dot", .covers = dot_covers, .run = dot_run},
};

const opcts_plugin* opcts_get_plugin(void) {
  static const opcts_plugin plugin = {.abi_version = OPCTS_ABI_VERSION,
                                      .name = "extension",
                                      .kernels = kernels,
                                      .kernel_count = COUNT(kernels),
                                      .operators = operators,
                                      .operator_count = COUNT(operators)};
  return &plugin;
}
