// What the two preludes share, in the portable dialect.

// Finds the point of the launch's box that a work-item has. Neighbours differ along the axis that is last in
// memory. False for the items that only fill the last group.
FUNCTION bool locate(uindex_t item, index_t count, index_t begin[RANK], index_t extent[RANK],
                     index_t channels_last, RESULT index_t at[RANK]) {
  if (item >= CAST(uindex_t, count)) return false;
  uindex_t rest = item;
#if RANK == 4
  if (channels_last != 0) {
    at[1] = begin[1] + CAST(index_t, rest % CAST(uindex_t, extent[1]));
    rest /= CAST(uindex_t, extent[1]);
  }
#endif
  for (int axis = RANK - 1; axis > 0; --axis) {
    if (RANK == 4 && axis == 1 && channels_last != 0) continue;
    at[axis] = begin[axis] + CAST(index_t, rest % CAST(uindex_t, extent[axis]));
    rest /= CAST(uindex_t, extent[axis]);
  }
  at[0] = begin[0] + CAST(index_t, rest);
  return true;
}

#define LOCATE(at) \
  locate(CAST(uindex_t, item_first) + ITEM, item_count, item_begin, item_extent, channels_last, at)

FUNCTION bool inside(index_t position, index_t extent) { return position >= 0 && position < extent; }

FUNCTION float bf16_to_float(uint bits) { return as_float(bits << 16); }

// To nearest, ties to even.
FUNCTION uint float_to_bf16(float value) {
  uint bits = as_uint(value);
  if ((bits & 0x7fffffffu) > 0x7f800000u) return (bits >> 16) | 0x40u;
  return (bits + 0x7fffu + ((bits >> 16) & 1u)) >> 16;
}
