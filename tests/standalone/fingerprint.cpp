// Prints what must be the same with every compiler and CPU: the quick level's names and, for a sample of its
// cases, the generated inputs and the verdicts on outputs that are a few steps off.
#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/datasets/levels.hpp"
#include "opcts/datasets/random.hpp"
#include "opcts/fixtures/fixture.hpp"
#include "opcts/validation/compare.hpp"

namespace opcts {
namespace {

constexpr Index one_case_in = 10;
// Keeps an emulator quick.
constexpr double most_operations = 1e6;
constexpr Index most_elements = 100'000;

std::uint64_t digest(const Tensor& tensor) {
  return datasets::stable_hash({reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()});
}

/// A letter for each distance from the reference: p for a pass, f for a failure.
std::string verdicts(const Expected& expected, const validation::Tolerance& tolerance) {
  std::string letters;
  for (const Bits steps : {0, 1, 3, 100}) {
    Tensor output = expected.value;
    for (Index i = 0; i < output.size(); i += 7) {
      // The bits of a NaN that arithmetic made differ from CPU to CPU.
      const double value = decode(output.dtype(), output.bits(i));
      if (!std::isnan(value)) output.set_bits(i, output.bits(i) + steps);
    }
    letters += validation::compare("output", output, expected, tolerance, Box::whole(output.shape())).failure
                   ? 'f'
                   : 'p';
  }
  return letters;
}

void print_rounds(const Case& test) {
  const Signature signature = test.signature();
  if (signature.operations > most_operations || signature.inputs[0].elements() > most_elements ||
      signature.outputs[0].elements() > most_elements) {
    return;
  }
  for (const datasets::Round& round : datasets::rounds_of(test)) {
    const fixtures::Vectors vectors = fixtures::make_vectors(test, round, 1, {});
    fmt::print("  {}", round.fill);
    for (const Tensor& input : vectors.inputs) fmt::print(" {:016x}", digest(input));
    for (std::size_t i = 0; i < vectors.expected.size(); ++i) {
      const Expected& expected = vectors.expected[i];
      if (expected.kind == Expected::Kind::moved) fmt::print(" {:016x}", digest(expected.value));
      fmt::print(" {}", verdicts(expected, vectors.tolerances[i]));
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace opcts

int main() try {
  using namespace opcts;
  Index count = 0;
  for (const std::string& op : contracts().names()) {
    datasets::for_each_case(op, datasets::Level::quick, datasets::EveryCase(), [&](const Case& test) {
      fmt::print("{}\n", test.name());
      if (count++ % one_case_in == 0) print_rounds(test);
    });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
