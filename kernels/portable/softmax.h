// Far below the maximum the result is 0, and a difference that overflowed must not spoil that.
FUNCTION float exp_below(float x, float maximum) {
  float difference = x - maximum;
  return difference < -200.0f ? 0.0f : exp(difference);
}
