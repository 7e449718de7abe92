#include "opcts/reference/ops/col2im.hpp"

#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/sums.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {
namespace {

// Adds `term(entry)` to the pixel under each entry. Only a few rows are held as doubles at once.
template <class Term>
Numbers sum_windows(const Tensor& input, const Col2im& params, Term term) {
  const TensorInfo output = params.output(input.info());
  Numbers sums(output.elements());
  if (input.size() == 0) return sums;
  const Index windows = input.shape()[1];
  const Index row_length = input.shape()[2];
  const Index across = params.sliding.columns().positions(params.size.w);
  const Index rows_at_once = std::min(ceil_div(1 << 15, row_length), windows);
  Numbers entries(rows_at_once * row_length);
  auto images = nchw(sums.data(), output);
  for (Index n = 0; n < input.shape()[0]; ++n) {
    for (Index first = 0; first < windows; first += rows_at_once) {
      const WindowRows rows{first, std::min(rows_at_once, windows - first), across, output.image().c,
                            row_length};
      decode_all(input.dtype(),
                 input.bytes().subspan((n * windows + first) * row_length * element_size(input.dtype())),
                 std::span(entries).first(rows.count * row_length));
      for_each_row_entry(params.sliding, rows, entries.data(), &images(n, 0, 0, 0), output,
                         [&](double entry, double& pixel) { pixel += term(entry); });
    }
  }
  return sums;
}

std::vector<Expected> expect_col2im(const Case& test, std::span<const Tensor> inputs) {
  const Col2im params = Col2im::from(test);
  Numbers exact = sum_windows(inputs[0], params, std::identity());
  Tensor value = rounded(params.output(inputs[0].info()), exact);
  return only({std::move(value), Expected::Kind::sum, std::move(exact),
               sum_windows(inputs[0], params, [](double entry) { return std::abs(entry); }),
               params.sliding.most_covering_taps()});
}

}  // namespace

Tensor col2im(const Tensor& input, const Col2im& params) {
  return rounded(params.output(input.info()), sum_windows(input, params, std::identity()));
}

void add_col2im(Registry<Reference>& registry) { registry.add("col2im", expect_col2im); }

}  // namespace opcts::reference
