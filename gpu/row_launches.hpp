#pragma once

#include "opcts/core/folding.hpp"
#include "opcts/gpu/portable.hpp"

// Launches in which a work-item goes through one row of the first input. See kernels/portable/rows.h.
namespace opcts::gpu {

/// Starts the launch over `rows`, a box of folding.rows(). `state` and `dst` have that shape.
Portable row_launch(const Job& job, const std::string& kernel, const Folding& folding, const Box& rows,
                    View src, const View& state, const View& dst);

/// Appends `launch` once for each stretch of the rows.
void append_stretches(Launches& launches, const Portable& launch, const Folding& folding);

/// kernels/portable/fold.kernel numbers them alike.
enum class Fold : std::uint8_t { sum, mean, variance, maximum, exp_sum };

/// A statistic of each row of a float input. `state` and `centre` are f32, and `state` may be `dst`.
void append_fold(Launches& launches, const Job& job, Fold fold, const Folding& folding, const Box& rows,
                 const View& centre, const View& state, const View& dst);

}  // namespace opcts::gpu
