#include "opcts/runner/reports/picture.hpp"

#include <algorithm>

namespace opcts::runner {
namespace {

/// One rectangle for each run of wrong cells.
std::string wrong_cells_path(const std::vector<std::string>& rows) {
  std::string path;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    const std::string& row = rows[y];
    for (std::size_t x = row.find(ErrorMap::wrong); x != std::string::npos;
         x = row.find(ErrorMap::wrong, x)) {
      const std::size_t length = std::min(row.find_first_not_of(ErrorMap::wrong, x), row.size()) - x;
      path += fmt::format("M{} {}h{}v1h-{}z", x, y, length, length);
      x += length;
    }
  }
  return path;
}

std::string grid_path(std::size_t width, std::size_t height) {
  std::string path;
  for (std::size_t x = 1; x < width; ++x) path += fmt::format("M{} 0v{}", x, height);
  for (std::size_t y = 1; y < height; ++y) path += fmt::format("M0 {}h{}", y, width);
  return path;
}

/// Draws `cells`, whose columns run along `x_axis`, and whose rows run along `y_axis` if there is one.
void draw_cells(const Element& parent, const ErrorMap& map, const std::vector<std::string>& cells, int x_axis,
                std::optional<int> y_axis) {
  constexpr std::size_t picture_pixels = 336;
  const std::size_t width = cells[0].size();
  const std::size_t height = cells.size();
  const std::size_t cell_pixels =
      std::min<std::size_t>(picture_pixels / std::max({width, height, std::size_t{1}}), y_axis ? 28 : 14);
  const Element svg = parent.add("svg", {{"viewBox", fmt::format("0 0 {} {}", width, height)},
                                         {"width", std::to_string(width * cell_pixels)},
                                         {"height", std::to_string(height * cell_pixels)},
                                         {"class", "outside"}});
  const auto draw_box = [&](const Box& box, const char* style) {
    const auto cell = [&](int axis, Index position) {
      return static_cast<double>(position - map.frame.begin[axis]) /
             static_cast<double>(map.elements_per_cell(axis));
    };
    const double top = y_axis ? cell(*y_axis, box.begin[*y_axis]) : 0;
    const double bottom = y_axis ? cell(*y_axis, box.end[*y_axis]) : 1;
    svg.add("path",
            {{"class", style},
             {"d", fmt::format("M{0:.4g} {1:.4g}H{2:.4g}V{3:.4g}H{0:.4g}z", cell(x_axis, box.begin[x_axis]),
                               top, cell(x_axis, box.end[x_axis]), bottom)}});
  };
  draw_box(grown(Box::whole(map.shape), map.padding), "padding");
  draw_box(Box::whole(map.shape), "invalid");
  draw_box(map.valid, "valid");
  svg.add("path", {{"class", "wrong"}, {"d", wrong_cells_path(cells)}});
  svg.add("path", {{"class", "grid"}, {"d", grid_path(width, height)}});
  draw_box(map.valid, "outline");
}

}  // namespace

void draw_errors(const Element& parent, const ErrorMap& map, const std::string& case_name) {
  const Element figure = parent.add("figure");
  const int rows = map.shape.rank() - 2;
  for (int axis = 0; axis < rows; ++axis) {
    const Element strip = figure.add("div");
    strip.add("small").text(fmt::format("axis {} ", axis));
    draw_cells(strip, map, {map.outer_axes[axis]}, axis, std::nullopt);
  }
  draw_cells(figure, map, map.rows, rows + 1, rows);
  std::string caption =
      fmt::format("'{}' {}: axis {} down, axis {} across.", map.tensor, to_string(map.shape), rows, rows + 1);
  if (map.elements_per_cell(rows) * map.elements_per_cell(rows + 1) > 1) {
    caption += fmt::format(" A cell is {}x{} elements.", map.elements_per_cell(rows),
                           map.elements_per_cell(rows + 1));
  }
  if (map.is_partial)
    caption += fmt::format(" Only the first {} errors are drawn.", validation::Failure::max_positions);
  figure.add("figcaption").text(caption + " From ").add("code").text(case_name);
}

}  // namespace opcts::runner
