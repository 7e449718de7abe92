#include "opcts/reference/ops/normalization.hpp"

#include <algorithm>
#include <memory>

#include "opcts/core/elementwise.hpp"
#include "opcts/reference/broadcasting.hpp"
#include "opcts/reference/formula.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/rows.hpp"

// docs/tolerances.md derives the errors that these formulas allow for other ways to compute them.
namespace opcts::reference {
namespace {

using Row = std::vector<Bounded>;
using Inputs = std::shared_ptr<const std::vector<Tensor>>;

// Calls `visit(row, its first element, its numbers)`.
template <class Visit>
void for_each_row_of(const Arithmetic& arithmetic, const Tensor& input, const Rows& rows, Visit visit) {
  Row numbers(rows.length());
  rows.for_each([&](Index row, Index first) {
    for (Index i = 0; i < rows.length(); ++i)
      numbers[i] = element(arithmetic, input, first + rows.offsets()[i]);
    visit(row, first, numbers);
  });
}

Bounded exp_below_maximum(const Bounded& x, const Bounded& maximum) {
  // A mask such as the lowest float is 0 here, however its difference rounds or overflows.
  if (x.value - maximum.value < -1000 && std::isfinite(x.total_error()))
    return {0, x.arithmetic->underflow(), 0, x.arithmetic};
  return exp(x - maximum);
}

// An online softmax reaches a term in as many factors as the running maximum takes steps.
Bounded sum_of_exponentials(const Row& row, const Row& exponentials, double maximum) {
  const Arithmetic& arithmetic = *row[0].arithmetic;
  const double rescaling = growth(arithmetic.limits().exp * arithmetic.relative_ulp() + arithmetic.unit(),
                                  static_cast<double>(row.size()) - 1);
  const bool exp_of_zero_is_one = exp(arithmetic.constant(0)).total_error() == 0;
  Sum sum(arithmetic);
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Bounded& term = exponentials[i];
    const double distance = maximum - row[i].value;
    const bool is_settled = term.value == 0 || (distance == 0 && exp_of_zero_is_one);
    sum.add(is_settled ? term
                       : term.widened(term.error + term.value * (rescaling + distance * arithmetic.unit())));
  }
  return sum.total();
}

// Replaces the row's numbers with its results.
void apply_softmax(Row& row, Row& exponentials, bool logarithm) {
  const Arithmetic& arithmetic = *row[0].arithmetic;
  Bounded maximum = row[0];
  for (const Bounded& x : row) maximum = max(maximum, x);
  if (!std::isfinite(maximum.value)) {
    std::ranges::fill(row, arithmetic.nonfinite(NAN, true));
    return;
  }
  // Any shift cancels, so the maximum's own error does not count.
  maximum.error = 0;
  exponentials.clear();
  for (const Bounded& x : row) exponentials.push_back(exp_below_maximum(x, maximum));
  const Bounded sum = sum_of_exponentials(row, exponentials, maximum.value);
  if (logarithm) {
    const Bounded log_sum = log(sum);
    const Bounded log_sum_exp = maximum + log_sum;
    for (Bounded& x : row) x = either(x - maximum - log_sum, x - log_sum_exp);
  } else {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = quotient(exponentials[i], sum);
  }
}

Expected expect_softmax(const Tensor& input, const Softmax& params) {
  require_dtype(input.dtype(), float_dtypes());
  const Rows rows(input.shape(), params.folding(input.shape()));
  return expect_formula(input.info(), [=](const Arithmetic& arithmetic, FormulaResults& results) {
    Row exponentials;
    for_each_row_of(arithmetic, input, rows, [&](Index, Index first, Row& row) {
      apply_softmax(row, exponentials, params.logarithm);
      for (Index i = 0; i < rows.length(); ++i) results.set(first + rows.offsets()[i], row[i]);
    });
  });
}

struct Moments {
  Bounded mean;
  Bounded variance;
};

// With errors that hold for two passes in any order, and for Welford's running mean.
Moments moments_of(const Row& row) {
  const Arithmetic& arithmetic = *row[0].arithmetic;
  const auto count = static_cast<double>(row.size());
  double sum = 0, magnitude = 0, largest = 0, input_error = 0;
  for (const Bounded& x : row) {
    sum += x.value;
    magnitude += std::abs(x.value);
    largest = std::max(largest, std::abs(x.value));
    input_error = std::max(input_error, x.total_error());
  }
  const double mean = sum / count;
  if (!(magnitude <= arithmetic.largest())) {
    // Where a sum gives an infinite mean, a running mean gives NaN.
    if (!std::isfinite(sum))
      return {arithmetic.nonfinite(mean, std::isnan(mean)), arithmetic.nonfinite(NAN, true)};
    input_error = any_error;
  }
  double squares = 0;
  for (const Bounded& x : row) squares += (x.value - mean) * (x.value - mean);

  const double update = arithmetic.limits().division * arithmetic.relative_ulp() + 2 * arithmetic.unit();
  const double underflow = count * arithmetic.underflow();
  const double drift =
      growth(arithmetic.unit(), count) * magnitude / count + 2 * update * largest + input_error + underflow;
  const double squares_error = 2 * drift * std::sqrt(2 * count * squares) + 4 * count * drift * drift +
                               (growth(arithmetic.unit(), count + 2) + update) * squares + underflow;
  return {{mean, drift, 0, &arithmetic},
          quotient({squares, squares_error, 0, &arithmetic}, arithmetic.constant(count))};
}

// The further errors are those of folding all into x·a + b.
Bounded normalized(const Bounded& x, const Bounded& mean, const Bounded& inverse_deviation,
                   const Bounded& scale, const Bounded& bias) {
  const double unit = x.arithmetic->unit();
  const Bounded centred = (x - mean).widened(3 * unit * (std::abs(x.value) + std::abs(mean.value)));
  return centred * inverse_deviation * scale + bias.widened(unit * std::abs(bias.value));
}

// An output with one number for each row.
template <class Statistic>
Expected expect_statistic(const TensorInfo& info, const Inputs& inputs, const Rows& rows,
                          Statistic statistic) {
  return expect_formula(info, [=](const Arithmetic& arithmetic, FormulaResults& results) {
    for_each_row_of(arithmetic, inputs->front(), rows, [&](Index index, Index, const Row& row) {
      results.set(index, statistic(index, moments_of(row)));
    });
  });
}

Inputs checked_copy(std::span<const Tensor> inputs, const Signature& signature) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].info() != signature.inputs[i])
      refuse("input {} must be {}, not {}", i, to_string(signature.inputs[i]), to_string(inputs[i].info()));
  }
  return std::make_shared<const std::vector<Tensor>>(inputs.begin(), inputs.end());
}

std::vector<Expected> expect_layer_norm(std::span<const Tensor> given, const LayerNorm& params) {
  if (given.size() != 2 && given.size() != 3) refuse("layer_norm takes 2 or 3 inputs, not {}", given.size());
  const Signature signature = params.tensors(given[0].info());
  const Inputs inputs = checked_copy(given, signature);
  const Rows rows(given[0].shape(), params.folding(given[0].shape()));
  const auto inverse_deviation = [params](Index, const Moments& moments) {
    return inverse_sqrt(moments.variance + params.epsilon);
  };
  std::vector<Expected> outputs =
      only(expect_formula(signature.outputs[0], [=](const Arithmetic& arithmetic, FormulaResults& results) {
        for_each_row_of(arithmetic, inputs->front(), rows, [&](Index index, Index first, const Row& row) {
          const Moments moments = moments_of(row);
          const Bounded inverse = inverse_deviation(index, moments);
          for (Index i = 0; i < rows.length(); ++i) {
            const Bounded bias =
                inputs->size() > 2 ? element(arithmetic, (*inputs)[2], i) : arithmetic.constant(0);
            results.set(first + i, normalized(row[i], moments.mean, inverse,
                                              element(arithmetic, (*inputs)[1], i), bias));
          }
        });
      }));
  if (!params.statistics) return outputs;
  outputs.push_back(expect_statistic(signature.outputs[1], inputs, rows,
                                     [](Index, const Moments& moments) { return moments.mean; }));
  outputs.push_back(expect_statistic(signature.outputs[2], inputs, rows, inverse_deviation));
  return outputs;
}

// The further error is that of old + (batch − old)·(1 − momentum).
Bounded running(const Tensor& old_values, Index channel, const Bounded& batch, float momentum) {
  const Arithmetic& arithmetic = *batch.arithmetic;
  const Bounded old = element(arithmetic, old_values, channel);
  return (old * momentum + batch * (1.0 - momentum))
      .widened(2 * arithmetic.unit() * (std::abs(old.value) + std::abs(batch.value)));
}

std::vector<Expected> expect_batch_norm(std::span<const Tensor> given, const BatchNorm& params) {
  if (given.size() != 5) refuse("batch_norm takes 5 inputs, not {}", given.size());
  const TensorInfo info = given[0].info();
  const Signature signature = params.tensors(info, given[1].dtype());
  const Inputs inputs = checked_copy(given, signature);
  std::vector<Expected> outputs =
      only(expect_formula(info, [=](const Arithmetic& arithmetic, FormulaResults& results) {
        const auto parameter = [&](int input, Index channel) {
          return element(arithmetic, (*inputs)[input], channel);
        };
        std::vector<Moments> moments;
        if (params.training) {
          for_each_row_of(arithmetic, inputs->front(), Rows(info.shape, BatchNorm::folding(info)),
                          [&](Index, Index, const Row& row) { moments.push_back(moments_of(row)); });
        } else {
          for (Index c = 0; c < (*inputs)[3].size(); ++c)
            moments.push_back({parameter(3, c), parameter(4, c)});
        }
        Row inverses;
        for (const Moments& channel : moments)
          inverses.push_back(inverse_sqrt(channel.variance + params.epsilon));
        for_each_broadcast(info.shape, std::array{along_axis(info.shape, BatchNorm::channel_axis(info))},
                           [&](Index i, const auto& at) {
                             const Index c = at[0];
                             results.set(i, normalized(parameter(0, i), moments[c].mean, inverses[c],
                                                       parameter(1, c), parameter(2, c)));
                           });
      }));
  if (!params.training) return outputs;
  const Rows channels(info.shape, BatchNorm::folding(info));
  for (const int old : {3, 4}) {
    outputs.push_back(
        expect_statistic(signature.outputs[1], inputs, channels, [=](Index c, const Moments& batch) {
          return running((*inputs)[old], c, old == 3 ? batch.mean : batch.variance, params.momentum);
        }));
  }
  return outputs;
}

std::vector<Tensor> values_of(std::vector<Expected> outputs) {
  std::vector<Tensor> values;
  values.reserve(outputs.size());
  for (Expected& output : outputs) values.push_back(std::move(output.value));
  return values;
}

}  // namespace

Tensor softmax(const Tensor& input, const Softmax& params) { return expect_softmax(input, params).value; }

std::vector<Tensor> layer_norm(std::span<const Tensor> inputs, const LayerNorm& params) {
  return values_of(expect_layer_norm(inputs, params));
}

std::vector<Tensor> batch_norm(std::span<const Tensor> inputs, const BatchNorm& params) {
  return values_of(expect_batch_norm(inputs, params));
}

void add_normalization(Registry<Reference>& registry) {
  for (const char* op : {"softmax", "log_softmax"}) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_softmax(inputs[0], Softmax::from(test)));
    });
  }
  registry.add("layer_norm", [](const Case& test, std::span<const Tensor> inputs) {
    return expect_layer_norm(inputs, LayerNorm::from(test));
  });
  registry.add("batch_norm", [](const Case& test, std::span<const Tensor> inputs) {
    return expect_batch_norm(inputs, BatchNorm::from(test));
  });
}

}  // namespace opcts::reference
