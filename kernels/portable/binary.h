// The values of Binary::Function.
#define ADD 0
#define SUB 1
#define MUL 2
#define DIV 3
#define MIN 4
#define MAX 5
#define PRELU 6

// A NaN wins min and max.
FUNCTION float binary(index_t function, float a, float b) {
  switch (CAST(int, function)) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return a / b;
    case MIN: return a < b || isnan(a) ? a : b;
    case MAX: return a > b || isnan(a) ? a : b;
  }
  return a < 0.0f ? a * b : a;
}
