#include "opcts/runner/results/error_map.hpp"

#include <algorithm>

namespace opcts::runner {
namespace {

const TensorSpec* find_spec(const std::string& name, const std::vector<std::string>& names,
                            const std::vector<TensorSpec>& specs) {
  const std::size_t index = std::ranges::find(names, name) - names.begin();
  return index < std::min(names.size(), specs.size()) ? &specs[index] : nullptr;
}

Dims as_matrix(const Dims& dims, Index filler) {
  if (dims.rank() >= 2) return dims;
  return {filler, dims.rank() == 1 ? dims[0] : filler};
}

Box as_matrix(const Box& box) { return {as_matrix(box.begin, 0), as_matrix(box.end, 1)}; }

Box frame_around(const ErrorMap& map, const Box& errors) {
  // A write far into a guard band must not squeeze the tensor out of the picture.
  constexpr Index max_margin = 4;
  Box frame = grown(Box::whole(map.shape), map.padding);
  for (int axis = 0; axis < frame.rank(); ++axis) {
    frame.begin[axis] = std::clamp(errors.begin[axis], frame.begin[axis] - max_margin, frame.begin[axis]);
    frame.end[axis] = std::clamp(errors.end[axis], frame.end[axis], frame.end[axis] + max_margin);
    frame.end[axis] = std::max(frame.end[axis], frame.begin[axis] + 1);
  }
  return frame;
}

ErrorMap map_of(const validation::Failure& failure, const TensorSpec& spec) {
  ErrorMap map{.tensor = failure.tensor,
               .shape = as_matrix(spec.info.shape, 1),
               .valid = as_matrix(spec.valid),
               .padding = spec.placement.padding,
               .is_partial = failure.wrong > std::ssize(failure.positions)};
  if (spec.info.shape.rank() < 2) map.padding.top = map.padding.bottom = 0;
  if (spec.info.shape.rank() < 1) map.padding = {};
  map.frame = frame_around(map, as_matrix(failure.extent));
  const auto cell = [&](int axis, Index position) {
    return std::clamp<Index>(position - map.frame.begin[axis], 0, map.frame.extent(axis) - 1) /
           map.elements_per_cell(axis);
  };
  const auto cells = [&](int axis) { return cell(axis, map.frame.end[axis]) + 1; };
  const int rows = map.shape.rank() - 2;
  map.rows.assign(cells(rows), std::string(cells(rows + 1), '.'));
  for (int axis = 0; axis < rows; ++axis) map.outer_axes.emplace_back(cells(axis), '.');
  for (const Dims& position : failure.positions) {
    const Dims at = as_matrix(position, 0);
    map.rows[cell(rows, at[rows])][cell(rows + 1, at[rows + 1])] = ErrorMap::wrong;
    for (int axis = 0; axis < rows; ++axis) map.outer_axes[axis][cell(axis, at[axis])] = ErrorMap::wrong;
  }
  return map;
}

}  // namespace

std::optional<ErrorMap> map_errors(const Case& test, const fixtures::Verdict& verdict) {
  if (!verdict.configuration) return std::nullopt;
  for (const validation::Failure& failure : verdict.failures) {
    const TensorSpec* spec =
        find_spec(failure.tensor, test.contract().outputs, verdict.configuration->outputs);
    if (spec == nullptr)
      spec = find_spec(failure.tensor, test.contract().inputs, verdict.configuration->inputs);
    if (spec != nullptr && !failure.positions.empty()) return map_of(failure, *spec);
  }
  return std::nullopt;
}

}  // namespace opcts::runner
