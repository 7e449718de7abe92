// The window that has `position` at `tap`, along one axis; -1 if none of the `windows` does.
FUNCTION index_t window_with(index_t position, index_t tap, index_t stride, index_t dilation, index_t pad,
                             index_t windows) {
  index_t start = position + pad - tap * dilation;
  if (start < 0) return -1;
  index_t window = start / stride;
  return window * stride == start && window < windows ? window : -1;
}
