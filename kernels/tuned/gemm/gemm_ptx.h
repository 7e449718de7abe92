// What the kernels that use tensor cores share, in PTX for sm_80 and later.

#if FORMAT
#define PTX_TYPE "bf16"
#else
#define PTX_TYPE "f16"
#endif

INLINE uint address_of(__local const uint4* run) { return (uint)(size_t)run; }

// Four matrices of 8 by 8, each of whose rows one lane points at.
#define LOAD_MATRICES(modifier, words, run)                                          \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"((words)[0]), "=r"((words)[1]), "=r"((words)[2]), "=r"((words)[3])       \
               : "r"(address_of(run))                                                \
               : "memory")
