#include "opcts/reference/ops/reduce.hpp"

#include "opcts/reference/formula.hpp"
#include "opcts/reference/integers.hpp"
#include "opcts/reference/order.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/rows.hpp"
#include "opcts/reference/sums.hpp"

namespace opcts::reference {
namespace {

Expected float_sums(const Tensor& input, const Rows& rows, const TensorInfo& info, bool averages) {
  const auto sums = [&](std::span<const Numbers> operands) {
    Numbers totals(info.elements());
    rows.for_each([&](Index row, Index first) {
      double total = 0;
      for (const Index offset : rows.offsets()) total += operands[0][first + offset];
      totals[row] = total;
    });
    return totals;
  };
  Expected expected = expect_sums(info, std::span(&input, 1), sums, rows.length(), false);
  if (averages) divide_sums(expected, Numbers(info.elements(), static_cast<double>(rows.length())));
  return expected;
}

Tensor integer_sums(const Tensor& input, const Rows& rows, const TensorInfo& info, bool averages) {
  Tensor output(info);
  rows.for_each([&](Index row, Index first) {
    Bits total = 0;
    for (const Index offset : rows.offsets()) total += integer_at(input, first + offset);
    output.set_bits(row, averages ? static_cast<std::int64_t>(total) / rows.length() : total);
  });
  return output;
}

// As numbers, so that any NaN stands for another, and either zero for the other.
Expected float_extremes(const Tensor& input, const Rows& rows, const TensorInfo& info, bool least) {
  return expect_formula(info, [=](const Arithmetic& arithmetic, FormulaResults& results) {
    rows.for_each([&](Index row, Index first) {
      Bounded best{least ? any_error : -any_error, 0, 0, &arithmetic};
      for (const Index offset : rows.offsets()) {
        const Bounded x = element(arithmetic, input, first + offset);
        best = least ? min(best, x) : max(best, x);
      }
      results.set(row, best);
    });
  });
}

// The position in the row of the winner, which is a NaN if there is one.
Index winner(const Tensor& input, const Rows& rows, Index first, const Reduce& params) {
  const DType dtype = input.dtype();
  const Order order(dtype);
  // Changing a float's sign, or all of an integer's bits, turns the order round.
  const Bits flip = !params.finds_least() ? 0 : is_float(dtype) ? top_bit(dtype) : all_bits(dtype);
  Index best = 0;
  std::int64_t best_rank = order.rank(input.bits(first) ^ flip);
  for (Index i = 1; i < rows.length(); ++i) {
    const std::int64_t rank = order.rank(input.bits(first + rows.offsets()[i]) ^ flip);
    if (rank < best_rank || (rank == best_rank && !params.last)) continue;
    best = i;
    best_rank = rank;
  }
  return best;
}

Expected expect_reduce(const Tensor& input, const Reduce& params) {
  const TensorInfo info = params.output(input.info());
  const Rows rows(input.shape(), params.folding(input.shape()));
  if (params.adds()) {
    const bool averages = params.function == Reduce::Function::mean;
    return is_float(info.dtype) ? float_sums(input, rows, info, averages)
                                : Expected{integer_sums(input, rows, info, averages)};
  }
  if (is_float(info.dtype)) return float_extremes(input, rows, info, params.finds_least());
  Tensor output(info);
  rows.for_each([&](Index row, Index first) {
    if (rows.length() == 0)
      return output.set_bits(row, params.finds_least() ? highest_bits(info.dtype) : lowest_bits(info.dtype));
    const Index best = winner(input, rows, first, params);
    output.set_bits(row, params.finds_index() ? best : input.bits(first + rows.offsets()[best]));
  });
  return {std::move(output)};
}

}  // namespace

Tensor reduce(const Tensor& input, const Reduce& params) { return expect_reduce(input, params).value; }

void add_reduce(Registry<Reference>& registry) {
  for (const std::string& op : reduce_operators()) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_reduce(inputs[0], Reduce::from(test)));
    });
  }
}

}  // namespace opcts::reference
