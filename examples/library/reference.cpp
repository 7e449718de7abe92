// Calls a CPU reference. It needs no OpenCL.
#include <cstdio>

#include "opcts/reference/ops/channel_shuffle.hpp"

int main() {
  const opcts::Tensor input({.shape = {1, 6, 1, 1}, .dtype = opcts::DType::f16}, {0, 1, 2, 3, 4, 5});
  const opcts::Tensor output = opcts::reference::channel_shuffle(input, {.groups = 2});
  for (const double value : output.values()) std::printf("%g ", value);
  std::printf("\n");
}
