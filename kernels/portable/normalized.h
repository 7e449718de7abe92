FUNCTION float normalized(float x, float mean, float variance, float epsilon) {
  return (x - mean) * rsqrt(variance + epsilon);
}
