#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

/// SlidingAxis::window_reads where each output is a window, covering_windows where each input is one.
using AxisReads = decltype(&SlidingAxis::window_reads);

/// Each output channel of a group reads all of that group's input channels.
struct ChannelGroup {
  Index inputs = 1;
  Index outputs = 1;
};

/// The output's valid region, for an operator that slides the case's window over height and width.
Box sliding_valid_region(const Case& test, const Signature& signature, const Box& input_valid,
                         AxisReads axis_reads, const ChannelGroup& group = {});

}  // namespace opcts
