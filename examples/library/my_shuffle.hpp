#pragma once

#include <algorithm>

#include "opcts/fixtures/function.hpp"

/// The function under test, which knows nothing of opcts.
inline void my_shuffle(const float* input, float* output, long images, long channels, long plane,
                       long groups) {
  const long size = channels / groups;
  for (long from = 0; from < images * channels; ++from) {
    const long channel = from % channels;
    std::copy_n(input + from * plane, plane,
                output + (from - channel + channel % size * groups + channel / size) * plane);
  }
}

/// The adapter.
inline void call_my_shuffle(const opcts::HostCall& call) {
  const auto [n, c, h, w] = call.inputs[0].info.image();
  my_shuffle(call.inputs[0].data<float>(), call.outputs[0].data<float>(), n, c, h * w,
             call.test.integer("groups"));
}
