// Prints, for each case named on the command line, the least CPU seconds that its reference takes.

#include <algorithm>
#include <ctime>

#include "opcts/datasets/inputs.hpp"
#include "opcts/reference/reference.hpp"

namespace {

double least_seconds(const opcts::Case& test) {
  const auto now = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  const std::vector<opcts::Tensor> inputs =
      opcts::datasets::make_inputs(test, opcts::datasets::rounds_of(test)[0], 1);
  std::vector<double> seconds;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const double start = now();
    opcts::reference::expect(test, inputs);
    seconds.push_back(now() - start);
  }
  return std::ranges::min(seconds);
}

}  // namespace

int main(int count, char** words) try {
  for (const char* name : std::span(words, count).subspan(1))
    fmt::print("{}\n", least_seconds(opcts::Case::parse(name)));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
