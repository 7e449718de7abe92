#include "opcts/datasets/table.hpp"

#include <algorithm>

#include "opcts/core/text.hpp"

namespace opcts::datasets {

Axis::Axis(std::string axis_name, std::string_view listed) : name(std::move(axis_name)) {
  for (const std::string_view entry : split(listed, ' ')) {
    if (entry.empty()) continue;
    const std::vector<std::string_view> parts = split(entry, '*');
    draws.insert(draws.end(), parts.size() > 1 ? std::stoi(std::string(parts[1])) : 1,
                 static_cast<int>(values.size()));
    values.emplace_back(parts[0]);
  }
}

std::string_view Row::word(std::string_view name) const {
  const auto last = std::find_if(variables_.rbegin(), variables_.rend(),
                                 [&](const auto& variable) { return variable.first == name; });
  return last == variables_.rend() ? std::string_view() : last->second;
}

Index Row::number(std::string_view name, Index fallback) const {
  const std::string_view text = word(name);
  return text.empty() ? fallback : std::stoll(std::string(text));
}

void set_image(Case& test, const Image& image) {
  test.set("shape", from_nchw(Dims{image.n, image.c, image.h, image.w}, test.layout()));
}

}  // namespace opcts::datasets
