// The values of Pad::Mode.
#define CONSTANT 0
#define REFLECT 1
#define EDGE 2

// Where a position in or around an axis takes its value from; -1 for the constant. No operand of % is
// negative, which GLSL leaves undefined.
FUNCTION index_t padded(index_t position, index_t extent, index_t mode) {
  index_t last = extent - 1;
  if (position >= 0 && position <= last) return position;
  index_t beyond = position < 0 ? -position : position - last;
  if (mode == CONSTANT) return -1;
  if (mode == REFLECT) return position < 0 ? beyond : last - beyond;
  if (mode == EDGE) return position < 0 ? 0 : last;
  return position < 0 ? last - (beyond - 1) % extent : position % extent;
}
