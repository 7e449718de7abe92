#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

const char* covers(const opcts_case* test, opcts_plan*) {
  return type_of(test->inputs[0]) ? nullptr : "no such data type";
}

/// oneDNN has no ceil mode: the pad at the end is made just long enough for the last window.
Dims end_pads(const opcts_case* test, const Dims& input, const Dims& output) {
  Dims pads = pair_of(test, "pad", 2);
  for (int axis = 0; axis < 2 && opcts_is(test, "ceil", "1"); ++axis) {
    const auto key = [&](const char* name) { return opcts_integer(test, name, axis); };
    const int64_t reach = (output[2 + axis] - 1) * key("stride") + (key("kernel") - 1) * key("dilation") + 1;
    pads[axis] = std::max<int64_t>(0, reach - key("pad") - input[2 + axis]);
  }
  return pads;
}

/// What an index counts for one step along N, C, H and W.
Dims index_steps(const opcts_case* test, const Dims& input) {
  if (opcts_is(test, "index", "plane")) return {0, 0, input[3], 1};
  Dims steps = as_nchw(test, test->inputs[0].dl.strides);
  if (opcts_is(test, "index", "image")) steps[0] = 0;
  return steps;
}

/// oneDNN has no indices, but the workspace that it keeps for training holds each maximum's place in its
/// window.
void write_indices(const opcts_case* test, dnnl::memory workspace, const Dims& input, const Dims& output) {
  dnnl::memory places({output, Type::s32, dnnl::memory::format_tag::nchw}, engine());
  execute(dnnl::reorder(workspace, places), {{DNNL_ARG_FROM, workspace}, {DNNL_ARG_TO, places}});
  const auto* place = static_cast<const int32_t*>(places.get_data_handle());
  auto* indices = static_cast<uint32_t*>(test->outputs[1].dl.data);
  const Dims to = as_nchw(test, test->outputs[1].dl.strides);
  const Dims steps = index_steps(test, input);
  const Dims kernel = pair_of(test, "kernel");
  const Dims stride = pair_of(test, "stride");
  const Dims dilation = pair_of(test, "dilation");
  const Dims pad = pair_of(test, "pad");
  for (int64_t plane = 0; plane < output[0] * output[1]; ++plane) {
    const int64_t n = plane / output[1];
    const int64_t c = plane % output[1];
    for (int64_t y = 0; y < output[2]; ++y) {
      for (int64_t x = 0; x < output[3]; ++x, ++place) {
        const int64_t h = y * stride[0] - pad[0] + *place / kernel[1] * dilation[0];
        const int64_t w = x * stride[1] - pad[1] + *place % kernel[1] * dilation[1];
        indices[n * to[0] + c * to[1] + y * to[2] + x * to[3]] =
            n * steps[0] + c * steps[1] + h * steps[2] + w * steps[3];
      }
    }
  }
}

template <Format format>
const char* run(const opcts_case* test) {
  return guarded([&] {
    const Description source = describe(test, test->inputs[0]);
    const Description target = describe(test, test->outputs[0]);
    const dnnl::pooling_v2_forward::primitive_desc pooling(
        {dnnl::prop_kind::forward_training, dnnl::algorithm::pooling_max, in_format(source, format),
         in_format(target, format), pair_of(test, "stride"), pair_of(test, "kernel"),
         pair_of(test, "dilation", 0, -1), pair_of(test, "pad"),
         end_pads(test, source.dims(), target.dims())},
        engine());
    const Operand input(source, test->inputs[0].dl.data, pooling.src_desc());
    Operand output(target, test->outputs[0].dl.data, pooling.dst_desc());
    const dnnl::memory workspace(pooling.workspace_desc(), engine());
    execute(
        dnnl::pooling_v2_forward(pooling),
        {{DNNL_ARG_SRC, input.memory()}, {DNNL_ARG_DST, output.memory()}, {DNNL_ARG_WORKSPACE, workspace}});
    output.copy_back();
    write_indices(test, workspace, source.dims(), target.dims());
  });
}

}  // namespace

std::vector<opcts_kernel> max_pool_kernels() {
  return {{"max_pool", "plain", covers, lacks, run<Format::plain>},
          {"max_pool", "blocked", covers, lacks, run<Format::blocked>}};
}
