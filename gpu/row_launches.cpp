#include "opcts/gpu/row_launches.hpp"

#include <algorithm>

namespace opcts::gpu {
namespace {

// With the loop over axes inside, this stays under llvmpipe's 65,535 turns.
constexpr Index longest_stretch = 4096;

}  // namespace

Portable row_launch(const Job& job, const std::string& kernel, const Folding& folding, const Box& rows,
                    View src, const View& state, const View& dst) {
  src.shape = folding.row();
  return Portable(job, kernel, rows, Axes::any_rank)
      .in("src", src)
      .out("state", state)
      .out("dst", dst)
      .index("count", folding.row_length());
}

void append_stretches(Launches& launches, const Portable& launch, const Folding& folding) {
  const Index length = folding.row_length();
  // As words, which build=constants does not compile in.
  for (Index first = 0; first == 0 || first < length; first += longest_stretch) {
    launches.push_back(Portable(launch)
                           .word("stretch_begin", first)
                           .word("stretch_end", std::min(first + longest_stretch, length)));
  }
}

void append_fold(Launches& launches, const Job& job, Fold fold, const Folding& folding, const Box& rows,
                 const View& centre, const View& state, const View& dst) {
  append_stretches(launches,
                   row_launch(job, "fold", folding, rows, job.input(), state, dst)
                       .in("centre", centre)
                       .word("statistic", static_cast<Bits>(fold)),
                   folding);
}

}  // namespace opcts::gpu
