#pragma once

#include "opcts/gpu/gemm/problem.hpp"
#include "opcts/gpu/specialization.hpp"

// What the launches of the GEMM core's kernels share.
namespace opcts::gpu::gemm {

/// Elements along the depth that the kernels fetch together.
constexpr Index run_length = 8;

/// The arguments of DIVISOR_PARAMETERS.
void add_divisor(Launch& launch, Index divisor);

/// `kernel`.cl in `groups` groups of `items`, with the arguments of PROBLEM_PARAMETERS.
Launch problem_launch(const Job& job, const Problem& problem, const std::string& kernel, Index groups,
                      Index items);

/// A variant of `lowering`'s operator that objects to what no kernel of the core takes, and then to whatever
/// `objection` does.
Variant core_variant(const Lowering& lowering, std::string name,
                     std::function<Objection(const Job&, const Problem&)> objection);

/// For Variant::preference, from an estimate of the variant's speed: 1 is a device's f32 peak.
int preference_for(const Job& job, const Problem& problem, Index items, double speed);

/// The scratch that holds a view with its last axis dense and filled up to whole runs.
TensorInfo packed_info(const View& view);
/// The launch that copies one or two views to the job's scratch, in order. Each then names its copy.
Launch pack(const Job& job, const std::vector<View*>& views);

}  // namespace opcts::gpu::gemm
