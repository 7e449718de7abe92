// Validates, configures and runs an operator on the program's own OpenCL queue and buffers.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cstdio>

#include "opcts/gpu/opencl/queue_operator.hpp"

int main() try {
  const opcts::Case test = opcts::Case::parse("channel_shuffle:shape=1x6x1x1:groups=2");
  // Fixed placements keep the tensors dense; an open one gets the padding that the variant asks for.
  const opcts::Operand dense{.placement = opcts::Placement::padded(test.shape())};
  const opcts::Operands operands{{dense}, {dense}};
  if (const auto broken_rule = opcts::gpu::opencl::validate(test, operands))
    throw std::runtime_error(*broken_rule);

  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  std::vector<float> values{0, 1, 2, 3, 4, 5};
  const cl::Buffer input(values.begin(), values.end(), true);
  const cl::Buffer output(CL_MEM_READ_WRITE, values.size() * sizeof(float));

  const auto shuffle = opcts::gpu::opencl::Queue(queue()).configure(test, operands);
  shuffle->run(std::array{input(), output()});

  cl::copy(queue, output, values.begin(), values.end());
  for (const float value : values) std::printf("%g ", value);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
