// What `opcts bench` measures a device's limits with. The arithmetic kernels store only if their result is
// negative, which it never is: that keeps the work alive and the memory idle.

__kernel void copy(__global const uint4* restrict src, __global uint4* restrict dst) {
  const size_t item = get_global_id(1) * get_global_size(0) + get_global_id(0);
  dst[item] = src[item];
}

// 64 multiply-adds a step, in chains that do not wait for each other.
__kernel void multiply_add(__global float* dst, int steps, float factor) {
  float8 sums[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) sums[i] = (float8)(1, 2, 3, 4, 5, 6, 7, 8) / (get_local_id(0) + i + 1);
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 8; ++i) sums[i] = fma(sums[i], factor, factor);
  }
  float8 total = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) total += sums[i];
  if (any(total < 0)) dst[0] = total.s0;
}

#ifdef MMA
// Eight 16x8x16 products a step for each warp: 512 multiply-adds for each work-item.
__kernel void mma(__global float* dst, int steps, float start) {
  const uint halves = 0x30003000u | (get_local_id(0) * 0x9e3779b9u & 0x03ff03ffu);
  float sums[8][4];
#pragma unroll
  for (int i = 0; i < 32; ++i) sums[i / 4][i % 4] = start * i;
#pragma unroll 4
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, "
                   "{%4, %4}, {%0, %1, %2, %3};"
                   : "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
                   : "r"(halves));
    }
  }
  float total = 0;
#pragma unroll
  for (int i = 0; i < 32; ++i) total += sums[i / 4][i % 4];
  if (total < 0) dst[0] = total;
}
#endif
