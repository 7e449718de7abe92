#include "opcts/core/ops/reduce.hpp"

#include <algorithm>

#include "opcts/core/elementwise.hpp"

namespace opcts {
namespace {

std::vector<DType> dtypes_of(const Reduce& params) {
  return params.adds() ? floats_and({DType::u32, DType::s32, DType::s64}) : plain_dtypes();
}

bool needs_an_element(const Reduce& params) {
  return params.finds_index() || params.function == Reduce::Function::mean;
}

std::vector<Key> keys_of(const Reduce& params) {
  Key keepdims = flag_key("keepdims", "leaves each reduced axis in the shape, with an extent of 1");
  keepdims.fallback = Integers{1};
  if (params.finds_index())
    return {one_axis_key("to search along", "0"), keepdims,
            flag_key("last", "takes the last of equal elements")};
  Key axes = one_axis_key("to reduce", "");
  axes.name = "axes";
  axes.length = 0;
  return {or_word(or_word(axes, "none"), "all"), keepdims};
}

Signature signature_of(const Case& test) {
  const TensorInfo input = test.input();
  return {{input},
          {Reduce::from(test).output(input)},
          is_float(input.dtype) ? static_cast<double>(input.elements()) : 0};
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const Reduce params = Reduce::from(test);
  const Folding folding = params.folding(signature.inputs[0].shape);
  // A scalar has no empty box, so it cannot be the result of a partly valid input.
  if (!folding.holds_whole_rows(input_valid)) {
    const int rank = signature.outputs[0].shape.rank();
    if (rank == 0) refuse("a reduction to a scalar needs a wholly valid input");
    return Box::none(rank);
  }
  return params.keepdims ? folding.rows_of(input_valid)
                         : Box{folding.squeezed(input_valid.begin), folding.squeezed(input_valid.end)};
}

}  // namespace

const std::vector<std::string>& reduce_operators() {
  static const std::vector<std::string> names{"reduce_sum", "reduce_mean", "reduce_min",
                                              "reduce_max", "argmin",      "argmax"};
  return names;
}

Reduce Reduce::from(const Case& test) {
  Reduce params{
      static_cast<Function>(std::ranges::find(reduce_operators(), test.op()) - reduce_operators().begin())};
  params.keepdims = test.flag("keepdims");
  params.last = params.finds_index() && test.flag("last");
  const Value& axes = test.value(params.finds_index() ? "axis" : "axes");
  if (const auto* listed = std::get_if<Integers>(&axes)) {
    params.axes = *listed;
  } else if (std::get<std::string>(axes) == "none") {
    params.axes.emplace();
  }
  return params;
}

TensorInfo Reduce::output(const TensorInfo& input) const {
  require_dtype(input.dtype, dtypes_of(*this));
  if (finds_index() && (!axes || axes->size() != 1)) refuse("argmin and argmax take one axis");
  const Folding rows = folding(input.shape);
  require(rows.row_length() > 0 || !needs_an_element(*this), rules::row_not_empty, "they are empty");
  return {keepdims ? rows.rows() : rows.squeezed(input.shape), finds_index() ? DType::s64 : input.dtype,
          input.layout};
}

void add_reduce(Registry<Contract>& registry) {
  const std::array summaries{"the sum over some axes",
                             "the mean over some axes",
                             "the least element over some axes",
                             "the greatest element over some axes",
                             "the position of the least element along an axis",
                             "the position of the greatest element along an axis"};
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    const Reduce params{static_cast<Reduce::Function>(i)};
    Contract contract{
        .name = reduce_operators()[i],
        .summary = summaries[i],
        .dtypes = dtypes_of(params),
        .keys = keys_of(params),
        .rules = {rules::axis_exists, rules::row_fits},
        .fills = {"exact", "real"},
        .extra_fills = {"nonfinite", "subnormal"},
        .signature = signature_of,
        .valid_region = valid_region,
    };
    if (!params.adds()) {
      contract.fills = {"distinct", "special", "ties"};
      contract.extra_fills = {"negative", "lowest", "nan"};
    }
    if (!params.finds_index()) contract.rules.push_back(rules::axes_distinct);
    if (needs_an_element(params)) contract.rules.push_back(rules::row_not_empty);
    add_contract(registry, std::move(contract));
  }
}

}  // namespace opcts
