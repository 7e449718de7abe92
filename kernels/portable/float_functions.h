// OpenCL's float functions in GLSL ES.
#ifdef GL_ES

#define fabs abs
#define rsqrt inversesqrt

// GLSL's tanh may divide two exponentials, which overflow long after the result has reached 1.
float bounded_tanh(float x) { return tanh(clamp(x, -10.0f, 10.0f)); }

// Below 1, the Taylor series. From there on 1 - exp(-x*x) * p(1 / (1 + x)), where p is a least-squares fit
// that leaves an error under 3e-9. Both keep to OpenCL's 16 ULP under GLSL's limits.
float erf(float x) {
  float size = min(abs(x), 4.0f);
  float square = size * size;
  if (size < 1.0f) {
    float series = 1.48071928e-8f;
    series = series * square - 1.63658447e-7f;
    series = series * square + 1.64621144e-6f;
    series = series * square - 1.49256504e-5f;
    series = series * square + 1.20553330e-4f;
    series = series * square - 8.54832702e-4f;
    series = series * square + 5.22397763e-3f;
    series = series * square - 2.68661706e-2f;
    series = series * square + 1.12837917e-1f;
    series = series * square - 3.76126389e-1f;
    return x * (series * square + 1.12837917f);
  }
  float t = 1.0f / (1.0f + size) - 0.4f;
  float fit = ((0.451688945f * t - 0.0943929628f) * t - 0.441692799f) * t + 0.418050647f;
  fit = (fit * t + 1.02264273f) * t + 0.321585417f;
  return sign(x) * (1.0f - exp(-square) * fit);
}

#else

#define bounded_tanh tanh

#endif
