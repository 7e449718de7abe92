/* An operator that copies a row, and a kernel that misbehaves as the variable PROBE says. */
#include <opcts/plugin.h>
#include <unistd.h>

static bool probes(const char* behaviour) {
  const char* chosen = getenv("PROBE");
  return chosen != NULL && strcmp(chosen, behaviour) == 0;
}

static const char* shapes(const opcts_case* test, opcts_shape* inputs, opcts_shape* outputs) {
  (void)inputs;
  if (probes("rank")) outputs[0].rank = 7;
  return test->inputs[0].dl.ndim == 1 ? NULL : "the input must be a row";
}

static const char* copy(const opcts_case* test) {
  memcpy(test->outputs[0].dl.data, test->inputs[0].dl.data, test->inputs[0].dl.shape[0]);
  return NULL;
}

static const char* covers(const opcts_case* test, opcts_plan* plan) {
  if (probes("only u8") && !opcts_is(test, "dtype", "u8")) return "only u8";
  if (probes("short") && test->inputs[0].dl.shape[0] > 8) return "only short rows";
  plan->output_padding[0].right = probes("padded") ? 1 : 0;
  plan->scratch_bytes = 8;
  plan->sums = probes("class") ? 9 : OPCTS_SUMS_F32;
  return NULL;
}

static const char* lacks(const opcts_case* test) {
  return probes("lacks") && opcts_is(test, "dtype", "qs8") ? "a quantizer" : NULL;
}

static const char* run(const opcts_case* test) {
  const opcts_tensor* input = &test->inputs[0];
  const int64_t length = input->dl.shape[0];
  char* output = test->outputs[0].dl.data;
  copy(test);
  memset(test->scratch, 0, probes("scratch") ? 9 : 8);
  if (probes("wrong") || probes("wrong and overrun")) output[0] = (char)(output[0] ^ 1);
  if (probes("overrun") || probes("padded") || probes("wrong and overrun")) output[length] = 0;
  if (probes("crash") && length > 2) abort();
  while (probes("hang")) pause();
  if (probes("tell")) {
    static char told[200];
    snprintf(told, sizeof told, "code %d bits %d scale %g zero %d offset %d of %d gain %g mode %s",
             input->dl.dtype.code, input->dl.dtype.bits, input->scales[0], (int)input->zero_point,
             (int)((char*)input->dl.data - (char*)input->allocation), (int)input->allocation_bytes,
             opcts_find(test, "gain")->reals[1], opcts_find(test, "mode")->text);
    return told;
  }
  return NULL;
}

static const char* start(const char** driver) {
  *driver = "probe 1.0";
  return probes("closed") ? "no board attached" : NULL;
}

const opcts_plugin* opcts_get_plugin(void) {
  static const char* cases[] = {"shape=1", "shape=9"};
  static opcts_key keys[] = {{"gain", "unused", OPCTS_REALS, 2, "1"},
                             {"mode", "unused", OPCTS_WORD, 0, "fast slow"}};
  static opcts_operator op = {"copy", "copies a row", "input", "output", "u8 qs8", keys,
                              2,      shapes,         copy,    NULL,     cases,    2};
  static opcts_kernel kernel = {"copy", "bytes", covers, lacks, run};
  static opcts_plugin plugin = {OPCTS_ABI_VERSION, "probe", start, &kernel, 1, &op, 1};
  if (probes("version")) plugin.abi_version = OPCTS_ABI_VERSION + 1;
  if (probes("no kernels")) plugin.kernel_count = 0;
  if (probes("no run")) kernel.run = NULL;
  if (probes("unknown")) kernel.op = "deconvv";
  if (probes("variant")) kernel.variant = "a:b";
  if (probes("taken")) op.name = "deconv";
  if (probes("renamed")) op.name = kernel.op = "clone";
  if (probes("key")) keys[0].name = "layout";
  if (probes("no reference")) op.reference = NULL;
  if (probes("case")) cases[1] = "shape=2x2";
  return &plugin;
}
