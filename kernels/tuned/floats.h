// Float elements, held as their bits until they are needed. ELEMENT_BYTES is 4 for f32, and 2 for f16.
#include "streaming.h"

#if ELEMENT_BYTES == 4
FUNCTION float to_float(element bits) { return as_float(bits); }
FUNCTION element from_float(float value) { return as_uint(value); }
#else
FUNCTION float to_float(element bits) { return vload_half(0, (const half*)&bits); }
FUNCTION element from_float(float value) {
  element bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}
#endif
