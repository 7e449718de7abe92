#include "opcts/runner/npy/writer.hpp"

#include <ostream>

#include "opcts/runner/files.hpp"
#include "opcts/runner/npy/header.hpp"

namespace opcts::npy {
namespace {

void write_file(const std::filesystem::path& path, const Header& header, std::span<const std::byte> data) {
  runner::write_file(path, [&](std::ostream& file) {
    file << format_header(header);
    file.write(reinterpret_cast<const char*>(data.data()), std::ssize(data));
  });
}

}  // namespace

void write(const std::filesystem::path& path, const Tensor& tensor) {
  write_file(path, {ElementType::storing(tensor.dtype()), tensor.shape()}, tensor.bytes());
}

void write(const std::filesystem::path& path, const Dims& shape, std::span<const double> values) {
  write_file(path, {float64, shape}, std::as_bytes(values));
}

}  // namespace opcts::npy
