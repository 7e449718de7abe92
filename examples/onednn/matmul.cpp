// matmul and gemm.
#include <string>

#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

const char* covers(const opcts_case* test, opcts_plan* plan) {
  for (int i = 0; i < 2; ++i) {
    const DLTensor& operand = test->inputs[i].dl;
    if (operand.ndim < 2) return "no vectors";
    if (operand.shape[operand.ndim - 1] * operand.shape[operand.ndim - 2] == 0) return "no empty matrices";
  }
  if (test->op == std::string("gemm") && !(opcts_is(test, "alpha", "1") && opcts_is(test, "beta", "1")))
    return "no alpha or beta";
  return covers_sums(test, plan);
}

/// With as many axes as the output.
dnnl::memory matrices(const opcts_case* test, const opcts_tensor& tensor, bool transposed = false) {
  const int rank = test->outputs[0].dl.ndim;
  Dims shape(rank - tensor.dl.ndim, 1);
  shape.insert(shape.end(), tensor.dl.shape, tensor.dl.shape + tensor.dl.ndim);
  Dims strides(rank, 1);
  for (int axis = rank - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  if (transposed) {
    std::swap(shape[rank - 2], shape[rank - 1]);
    std::swap(strides[rank - 2], strides[rank - 1]);
  }
  return {{shape, type_of(tensor).value(), strides}, engine(), tensor.dl.data};
}

const char* run(const opcts_case* test) {
  return guarded([&] {
    std::unordered_map<int, dnnl::memory> arguments{
        {DNNL_ARG_SRC, matrices(test, test->inputs[0], opcts_is(test, "transpose_input", "1"))},
        {DNNL_ARG_WEIGHTS, matrices(test, test->inputs[1], opcts_is(test, "transpose_weights", "1"))},
        {DNNL_ARG_DST, matrices(test, test->outputs[0])}};
    if (test->input_count == 3) arguments[DNNL_ARG_BIAS] = matrices(test, test->inputs[2]);
    const auto described = [&](int argument) {
      return arguments.count(argument) != 0 ? arguments.at(argument).get_desc() : Description();
    };
    const dnnl::matmul::primitive_desc product({described(DNNL_ARG_SRC), described(DNNL_ARG_WEIGHTS),
                                                described(DNNL_ARG_BIAS), described(DNNL_ARG_DST)},
                                               quantization_of(test, test->outputs[0].dl.ndim - 1), engine());
    execute(dnnl::matmul(product), arguments);
  });
}

}  // namespace

std::vector<opcts_kernel> matmul_kernels() {
  return {{"matmul", nullptr, covers, lacks, run}, {"gemm", nullptr, covers, lacks, run}};
}
