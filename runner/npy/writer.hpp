#pragma once

#include <filesystem>
#include <span>

#include "opcts/core/tensor.hpp"

namespace opcts::npy {

/// Writes format version 1, in row-major order and the machine's byte order.
void write(const std::filesystem::path& path, const Tensor& tensor);

/// The same for float64.
void write(const std::filesystem::path& path, const Dims& shape, std::span<const double> values);

}  // namespace opcts::npy
