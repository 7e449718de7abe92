#pragma once

#include <filesystem>
#include <fstream>

#include "opcts/core/tensor.hpp"
#include "opcts/runner/npy/header.hpp"

namespace opcts::npy {

/// Whether a value may be rounded to a float dtype that cannot hold it.
enum class Rounding : std::uint8_t { refused, allowed };

/// A .npy file whose header is sound and agrees with the file's length. Refusals name the file.
class Reader {
 public:
  explicit Reader(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const Header& header() const { return header_; }

  /// The elements as `wanted`, whose shape must be the file's. Refuses a value that the dtype cannot hold.
  /// 16-bit integers become bf16 as bit patterns, and a quantized dtype takes its stored integers.
  Tensor read(const TensorInfo& wanted, Rounding rounding = Rounding::refused);

 private:
  Tensor read_elements(const TensorInfo& wanted, Rounding rounding);

  std::filesystem::path path_;
  std::ifstream file_;
  Header header_;
  std::streampos data_start_;
};

}  // namespace opcts::npy
