#include "float_functions.h"

// The values of Unary::Function.
#define RELU 0
#define LEAKY_RELU 1
#define CLIP 2
#define ELU 3
#define SIGMOID 4
#define HARD_SIGMOID 5
#define HARD_SWISH 6
#define TANH 7
#define GELU 8
#define ERF 9
#define EXP 10
#define LOG 11
#define SQRT 12
#define ABS 13
#define NEG 14
#define GELU_TANH 15

// Comparisons, where clamp would drop a NaN.
FUNCTION float at_least(float x, float low) { return x < low ? low : x; }
FUNCTION float at_most(float x, float high) { return x > high ? high : x; }
FUNCTION float between(float x, float low, float high) { return at_most(at_least(x, low), high); }

// The exponential never overflows.
FUNCTION float sigmoid(float x) {
  float decay = exp(-fabs(x));
  return (x < 0.0f ? decay : 1.0f) / (1.0f + decay);
}

FUNCTION float gelu_tanh(float x) {
  float held = between(x, -100.0f, 100.0f);
  return 0.5f * x * (1.0f + bounded_tanh(0.797884561f * (held + 0.044715f * (held * held * held))));
}

// For clip, `alpha` and `beta` are the limits, and bits 0 and 1 of `limits` say which of them apply.
FUNCTION float unary(index_t function, float x, float alpha, float beta, uint limits) {
  switch (CAST(int, function)) {
    case RELU: return at_least(x, 0.0f);
    case LEAKY_RELU: return x < 0.0f ? alpha * x : x;
    case CLIP:
      if ((limits & 1u) != 0u) x = at_least(x, alpha);
      return (limits & 2u) != 0u ? at_most(x, beta) : x;
    case ELU: return x < 0.0f ? alpha * (exp(x) - 1.0f) : x;
    case SIGMOID: return sigmoid(x);
    case HARD_SIGMOID: return between(alpha * x + beta, 0.0f, 1.0f);
    case HARD_SWISH: return x * between(x * 0.166666667f + 0.5f, 0.0f, 1.0f);
    case TANH: return bounded_tanh(x);
    case GELU: return 0.5f * x * (1.0f + erf(x * 0.707106781f));
    case GELU_TANH: return gelu_tanh(x);
    case ERF: return erf(x);
    case EXP: return exp(x);
    case LOG: return log(x);
    case SQRT: return x == 0.0f ? x : sqrt(x);
    case ABS: return fabs(x);
  }
  return -x;
}
