#include "opcts/reference/ops/col2im.hpp"

#include "opcts/reference/reference.hpp"
#include "opcts/reference/sums.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {
namespace {

Numbers sum_windows(const Numbers& entries, const TensorInfo& input, const Col2im& params) {
  const TensorInfo output = params.output(input);
  Numbers sums(output.elements());
  for_each_window_entry(params.sliding, entries.data(), input, sums.data(), output,
                        [](double entry, double& pixel) { pixel += entry; });
  return sums;
}

}  // namespace

Tensor col2im(const Tensor& input, const Col2im& params) {
  return rounded(params.output(input.info()), sum_windows(numbers_of(input), input.info(), params));
}

void add_col2im(Registry<Reference>& registry) {
  registry.add("col2im", [](const Case& test, std::span<const Tensor> inputs) {
    const Col2im params = Col2im::from(test);
    const TensorInfo& input = inputs[0].info();
    const auto sum = [&](std::span<const Numbers> numbers) { return sum_windows(numbers[0], input, params); };
    return only(expect_sums(params.output(input), inputs, sum, params.sliding.most_covering_taps(), false));
  });
}

}  // namespace opcts::reference
