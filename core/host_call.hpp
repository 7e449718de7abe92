#pragma once

#include <cstddef>
#include <vector>

#include "opcts/core/backend.hpp"

namespace opcts {

/// A tensor in host memory.
struct HostTensor : TensorSpec {
  /// Where the placement's element 0 lies. Null until the operator runs.
  std::byte* allocation = nullptr;

  /// Wholly valid, and with no memory yet.
  static HostTensor dense(const TensorInfo& info) {
    return {{info, Placement::padded(info.shape), Box::whole(info.shape), {}}};
  }

  /// The first element. T must be as wide as the dtype.
  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(allocation) + placement.offset;
  }
  /// `coordinates` are in the layout's own order.
  template <class T>
  T& at(const Dims& coordinates) const {
    return data<T>()[dot(coordinates, placement.strides)];
  }
};

/// What an implementation that works on host memory is asked to compute.
struct HostCall {
  Case test;
  std::vector<HostTensor> inputs;
  std::vector<HostTensor> outputs;
  /// Work space with any contents, as many bytes as were asked for.
  std::byte* scratch = nullptr;
  /// The coordinates of the outputs that are to be written.
  Box part;
};

/// What such an implementation declares. By default it gets dense tensors and the whole window.
struct HostPlan {
  /// Whether it follows each placement's strides, so that it takes memory padding and views.
  bool takes_strides = false;
  /// Whether it writes only `HostCall::part`, so that it takes split windows.
  bool runs_parts = false;
  /// The memory padding that it may read, and in an output overwrite: for the inputs, then the outputs.
  std::vector<Border> padding;
  Index scratch_bytes = 0;
  Accuracy accuracy;
};

}  // namespace opcts
