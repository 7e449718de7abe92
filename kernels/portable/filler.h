// The element of src's width whose bits are in the words filler_low and filler_high.
#if src_bytes == 8
#define FILLER from_words(filler_low, filler_high)
FUNCTION uint2 from_words(uint low, uint high) {
  uint2 both;
  both.x = low;
  both.y = high;
  return both;
}
#else
#define FILLER filler_low
#endif
