#include "opcts/datasets/standard_tables.hpp"

#include <algorithm>

namespace opcts::datasets {
namespace {

// Full takes this many further rows for each of quick's.
constexpr Index full_factor = 25;
constexpr Index quick_pair_rows = 1300;
constexpr Work small{16e3, 8e4};
constexpr Work medium{12e4, 1e6};
constexpr Work thin{6e5, 1e6};

std::vector<Axis> ahead_of(std::vector<Axis> first, const std::vector<Axis>& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

// Each setting compiles anew, so quick ties it to a dtype and runs many shapes through that one program.
std::vector<Table> program_tables(const std::vector<Axis>& axes) {
  const Axis plain("dtype", "f32");
  const Axis shared("program", "build=unoptimized:dtype=f16 local=7 local=256 work_offset=4099");
  const Axis each("program",
                  "build=unoptimized build=constants*2 local=1 local=7 local=32 local=256 work_offset=1 "
                  "work_offset=65537 build=half:dtype=f16:scale=1:zero=0");
  return {
      {"programs", ahead_of({shared, plain}, axes), false, {40, small}},
      {"constants", ahead_of({{"build", "constants"}, plain}, axes), false, {0, small}},
      {"half", ahead_of({{"build", "half"}, {"dtype", "f16"}}, axes), false, {4, small}},
      {"all programs", ahead_of({each}, axes), false, {}, {240, small}},
  };
}

// A read that is dropped changes no result. But inputs in host memory end at pages that fault.
std::vector<Axis> fenced_axes() { return {{"memory", "host"}, {"padding", "auto"}, {"view", "none"}}; }

// Outputs and the start of an input are less tightly fenced, and here a row, plane or pixel too many is
// enough.
Table wide_fenced_table(const std::vector<Axis>& axes) {
  const std::vector<Axis> wide{{"wide",
                                "layout=nchw:c=3:h=3:w=2403 layout=nchw:c=3:h=3:w=2404 "
                                "layout=nhwc:c=2403:h=3:w=3 layout=nhwc:c=2404:h=3:w=3"},
                               {"n", "1"},
                               {"rank", "4"}};
  const std::vector<Axis> plain{{"margins", "none"}, {"cut", "none"}, {"runs", "1"}};
  return {"fenced",
          ahead_of(ahead_of(ahead_of(wide, fenced_axes()), plain), axes),
          false,
          {0, medium},
          {40, medium}};
}

}  // namespace

Table side_table(std::string name, Index quick_rows, Work limit, std::vector<Axis> axes) {
  return {std::move(name), std::move(axes), false, {quick_rows, limit}, {quick_rows * full_factor, limit}};
}

Table tuned_table(const std::string& variant, Index quick_rows, std::vector<Axis> axes) {
  const std::vector<Axis> mostly_dense{{"padding", "auto*6 0x0x0x1 16"}, {"view", "none*6 shifted slice"}};
  Table table = side_table(variant, quick_rows, {6e4, 2e5}, ahead_of(std::move(axes), mostly_dense));
  table.variant = variant;
  return table;
}

std::vector<Table> with_fenced_twins(std::vector<Table> tables) {
  const std::vector<Axis> fenced = fenced_axes();
  for (Table twin : std::vector(tables)) {
    if (twin.variant.empty() && !twin.every_pair) continue;
    // The table of pairs is large, and most of its cases are for portable kernels, which load what they use.
    const Index divisor = twin.every_pair ? 32 : 2;
    twin.name += " fenced";
    twin.every_pair = false;
    twin.quick.rows /= divisor;
    twin.full.rows /= divisor;
    std::erase_if(twin.axes,
                  [&](const Axis& axis) { return std::ranges::count(fenced, axis.name, &Axis::name) != 0; });
    twin.axes.insert(twin.axes.end(), fenced.begin(), fenced.end());
    tables.push_back(std::move(twin));
  }
  return tables;
}

std::vector<Table> standard_tables(const Outline& outline) {
  const std::vector<Axis>& axes = outline.axes;
  std::vector<Table> tables{
      {"pairs", axes, true, {quick_pair_rows, small}, {quick_pair_rows * full_factor, medium}},
      side_table("empty", 12, small, ahead_of({{"empty", outline.empty}, {"margins", "none"}}, axes)),
      {"thin", ahead_of({{"thin", outline.thin}, {"runs", "1"}}, axes), false, {0, thin}, {60, thin}},
      {"layers", {{"layer", outline.layers}, {"runs", "1"}}, false, {0, {4e5, 8e6}}, {12, {4e7, 2e9}}},
  };
  tables.push_back(wide_fenced_table(axes));
  for (Table& table : program_tables(axes)) tables.push_back(std::move(table));

  Table large{"large", {{"size", outline.large}}};
  for (const char* key : {"dtype=f16", "layout=nchw", "padding=auto", "view=none", "margins=none", "cut=none",
                          "runs=1", "memory=copied", "grid=auto", "fill=all"}) {
    const std::string_view setting = key;
    large.axes.emplace_back(std::string(setting.substr(0, setting.find('='))), setting);
  }
  large.large.limit = {4.0 * max_elements, max_operations};
  tables.push_back(std::move(large));
  return tables;
}

}  // namespace opcts::datasets
