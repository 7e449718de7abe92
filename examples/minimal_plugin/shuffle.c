#include <opcts/plugin.h>

static const char* covers(const opcts_case* test, opcts_plan* plan) {
  (void)plan; /* All zeros: dense tensors, the whole output at once. */
  return opcts_is(test, "dtype", "f32") && !test->nhwc ? NULL : "only f32 in nchw";
}

static const char* run(const opcts_case* test) {
  const float* input = test->inputs[0].dl.data;
  float* output = test->outputs[0].dl.data;
  const int64_t* shape = test->inputs[0].dl.shape;
  const int64_t channels = shape[1];
  const int64_t plane = shape[2] * shape[3];
  const int64_t groups = opcts_integer(test, "groups", 0);
  const int64_t size = channels / groups;
  for (int64_t n = 0; n < shape[0]; ++n) {
    for (int64_t from = 0; from < channels; ++from) {
      const int64_t to = from % size * groups + from / size;
      memcpy(output + (n * channels + to) * plane, input + (n * channels + from) * plane,
             plane * sizeof(float));
    }
  }
  return NULL;
}

const opcts_plugin* opcts_get_plugin(void) {
  static const opcts_kernel kernels[] = {{.op = "channel_shuffle", .covers = covers, .run = run}};
  static const opcts_plugin plugin = {
      .abi_version = OPCTS_ABI_VERSION, .name = "my port", .kernels = kernels, .kernel_count = 1};
  return &plugin;
}
