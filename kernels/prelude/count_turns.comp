// Asks a GLES driver for a loop of `turns` turns, and reports how many it ran.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer block {
  highp uint turns;
  highp uint state;
};

void main() {
  highp uint wanted = turns, value = state, done = 0u;
  // A non-zero xorshift never reaches 0, but no compiler knows that, so the loop stays.
  while (done < wanted && value != 0u) {
    value ^= value << 13;
    value ^= value >> 17;
    value ^= value << 5;
    ++done;
  }
  turns = done;
  state = value;
}
