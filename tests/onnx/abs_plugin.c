/* A plug-in that covers one of ONNX's vectors. */
#include <math.h>
#include <opcts/plugin.h>

static const char* covers(const opcts_case* test, opcts_plan* plan) {
  (void)plan;
  return opcts_is(test, "dtype", "f32") ? NULL : "only f32";
}

static const char* run(const opcts_case* test) {
  const DLTensor* input = &test->inputs[0].dl;
  int64_t count = 1;
  for (int axis = 0; axis < input->ndim; ++axis) count *= input->shape[axis];
  for (int64_t i = 0; i < count; ++i) ((float*)test->outputs[0].dl.data)[i] = fabsf(((float*)input->data)[i]);
  return NULL;
}

const opcts_plugin* opcts_get_plugin(void) {
  static const opcts_kernel kernels[] = {{.op = "abs", .covers = covers, .run = run}};
  static const opcts_plugin plugin = {
      .abi_version = OPCTS_ABI_VERSION, .name = "abs", .kernels = kernels, .kernel_count = 1};
  return &plugin;
}
