#include "opcts/reference/take.hpp"

#include <algorithm>

namespace opcts::reference {
namespace {

// Sources are found for this many positions at a time, so that a long axis needs no long list.
constexpr Index batch = 4096;

template <class T>
void take_batch(const T* from, std::span<const Index> sources, Index run, T filler, T* to) {
  if (run == 1) {
    for (const Index source : sources) *to++ = source == no_source ? filler : from[source];
    return;
  }
  for (const Index source : sources)
    to = source == no_source ? std::fill_n(to, run, filler) : std::copy_n(from + source * run, run, to);
}

}  // namespace

Tensor take(const Tensor& input, int axis, Index count, const std::function<Index(Index)>& source,
            Bits filler) {
  Dims shape = input.shape();
  shape[axis] = count;
  Tensor output(input.info().with_shape(shape));
  if (output.size() == 0) return output;
  const Index run = dense_strides(shape)[axis];
  const Index blocks = output.size() / (count * run);
  std::vector<Index> sources;
  for (Index first = 0; first < count; first += batch) {
    sources.resize(std::min(batch, count - first));
    for (Index i = 0; i < std::ssize(sources); ++i) sources[i] = source(first + i);
    visit_width(input.dtype(), [&]<class T>(T) {
      for (Index block = 0; block < blocks; ++block) {
        take_batch(input.as<T>().data() + block * input.shape()[axis] * run, sources, run,
                   static_cast<T>(filler), output.as<T>().data() + (block * count + first) * run);
      }
    });
  }
  return output;
}

Tensor reshaped(const Tensor& input, const Dims& shape) {
  Tensor output(input.info().with_shape(shape));
  std::ranges::copy(input.bytes(), output.bytes().begin());
  return output;
}

}  // namespace opcts::reference
