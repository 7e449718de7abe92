#include "opcts/runner/execution/line_reader.hpp"

#include <unistd.h>

#include <array>

#include "opcts/core/text.hpp"

namespace opcts::runner {

std::optional<std::vector<std::string>> LineReader::receive(int descriptor) {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(descriptor, block.data(), block.size());
  if (count == 0) return std::nullopt;
  if (count < 0) return std::vector<std::string>();
  const std::vector<std::string_view> parts = split(partial_.append(block.data(), count), '\n');
  std::vector<std::string> lines(parts.begin(), parts.end() - 1);
  partial_ = std::string(parts.back());
  return lines;
}

}  // namespace opcts::runner
