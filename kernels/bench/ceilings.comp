// The kernels of ceilings.cl, for GLES.
layout(local_size_x = LOCAL_X) in;

#ifdef COPY
layout(std430, binding = 0) readonly buffer src_block { uvec4 src[]; };
layout(std430, binding = 1) writeonly buffer dst_block { uvec4 dst[]; };

void main() {
  uint item = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * uint(LOCAL_X) + gl_GlobalInvocationID.x;
  dst[item] = src[item];
}
#else
layout(std430, binding = 0) writeonly buffer dst_block { float dst[]; };
layout(location = 0) uniform int arguments[2];

void main() {
  float factor = intBitsToFloat(arguments[1]);
  vec4 sums[16];
  for (int i = 0; i < 16; ++i) sums[i] = vec4(1, 2, 3, 4) / float(int(gl_LocalInvocationID.x) + i + 1);
  for (int done = 0; done < arguments[0]; ++done) {
    for (int i = 0; i < 16; ++i) sums[i] = sums[i] * factor + factor;
  }
  vec4 total = vec4(0);
  for (int i = 0; i < 16; ++i) total += sums[i];
  if (any(lessThan(total, vec4(0)))) dst[0] = total.x;
}
#endif
