// A run is RUN neighbours along the depth. It is fetched in one step and turned into numbers in another, so
// that arithmetic can go on while it travels.

#include "gemm_problem.h"

#ifndef RUN
#define RUN 8
#endif
#define RUN_WORDS (RUN * ELEMENT_BYTES / 4)

// One element in each word or, if it came as a vector, as they lay in memory.
typedef struct {
  uint words[RUN];
} Run;

// The elements from `count` on are `zero`. With `is_vector`, runs are aligned, and whole or empty.
LARGE Run fetch_run(__global const element* tensor, uint offset, uint stride, int count, bool is_vector,
                     int zero) {
  Run run;
  UNROLL
  for (int i = 0; i < RUN; ++i) run.words[i] = (element)zero * 0x01010101u;
  if (count <= 0) return run;
  if (is_vector) {
    UNROLL
    for (int i = 0; i < RUN_WORDS; i += 4) {
#if RUN_WORDS >= 4
      const uint4 words = ((__global const uint4*)(tensor + offset))[i / 4];
      run.words[i + 2] = words.z, run.words[i + 3] = words.w;
#else
      const uint2 words = *(__global const uint2*)(tensor + offset);
#endif
      run.words[i] = words.x, run.words[i + 1] = words.y;
    }
  } else if (count >= RUN) {
    UNROLL
    for (int i = 0; i < RUN; ++i) run.words[i] = tensor[offset + i * stride];
  } else {
    UNROLL
    for (int i = 0; i < RUN - 1; ++i) {
      if (i < count) run.words[i] = tensor[offset + i * stride];
    }
  }
  return run;
}

INLINE number number_in(const Problem* p, const Run* run, int i, bool is_vector, int zero) {
  const uint packed = run->words[i * ELEMENT_BYTES / 4] >> i * ELEMENT_BYTES % 4 * 8;
  return number_of(p, is_vector ? packed : run->words[i], zero);
}
