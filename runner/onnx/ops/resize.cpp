#include <algorithm>
#include <cmath>

#include "opcts/runner/onnx/lists.hpp"

namespace opcts::onnx {
namespace {

// Opset 11 leaves an input out by making it empty.
bool is_given(const Node& node, int position) {
  return node.has_input(position) && node.input(position).elements() > 0;
}

Reals constant_reals(const Node& node, int position) {
  const std::vector<double> values = node.constant(position).values();
  return {values.begin(), values.end()};
}

// `all`, with `given` on the named axes.
template <class List>
List spread(List all, const std::vector<int>& axes, const List& given, std::string_view name) {
  if (given.size() != axes.size())
    skip(reasons::bad_input, "{} has {} numbers for {} axes", name, given.size(), axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) all[axes[i]] = given[i];
  return all;
}

void set_factors(Case& test, const std::vector<int>& axes, const Reals& scales) {
  const Dims shape = test.shape();
  const Reals factors = spread(Reals(shape.rank(), 1), axes, scales, "scales");
  test.set("factor", factors);
  for (const int axis : axes) {
    const double length = static_cast<double>(factors[axis]) * shape[axis];
    if (factors[axis] != 1 && std::floor(length) != std::floor(static_cast<float>(length)))
      skip(reasons::ambiguous, "{} times {} rounds down to another extent in f32 than in f64", shape[axis],
           factors[axis]);
  }
}

void set_sizes(Case& test, const Node& node, const std::vector<int>& axes) {
  const Dims shape = test.shape();
  Integers sizes = spread(Integers(shape.begin(), shape.end()), axes, node.constant_integers(3), "sizes");
  test.set("size", sizes);
  const std::string policy = node.word("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  if (policy == "stretch" || shape.product() == 0) return;
  const auto ratio = [&](int axis) { return static_cast<double>(sizes[axis]) / shape[axis]; };
  const int tightest =
      policy == "not_larger" ? std::ranges::min(axes, {}, ratio) : std::ranges::max(axes, {}, ratio);
  const Index wanted = sizes[tightest];
  Reals factors(shape.rank(), 1);
  for (const int axis : axes) {
    factors[axis] = static_cast<float>(static_cast<double>(wanted) / shape[tightest]);
    sizes[axis] = checked_add(checked_mul(2 * wanted, shape[axis]), shape[tightest]) / (2 * shape[tightest]);
  }
  test.set("size", sizes).set("factor", factors);
}

void set_crop(Case& test, const Node& node, const std::vector<int>& axes) {
  const int rank = test.shape().rank();
  const Reals given = constant_reals(node, 1);
  const auto middle = given.begin() + std::ssize(given) / 2;
  Reals roi = spread(Reals(rank, 0), axes, Reals(given.begin(), middle), "roi");
  std::ranges::copy(spread(Reals(rank, 1), axes, Reals(middle, given.end()), "roi"), std::back_inserter(roi));
  if (test.is_default("size"))
    skip(reasons::ambiguous, "the text and the vectors differ on how scales combine with roi");
  test.set_text("coordinates", "crop")
      .set("roi", roi)
      .set("extrapolation", Reals{node.real("extrapolation_value", 0)});
}

// With align_corners, ONNX's vectors up to this opset divide by extent · scale even where that is not whole.
// Later its text has the output's extent, and only its newer releases' vectors do.
constexpr Index last_fractional_opset = 18;

bool has_fractional_extent(const Case& test) {
  const Dims shape = test.shape();
  for (int axis = 0; axis < shape.rank() && !test.is_default("factor"); ++axis) {
    const double length = static_cast<double>(test.reals("factor")[axis]) * shape[axis];
    if (length != std::floor(length)) return true;
  }
  return false;
}

void set_coordinates(Case& test, const Node& node, const std::vector<int>& axes) {
  std::vector<std::string> known{"half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric",
                                 "tf_crop_and_resize"};
  if (node.opset < 13) known.emplace_back("tf_half_pixel_for_nn");
  if (node.opset >= 19) known.emplace_back("half_pixel_symmetric");
  const std::string name = node.word("coordinate_transformation_mode", known);
  if (name == "tf_crop_and_resize") {
    set_crop(test, node, axes);
  } else if (name == "align_corners" && node.opset <= last_fractional_opset && has_fractional_extent(test)) {
    test.set_text("coordinates", "align_corners_fractional");
  } else {
    test.set_text("coordinates", name == "tf_half_pixel_for_nn" ? "tf_half_pixel" : name);
  }
}

// Attributes that do not apply to the mode are ignored, as ONNX says.
void set_filter(Case& test, const Node& node) {
  const std::string mode = node.word("mode", {"nearest", "linear", "cubic"});
  test.set_text("mode", mode);
  if (mode == "nearest") {
    const std::string rounding =
        node.word("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
    test.set_text("rounding",
                  rounding.starts_with("round_") ? rounding.substr(rounding.find('_') + 1) : rounding);
    return;
  }
  test.set("exclude_outside", node.flag("exclude_outside") ? 1 : 0)
      .set("antialias", node.flag("antialias") ? 1 : 0);
  if (mode == "cubic") test.set("cubic_a", Reals{node.real("cubic_coeff_a", -0.75)});
}

// Upsample, and Resize in opset 10, as ONNX's version converter reads them.
Import import_upsample(const Node& node) {
  const int rank = node.input(0).shape.rank();
  const Reals scales = node.opset < 9 ? node.real_list("scales") : constant_reals(node, 1);
  Case test = case_for("resize", node.input(0));
  set_factors(test, distinct_axes({}, rank, rank), scales);
  test.set_text("coordinates", "asymmetric").set_text("mode", node.word("mode", {"nearest", "linear"}));
  if (!test.is_default("mode")) return direct_import(test);
  if (std::ranges::min(scales) < 1)
    skip(reasons::ambiguous, "opset {} does not say how nearest rounds when it shrinks", node.opset);
  return direct_import(test.set_text("rounding", "floor"));
}

Import import_resize(const Node& node) {
  if (node.opset < 11) return import_upsample(node);
  const int rank = node.input(0).shape.rank();
  const std::vector<int> axes =
      distinct_axes(node.has("axes") ? std::optional(node.integer_list("axes")) : std::nullopt, rank, rank);
  if (is_given(node, 2) == is_given(node, 3)) skip(reasons::bad_input, "Resize needs either scales or sizes");
  Case test = case_for("resize", node.input(0));
  is_given(node, 2) ? set_factors(test, axes, constant_reals(node, 2)) : set_sizes(test, node, axes);
  set_coordinates(test, node, axes);
  set_filter(test, node);
  Import imported = direct_import(test);
  if (test.word("coordinates") == "align_corners" && has_fractional_extent(test))
    imported.dispute = "whether align_corners takes the scaled extent before or after it is rounded down";
  return imported;
}

}  // namespace

void add_resize(Registry<Importer>& registry) {
  registry.add("Resize", {.first_opset = 10,
                          .max_inputs = 4,
                          .attributes = {{"mode"},
                                         {"coordinate_transformation_mode", 11},
                                         {"cubic_coeff_a", 11},
                                         {"exclude_outside", 11},
                                         {"extrapolation_value", 11},
                                         {"nearest_mode", 11},
                                         {"antialias", 18},
                                         {"axes", 18},
                                         {"keep_aspect_ratio_policy", 18}},
                          .import = import_resize});
  registry.add("Upsample", {.first_opset = 7,
                            .max_inputs = 2,
                            .attributes = {{"mode"}, {"scales", 7, 8}},
                            .import = import_upsample});
}

}  // namespace opcts::onnx
