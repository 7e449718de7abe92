#include "opcts/core/contract.hpp"

#include <algorithm>

namespace opcts {
namespace {

std::vector<std::string> dtype_names(const std::vector<DType>& dtypes) {
  std::vector<std::string> names;
  names.reserve(dtypes.size());
  for (const DType dtype : dtypes) names.emplace_back(to_string(dtype));
  return names;
}

Key up_to(Index max, Key key) {
  key.max = max;
  return key;
}

std::vector<Key> tensor_keys(const Contract& contract) {
  Key shape =
      up_to(max_elements, integer_key("shape", 0, 0, "", "of the first input, in the layout's own order"));
  shape.words = {"scalar"};
  Key dtype = word_key("dtype", dtype_names(all_dtypes()), "of the first input");
  dtype.fallback = dtype.parse("f32");
  std::vector<Key> keys{shape, dtype, word_key("layout", {"nchw", "nhwc"}, "axis order of rank-4 tensors")};
  if (std::ranges::any_of(contract.dtypes, is_quantized)) {
    keys.push_back(real_key("scale", 1, "1", "of a quantized first input"));
    keys.push_back(integer_key("zero", 1, -32768, "0", "zero point of a quantized first input"));
  }
  return keys;
}

std::vector<Key> fixture_keys(const Contract& contract) {
  std::vector<std::string> fills{"all"};
  fills.insert(fills.end(), contract.fills.begin(), contract.fills.end());
  fills.insert(fills.end(), contract.extra_fills.begin(), contract.extra_fills.end());
  return {
      word_key("fill", fills, "the input data; all runs " + join(contract.fills, ", ")),
      Key{.name = "variant", .help = "the kernel variant; auto lets the back end pick", .fallback = "auto"},
      or_word(integer_key(
                  "padding", 4, 0, "",
                  "fixed memory padding (top, left, bottom, right) of the first input, turned by one side "
                  "for each further tensor; auto gives what the variant asks for"),
              "auto"),
      word_key("view", {"none", "shifted", "slice", "box", "strided"},
               "how each tensor lies in a larger parent"),
      up_to(max_elements,
            integer_key("valid", 0, 0, "0",
                        "invalid margins of the first input: before each axis, then after each")),
      up_to(16, integer_key("split", 0, 1, "1", "pieces that each axis of the window is run in")),
      up_to(16,
            integer_key("runs", 1, 1, "1", "times that the configured operator runs, each with new data")),
  };
}

std::vector<Key> driver_keys() {
  return {
      word_key("memory", {"copied", "subbuffer", "mapped", "host"}, "how tensors reach the device"),
      word_key("grid", {"auto", "x", "y", "z"}, "the grid dimension that holds a portable kernel's groups"),
      integer_key("work_offset", 1, 0, "0", "global work offset of a portable kernel"),
      or_word(up_to(1024, integer_key("local", 1, 1, "", "work-items in a group of a portable kernel")),
              "auto"),
      word_key("build", {"default", "unoptimized", "constants", "half"},
               "compile without optimization, with shapes as constants, or with native half arithmetic"),
  };
}

}  // namespace

Dims Signature::window() const {
  if (origins.empty()) return outputs[0].shape;
  Dims shape = outputs.back().shape;
  for (int axis = 0; axis < shape.rank(); ++axis) shape[axis] += origins.back()[axis];
  return shape;
}

Box Signature::output_part(std::size_t output, const Box& part) const {
  const Box whole = Box::whole(outputs[output].shape);
  if (origins.empty() && whole.end == outputs[0].shape) return part;
  if (whole.empty() || whole.rank() != part.rank()) return whole;
  if (origins.empty()) {
    // A statistic has one element for all positions of some axes.
    Box rows = part;
    for (int axis = 0; axis < part.rank(); ++axis) {
      if (whole.end[axis] == outputs[0].shape[axis]) continue;
      rows.begin[axis] = 0;
      rows.end[axis] = whole.end[axis];
    }
    return part.empty() ? Box::none(part.rank()) : rows;
  }
  Box shifted = part;
  for (int axis = 0; axis < part.rank(); ++axis) {
    shifted.begin[axis] -= origins[output][axis];
    shifted.end[axis] -= origins[output][axis];
  }
  return intersection(shifted, whole);
}

int Contract::find_key(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Key::name);
  return found == keys.end() ? -1 : static_cast<int>(found - keys.begin());
}

int Contract::key_index(std::string_view key) const {
  if (const int index = find_key(key); index >= 0) return index;
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const Key& known : keys) names.push_back(known.name);
  refuse_unknown(name + " key", key, names);
}

void add_contract(Registry<Contract>& registry, Contract contract) {
  std::vector<Key> keys = tensor_keys(contract);
  const auto append = [&](std::vector<Key> more, KeyRole role) {
    for (Key& key : more) {
      key.role = role;
      keys.push_back(std::move(key));
    }
  };
  append(contract.keys, KeyRole::problem);
  append(fixture_keys(contract), KeyRole::fixture);
  append(driver_keys(), KeyRole::driver);
  contract.keys = std::move(keys);
  const std::string name = contract.name;
  registry.add(name, std::move(contract));
}

void require_dtype(DType dtype, const std::vector<DType>& allowed) {
  if (std::ranges::find(allowed, dtype) != allowed.end()) return;
  refuse("the dtype must be one of {}, not {}", join(dtype_names(allowed), " "), to_string(dtype));
}

}  // namespace opcts
