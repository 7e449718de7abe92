#include "opcts/gpu/source.hpp"

#include <fmt/format.h>

#include <cctype>

namespace opcts::gpu {
namespace {

using Kind = Parameter::Kind;
using Words = std::vector<std::string>;

// The suffix of the prelude's macros for a dtype, as in LOAD_F16.
std::string macro_suffix(DType dtype) {
  std::string name(to_string(dtype));
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

std::string_view value_type(DType dtype) {
  if (is_float(dtype)) return "float";
  if (element_size(dtype) == 8) return "uint2";
  return traits(dtype).is_signed ? "int" : "uint";
}

std::string_view scalar_type(Kind kind) {
  if (kind == Kind::word) return "uint";
  return kind == Kind::real ? "float" : "index_t";
}

/// Writes what the two languages cannot say alike: a portable kernel's parameters and its entry point.
class Wrapper {
 public:
  Wrapper(const Launch& launch, Api api) : launch_(launch), is_glsl_(api == Api::gles) {
    for (const Parameter& parameter : launch.parameters) {
      parameter.is_tensor() ? add_tensor(parameter) : add_values(parameter);
    }
  }

  std::string declarations() const {
    return fmt::format("{}#define KERNEL FUNCTION void body(index_t at[RANK], {})\n", accessors_,
                       join(body_parameters_, ", "));
  }

  std::string entry_point() const {
    const std::string head =
        is_glsl_ ? fmt::format("layout(location = 0) uniform int arguments[{}];\nvoid main()", uniforms_)
                 : fmt::format("__kernel __attribute__((reqd_work_group_size({}, 1, 1)))\nvoid {}(\n    {})",
                               launch_.local[0], launch_.entry, join(entry_parameters_, ",\n    "));
    return fmt::format("{} {{\n{}  index_t at[RANK];\n  if (LOCATE(at)) body(at, {});\n}}\n", head, setup_,
                       join(body_arguments_, ", "));
  }

 private:
  void add_tensor(const Parameter& tensor) {
    Words coordinates;
    Words terms;
    Words entries;
    for (int axis = 0; axis < tensor.count; ++axis) {
      coordinates.push_back(fmt::format("i{}", axis));
      terms.push_back(fmt::format("(i{1}) * {0}_stride[{1}]", tensor.name, axis));
      entries.push_back(fmt::format("point[{}]", axis));
    }
    accessors_ += fmt::format(
        "#define {0}_t {1}\n#define {0}_bytes {2}\n#define {0}_is_float {3:d}\n"
        "#define {0}_at({4}) ({0}_offset + {5})\n#define {0}_of(point) {0}_at({6})\n"
        "#define {0}({4}) {0}_load({0}_at({4}))\n",
        tensor.name, value_type(tensor.dtype), element_size(tensor.dtype), is_float(tensor.dtype),
        join(coordinates, ", "), join(terms, " + "), join(entries, ", "));
    is_glsl_ ? add_storage_block(tensor) : add_pointer(tensor);
  }

  void add_pointer(const Parameter& tensor) {
    const std::string suffix = macro_suffix(tensor.dtype);
    accessors_ += fmt::format("#define {0}_load(i) LOAD_{1}({0}_data, i)\n", tensor.name, suffix);
    if (tensor.kind != Kind::input) {
      const std::string store =
          tensor.kind == Kind::output ? "STORE_" + suffix + "(" : "STORE_CONTENDED(ELEMENT_" + suffix + ", ";
      accessors_ += fmt::format("#define {0}_store(i, value) {1}{0}_data, i, value)\n", tensor.name, store);
    }
    const std::string pointer = fmt::format("__global {}ELEMENT_{}* {}_data",
                                            tensor.kind == Kind::input ? "const " : "", suffix, tensor.name);
    entry_parameters_.push_back(pointer);
    body_parameters_.push_back(pointer);
    body_arguments_.push_back(tensor.name + "_data");
  }

  void add_storage_block(const Parameter& tensor) {
    const std::string suffix = macro_suffix(tensor.dtype);
    accessors_ += fmt::format(
        "layout(std430, binding = {2}) {3}buffer {0}_block {{ uint {0}_data[]; }};\n"
        "{0}_t {0}_load(int i) {{ return LOAD_{1}({0}_data, i); }}\n",
        tensor.name, suffix, bindings_++, tensor.kind == Kind::input ? "readonly " : "");
    if (tensor.kind == Kind::input) return;
    accessors_ +=
        fmt::format("void {0}_store(int i, {0}_t value) {{ STORE_{1}({2}, {0}_data, i, value); }}\n",
                    tensor.name, suffix, tensor.kind == Kind::output ? "PUT_OWN" : "PUT_CONTENDED");
  }

  // The expression that gives the entry point a parameter's value, or one entry of a list.
  std::string value_of(const Parameter& parameter, int entry) {
    if (!parameter.constants.empty()) {
      // The stride of an axis of extent 1 may be too large for index_t, and is only multiplied by 0.
      const Index value = parameter.constants[entry];
      return std::to_string(launch_.wide_indices ? value : static_cast<std::int32_t>(value));
    }
    if (is_glsl_) {
      const std::string_view conversion =
          parameter.kind == Kind::real ? "intBitsToFloat" : scalar_type(parameter.kind);
      return fmt::format("{}(arguments[{}])", conversion, uniforms_++);
    }
    std::string name = fmt::format("{}_{}", parameter.name, entry);
    entry_parameters_.push_back(fmt::format("{} {}", scalar_type(parameter.kind), name));
    return name;
  }

  void add_values(const Parameter& parameter) {
    std::string declaration = fmt::format("{} {}", scalar_type(parameter.kind), parameter.name);
    if (parameter.kind == Kind::indices) {
      declaration += fmt::format("[{}]", parameter.count);
      Words values;
      for (int entry = 0; entry < parameter.count; ++entry) values.push_back(value_of(parameter, entry));
      setup_ += is_glsl_ ? fmt::format("  {} = index_t[]({});\n", declaration, join(values, ", "))
                         : fmt::format("  {} = {{{}}};\n", declaration, join(values, ", "));
    } else {
      setup_ += fmt::format("  {} = {};\n", declaration, value_of(parameter, 0));
    }
    body_parameters_.push_back(declaration);
    body_arguments_.push_back(parameter.name);
  }

  const Launch& launch_;
  bool is_glsl_;
  int bindings_ = 0;
  int uniforms_ = 0;
  std::string accessors_;
  std::string setup_;
  Words entry_parameters_;
  Words body_parameters_;
  Words body_arguments_;
};

std::string opencl_options(const Launch& launch) {
  std::string options = "-cl-std=CL1.2";
  options += launch.wide_indices ? " -Dindex_t=long -Duindex_t=ulong" : " -Dindex_t=int -Duindex_t=uint";
  if (launch.build == Build::unoptimized) options += " -cl-opt-disable";
  if (launch.build == Build::half) options += " -DNATIVE_HALF";
  for (const auto& [name, value] : launch.defines) options += fmt::format(" -D{}={}", name, value);
  return options;
}

std::string glsl_heading(const Launch& launch) {
  std::string heading = "#version 310 es\n";
  if (launch.build == Build::unoptimized) heading += "#pragma optimize(off)\n";
  heading += fmt::format("#define LOCAL_X {}\n#define LOCAL_Y {}\n#define LOCAL_Z {}\n", launch.local[0],
                         launch.local[1], launch.local[2]);
  for (const auto& [name, value] : launch.defines) heading += fmt::format("#define {} {}\n", name, value);
  return heading;
}

}  // namespace

ProgramSource program_source(const Launch& launch, Api api, const KernelLibrary& library) {
  std::string text = library.source(launch.file);
  if (launch.is_portable()) {
    const Wrapper wrapper(launch, api);
    text = library.source(api == Api::gles ? "prelude_glsl.h" : "prelude_opencl.h") + wrapper.declarations() +
           text + wrapper.entry_point();
  }
  if (api == Api::gles) return {glsl_heading(launch) + text, ""};
  return {text, opencl_options(launch)};
}

}  // namespace opcts::gpu
