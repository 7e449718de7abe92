#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

const char* covers(const opcts_case* test, opcts_plan*) {
  return type_of(test->inputs[0]) ? nullptr : "no such data type";
}

template <Format format>
const char* run(const opcts_case* test) {
  return guarded([&] {
    const Description own = describe(test, test->inputs[0]);
    const Description wanted = in_format(own, format);
    // oneDNN takes the size of a group, not their number.
    const auto group_size = static_cast<int>(own.dims()[1] / opcts_integer(test, "groups", 0));
    const dnnl::shuffle_forward::primitive_desc shuffle(
        {dnnl::prop_kind::forward_inference, wanted, 1, group_size}, engine());
    const Operand input(own, test->inputs[0].dl.data, wanted);
    Operand output(own, test->outputs[0].dl.data, wanted);
    execute(dnnl::shuffle_forward(shuffle),
            {{DNNL_ARG_SRC, input.memory()}, {DNNL_ARG_DST, output.memory()}});
    output.copy_back();
  });
}

}  // namespace

std::vector<opcts_kernel> shuffle_kernels() {
  return {{"channel_shuffle", "plain", covers, lacks, run<Format::plain>},
          {"channel_shuffle", "blocked", covers, lacks, run<Format::blocked>}};
}
