// Division of a number below 2^31 by one that the host knows, as a multiplication.

typedef struct {
  uint value, multiplier, shift;
} Divisor;

#define DIVISOR_PARAMETERS(name) uint name##_value, uint name##_multiplier, uint name##_shift
#define DIVISOR(name) {name##_value, name##_multiplier, name##_shift}

static inline int quotient(int number, Divisor divisor) {
  return (mul_hi((uint)number, divisor.multiplier) + (uint)number) >> divisor.shift;
}

// Returns the last digit of `*number` in base `divisor`, and leaves the others.
static inline int take_digit(int* number, Divisor divisor) {
  const int whole = *number;
  *number = quotient(whole, divisor);
  return whole - *number * divisor.value;
}
