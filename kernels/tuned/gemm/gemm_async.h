// The copies and conversions of gemm_mma.cl, in PTX.

#include "gemm_ptx.h"

// Taps over few channels read the same memory again at once, so it is worth keeping in the first-level cache.
#if REREADS
#define CACHE "ca"
#else
#define CACHE "cg"
#endif

// Writes zeros, and reads nothing, unless `is_there`.
INLINE void copy_run(__local uint4* to, __global const element* from, bool is_there) {
  __asm__ volatile("cp.async." CACHE ".shared.global [%0], [%1], 16, %2;" ::"r"(address_of(to)), "l"(from),
               "r"(is_there ? 16 : 0)
               : "memory");
}

INLINE void end_copies(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }
INLINE void await_oldest_copies(void) {
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1) : "memory");
#ifdef WGMMA
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}
INLINE void await_all_copies(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }

INLINE uint pair_of_results(const Problem* p, float low, float low_bias, float high, float high_bias) {
  uint pair;
  __asm__("cvt.rn." PTX_TYPE "x2.f32 %0, %1, %2;"
      : "=r"(pair)
      : "f"(fma(p->alpha, high, high_bias)), "f"(fma(p->alpha, low, low_bias)));
  return pair;
}
