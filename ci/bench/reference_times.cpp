// Prints, for each case named on the command line, the least CPU seconds that its reference takes.

#include <algorithm>
#include <ctime>

#include "opcts/datasets/inputs.hpp"
#include "opcts/reference/ops/col2im.hpp"
#include "opcts/reference/ops/deconv.hpp"
#include "opcts/reference/ops/max_unpool.hpp"
#include "opcts/reference/reference.hpp"

namespace {

using namespace opcts;

// Where expect() also works out a tolerance, the typed function is what does a peer's job.
void compute(const Case& test, std::span<const Tensor> inputs) {
  if (test.op() == "deconv") {
    reference::deconv(inputs[0], inputs[1], inputs.size() > 2 ? &inputs[2] : nullptr, Deconv::from(test));
  } else if (test.op() == "col2im") {
    reference::col2im(inputs[0], Col2im::from(test));
  } else if (test.op() == "max_unpool") {
    reference::max_unpool(inputs[0], inputs[1], MaxUnpool::from(test));
  } else {
    reference::expect(test, inputs);
  }
}

double least_seconds(const Case& test) {
  const auto now = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  const std::vector<Tensor> inputs = datasets::make_inputs(test, datasets::rounds_of(test)[0], 1);
  std::vector<double> seconds;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const double start = now();
    compute(test, inputs);
    seconds.push_back(now() - start);
  }
  return std::ranges::min(seconds);
}

}  // namespace

int main(int count, char** words) try {
  for (const char* name : std::span(words, count).subspan(1))
    fmt::print("{}\n", least_seconds(Case::parse(name)));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
