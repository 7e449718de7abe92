#include "opcts/gpu/launch.hpp"

#include <algorithm>
#include <bit>

namespace opcts::gpu {

Launch::Launch(std::string file_name, std::string entry_name)
    : file(std::move(file_name)), entry(std::move(entry_name)) {}

Launch::Launch(const Job& job, std::string file_name, std::string entry_name)
    : file(std::move(file_name)),
      entry(std::move(entry_name)),
      wide_indices(job.needs_wide_indices()),
      build(job.keys.build) {}

Launch& Launch::define(std::string name, std::string value) {
  defines.emplace_back(std::move(name), std::move(value));
  return *this;
}

Launch& Launch::tensor(const View& view, int unit) {
  buffer(view.buffer);
  arguments.push_back(
      {Argument::Kind::offset, view.offset * view.width(), view.buffer, unit == 0 ? view.width() : unit});
  return *this;
}

Launch& Launch::buffer(int buffer_index) {
  arguments.push_back({Argument::Kind::buffer, 0, buffer_index});
  return *this;
}

Launch& Launch::index(Index value) {
  arguments.push_back({Argument::Kind::index, value});
  return *this;
}

Launch& Launch::indices(const Dims& values) {
  for (const Index value : values) index(value);
  return *this;
}

Launch& Launch::word(Index value) {
  arguments.push_back({Argument::Kind::word, static_cast<std::uint32_t>(value)});
  return *this;
}

Launch& Launch::real(float value) { return word(std::bit_cast<std::uint32_t>(value)); }

Launch& Launch::local_memory(Index bytes) {
  arguments.push_back({Argument::Kind::local_memory, bytes});
  return *this;
}

Launch& Launch::cover(const Grid& items, const Grid& group) {
  local = group;
  for (int axis = 0; axis < 3; ++axis) groups[axis] = ceil_div(items[axis], group[axis]);
  return *this;
}

bool Launch::swaps_words_of(int buffer_index) const {
  // Tensor parameters and buffer arguments come in the same order.
  auto argument = arguments.begin();
  for (const Parameter& parameter : parameters) {
    if (!parameter.is_tensor()) continue;
    argument = std::ranges::find(argument, arguments.end(), Argument::Kind::buffer, &Argument::kind);
    if (argument++->buffer == buffer_index && parameter.kind == Parameter::Kind::contended_output)
      return true;
  }
  return false;
}

std::string Launch::program_key() const {
  std::string key = file;
  const auto add = [&key](std::string_view field) { (key += ' ') += field; };
  const auto letter = [](auto small_number) {
    return static_cast<char>('a' + static_cast<int>(small_number));
  };
  add(std::string{letter(wide_indices), letter(build)});
  for (const auto& [name, value] : defines) {
    add(name);
    add(value);
  }
  if (is_portable()) add(std::to_string(local[0]));
  for (const Parameter& parameter : parameters) {
    add(parameter.name);
    key += {letter(parameter.kind), letter(parameter.count), letter(parameter.dtype)};
    for (const Index constant : parameter.constants) add(std::to_string(constant));
  }
  return key;
}

}  // namespace opcts::gpu
