#pragma once

#include "opcts/gpu/portable.hpp"

// The host's side of weighted_sum.h, for operators whose inputs are data, weights and an optional bias.
namespace opcts::gpu {

/// For Variant::tables. If quantized, one table: scale · weight_scale / out_scale in f32, for each of the
/// weights' scales. Otherwise none.
std::vector<Tensor> requantization_tables(const Job& job);

struct SumViews {
  View src;
  View weights;
  /// Absent if its first extent is 0.
  View bias;
  View dst;
};

/// The weights' buffer, which stands in unread so that one program serves cases with and without a bias.
View absent_bias(const Job& job);

/// `kernel` over a box of `views.dst`, with the views and what weighted_sum.h needs.
Portable weighted_sum(const Job& job, const std::string& kernel, const Box& box, const SumViews& views);
/// The same with the job's own weights, bias and output.
Portable weighted_sum(const Job& job, const std::string& kernel, const Box& part, const View& src);

}  // namespace opcts::gpu
