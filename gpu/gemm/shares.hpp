#pragma once

#include "opcts/gpu/gemm/problem.hpp"

// Sums that are split into shares between groups; gemm_shares.h is the kernels' side. With more than one
// share, the job's last scratch holds the partial sums.
namespace opcts::gpu::gemm {

TensorInfo partial_sums_info(const Problem& problem, Index shares);

/// The arguments of SHARES_PARAMETERS.
void add_shares(Launch& launch, const Job& job, Index shares);

/// The launch that adds up the partial sums and writes dst.
Launch combine(const Job& job, const Problem& problem, Index shares);

}  // namespace opcts::gpu::gemm
