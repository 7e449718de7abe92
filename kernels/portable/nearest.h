// Rounding is floor(x + shift), or with rounds_up ceil(x - shift).
FUNCTION index_t nearest(float x, index_t extent, index_t rounds_up, float shift) {
  return CAST(index_t, clamp(rounds_up != 0 ? ceil(x - shift) : floor(x + shift), 0.0f, CAST(float, extent - 1)));
}
