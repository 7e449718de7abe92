// xtensor's reader is of no use here: it knows neither version 3, float16 nor the other byte order, and it
// allocates whatever a header claims.
#include "opcts/runner/npy/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "opcts/core/errors.hpp"
#include "opcts/core/tensor_info.hpp"

namespace opcts::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::string read_up_to(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

std::string read_exactly(std::istream& file, std::size_t count) {
  std::string bytes = read_up_to(file, count);
  if (bytes.size() < count) refuse("it is truncated inside its header");
  return bytes;
}

void require_magic(std::string_view start) {
  if (start.empty()) refuse("it is empty");
  if (start.starts_with("PK")) refuse("it is a zip archive (.npz or .pt); save each array with numpy.save");
  if (start.starts_with('\x80')) refuse("it is a pickle, which is never loaded; save it with numpy.save");
  if (!magic.starts_with(start)) refuse("it is not a .npy file; save the array with numpy.save");
}

std::string read_dictionary(std::istream& file) {
  require_magic(read_up_to(file, magic.size()));
  const int version = static_cast<unsigned char>(read_exactly(file, 2)[0]);
  if (version < 1 || version > 3) refuse("its format version is {}, and only 1 to 3 are known", version);
  Index length = 0;
  int shift = 0;
  for (const unsigned char byte : read_exactly(file, version == 1 ? 2 : 4)) {
    length |= Index{byte} << shift;
    shift += 8;
  }
  if (length > max_header_bytes)
    refuse("its header of {} bytes is past the limit of {}", length, max_header_bytes);
  return read_exactly(file, length);
}

// The Python literals in a header are JSON but for their spelling.
std::string python_to_json(std::string_view python) {
  std::string json;
  for (std::size_t i = 0; i < python.size(); ++i) {
    const char letter = python[i];
    const std::string_view rest = python.substr(i);
    if (letter == ')' || letter == '}' || letter == ']') {
      while (json.ends_with(' ') || json.ends_with('\n')) json.pop_back();
      if (json.ends_with(',')) json.pop_back();
    }
    if (rest.starts_with("True") || rest.starts_with("False")) {
      json += letter == 'T' ? 't' : 'f';
    } else if (letter == '(' || letter == ')') {
      json += letter == '(' ? '[' : ']';
    } else if (letter != 'L') {  // Python 2 ends a long integer with L.
      json += letter == '\'' ? '"' : letter;
    }
  }
  return json;
}

ElementType parse_type(std::string_view descr) {
  constexpr std::array<std::string_view, 13> known{"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                                   "u4", "u8", "f2", "f4", "f8", "V2"};
  const std::string_view code = descr.substr(std::min<std::size_t>(1, descr.size()));
  if (code.starts_with('O')) refuse("it holds pickled objects, which are never loaded; save a numeric array");
  if (descr.find_first_of("<>|=") != 0 || std::ranges::find(known, code) == known.end()) {
    refuse("its elements are '{}', which is no integer or float of up to 64 bits", descr.substr(0, 40));
  }
  return {code[0], code[1] - '0'};
}

Dims parse_shape(const nlohmann::json& extents) {
  if (extents.size() > max_rank) refuse("its rank of {} is past the limit of {}", extents.size(), max_rank);
  Dims shape = Dims::filled(static_cast<int>(extents.size()), 0);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const nlohmann::json& extent = extents[axis];
    if (!extent.is_number_unsigned() || extent.get<Index>() < 0) refuse("its header has a malformed shape");
    shape[axis] = extent.get<Index>();
  }
  TensorInfo{shape}.validate();
  return shape;
}

}  // namespace

ElementType ElementType::storing(DType dtype) {
  if (dtype == DType::bf16) return {'u', 2};
  const char integer = traits(dtype).is_signed ? 'i' : 'u';
  return {is_float(dtype) ? 'f' : integer, element_size(dtype)};
}

std::optional<DType> ElementType::dtype() const {
  if (kind == 'V') return DType::bf16;
  for (const DType candidate : all_dtypes()) {
    if (storing(candidate) == *this) return candidate;
  }
  return std::nullopt;
}

std::string ElementType::name() const {
  if (kind == 'b') return "bool";
  if (kind == 'V') return "bfloat16";
  const char* integer = kind == 'i' ? "int" : "uint";
  return fmt::format("{}{}", kind == 'f' ? "float" : integer, 8 * bytes);
}

Header read_header(std::istream& file) {
  auto fields = nlohmann::json::parse(python_to_json(read_dictionary(file)), nullptr, false);
  if (fields.is_object() && fields["descr"].is_array())
    refuse("it is a structured array; save each field as an array of its own");
  if (!fields.is_object() || !fields["descr"].is_string() || !fields["fortran_order"].is_boolean() ||
      !fields["shape"].is_array()) {
    refuse("its header is not a dictionary of descr, fortran_order and shape");
  }
  const auto descr = fields["descr"].get<std::string>();
  Header header{parse_type(descr), parse_shape(fields["shape"])};
  if (descr[0] == '<') header.byte_order = std::endian::little;
  if (descr[0] == '>') header.byte_order = std::endian::big;
  header.fortran_order = fields["fortran_order"].get<bool>();
  return header;
}

std::string format_header(const Header& header) {
  const char order = header.byte_order == std::endian::little ? '<' : '>';
  const std::string dictionary = fmt::format(
      "{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.type.bytes == 1 ? '|' : order,
      header.type.kind, header.type.bytes, header.fortran_order ? "True" : "False",
      fmt::join(header.shape, ", "), header.shape.rank() == 1 ? "," : "");
  constexpr Index prefix = magic.size() + 4;
  const Index length = round_up(prefix + std::ssize(dictionary) + 1, 64) - prefix;
  return fmt::format("{}\x01{}{}{}{:<{}}\n", magic, '\0', static_cast<char>(length & 0xff),
                     static_cast<char>(length >> 8), dictionary, length - 1);
}

}  // namespace opcts::npy
