#include "opcts/runner/npy/reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "opcts/core/errors.hpp"
#include "opcts/core/number.hpp"

namespace opcts::npy {
namespace {

constexpr Index chunk_elements = 1 << 16;

template <class Action>
auto naming(const std::filesystem::path& path, Action action) {
  try {
    return action();
  } catch (const Refusal& refusal) {
    refuse("cannot use '{}': {}", path.string(), refusal.what());
  } catch (const std::bad_alloc&) {
    refuse("cannot use '{}': it does not fit in memory", path.string());
  }
}

bool has_same_bits(const ElementType& type, DType dtype) {
  if (dtype == DType::bf16) return type.bytes == 2 && type.kind != 'f';
  return type == ElementType::storing(dtype);
}

/// Turns one stored element into another dtype.
class Converter {
 public:
  Converter(const ElementType& from, DType to, Rounding rounding)
      : from_(from), from_dtype_(from.dtype()), to_(to), rounding_(rounding) {}

  Bits operator()(Bits stored) const {
    // A double cannot hold every 64-bit integer.
    if (to_ == DType::s64 && from_.kind == 'u' && stored < top_bit(to_)) return stored;
    const double value = number(stored);
    const Bits converted = encode(to_, value);
    const double result = decode(to_, converted);
    const bool saturated = !is_float(to_) && value >= 0x1p63;
    if ((result == value && !saturated) || (std::isnan(result) && std::isnan(value))) return converted;
    if (!is_float(to_) || std::isinf(result))
      refuse("it holds the {} value {}, which {} cannot hold", from_.name(), value, to_string(to_));
    if (rounding_ == Rounding::refused)
      refuse("it holds the {} value {}, which {} would round", from_.name(), value, to_string(to_));
    return converted;
  }

 private:
  double number(Bits stored) const {
    if (from_dtype_) return decode(*from_dtype_, stored);
    return from_ == float64 ? std::bit_cast<double>(stored) : static_cast<double>(stored);
  }

  ElementType from_;
  std::optional<DType> from_dtype_;
  DType to_;
  Rounding rounding_;
};

/// The row-major positions of a file's elements, in the file's order.
class Positions {
 public:
  explicit Positions(const Header& header) : shape_(header.shape), strides_(dense_strides(header.shape)) {
    if (!header.fortran_order) {
      shape_ = {header.shape.product()};
      strides_ = {1};
    }
  }

  Index next() {
    const Index current = position_;
    for (int axis = 0; axis < shape_.rank(); ++axis) {
      position_ += strides_[axis];
      if (++at_[axis] < shape_[axis]) break;
      position_ -= at_[axis] * strides_[axis];
      at_[axis] = 0;
    }
    return current;
  }

 private:
  Dims shape_;
  Dims strides_;
  Dims at_ = Dims::filled(max_rank, 0);
  Index position_ = 0;
};

}  // namespace

Reader::Reader(std::filesystem::path path) : path_(std::move(path)) {
  naming(path_, [&] {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path_, error);
    if (error) refuse("{}", error.message());
    if (!is_regular_file(status)) refuse("it is not a regular file");
    file_.open(path_, std::ios::binary);
    if (!file_) refuse("{}", std::strerror(errno));
    header_ = read_header(file_);
    data_start_ = file_.tellg();
    const Index present = file_.seekg(0, std::ios::end).tellg() - data_start_;
    if (present != header_.data_bytes()) {
      refuse("it {}: {} of shape {} takes {} bytes, and {} follow the header",
             present < header_.data_bytes() ? "is truncated" : "holds more than one array",
             header_.type.name(), to_string(header_.shape), header_.data_bytes(), present);
    }
  });
}

Tensor Reader::read(const TensorInfo& wanted, Rounding rounding) {
  return naming(path_, [&] { return read_elements(wanted, rounding); });
}

Tensor Reader::read_elements(const TensorInfo& wanted, Rounding rounding) {
  const ElementType type = header_.type;
  if (header_.shape != wanted.shape)
    refuse("its shape is {}, not {}", to_string(header_.shape), to_string(wanted.shape));
  if (is_quantized(wanted.dtype) && (type.kind == 'f' || type.kind == 'V')) {
    refuse("it holds {}, but a {} tensor is stored as its integers: round(real / scale) + zero", type.name(),
           to_string(wanted.dtype));
  }
  const bool same_bits = has_same_bits(type, wanted.dtype);
  const Converter convert(type, wanted.dtype, rounding);
  Tensor tensor(wanted);
  Positions positions(header_);
  std::vector<std::byte> chunk(std::min(chunk_elements, tensor.size()) * type.bytes);
  file_.seekg(data_start_);
  for (Index left = tensor.size(); left > 0; left -= chunk_elements) {
    const Index count = std::min(chunk_elements, left);
    if (!file_.read(reinterpret_cast<char*>(chunk.data()), count * type.bytes)) refuse("reading it failed");
    for (Index i = 0; i < count; ++i) {
      if (header_.byte_order != std::endian::native)
        std::ranges::reverse(std::span(chunk).subspan(i * type.bytes, type.bytes));
      const Bits stored = load_bits(chunk.data(), type.bytes, i);
      tensor.set_bits(positions.next(), same_bits ? stored : convert(stored));
    }
  }
  return tensor;
}

}  // namespace opcts::npy
