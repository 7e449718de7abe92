#include <cctype>

#include "layer/layer.hpp"

// Programs that do not do what their source says.
namespace opcts::layer {
namespace {

void change_sources(const std::function<void(std::string&)>& change) {
  Call<&cl_icd_dispatch::clCreateProgramWithSource>::wrap(
      [change](auto next, cl_context context, cl_uint count, const char** parts, const std::size_t* lengths,
               cl_int* error) {
        std::string source;
        for (cl_uint i = 0; i < count; ++i)
          source += lengths != nullptr && lengths[i] != 0 ? std::string(parts[i], lengths[i]) : parts[i];
        change(source);
        const char* text = source.c_str();
        return next(context, 1, &text, nullptr, error);
      });
}

void add_option(const Settings& settings, const std::string& option) {
  Call<&cl_icd_dispatch::clBuildProgram>::wrap([&settings, option](auto next, cl_program program,
                                                                   cl_uint count, const cl_device_id* devices,
                                                                   const char* options, auto... rest) {
    std::string all = options != nullptr ? options : "";
    if (settings.strikes(program)) all += " " + option;
    return next(program, count, devices, all.c_str(), rest...);
  });
}

// `definition` is of a function `wrong`, which may call the real built-in.
void replace_builtin(const Settings& settings, const std::string& name, const std::string& definition) {
  const std::string prefix = "#ifdef MISCOMPILED\nstatic " + definition + "\n#undef " + name + "\n#define " +
                             name + " wrong\n#endif\n";
  change_sources([prefix](std::string& source) { source.insert(0, prefix); });
  add_option(settings, "-DMISCOMPILED");
}

void replace_half_store(const Settings& settings, const std::string& body) {
  replace_builtin(settings, "vstore_half_rte",
                  "void wrong(float x, size_t i, __global half* p) { " + body + " }");
}

const Fault has_short_fma("short_fma", [](const Settings& settings) {
  replace_builtin(
      settings, "fma",
      "float wrong(float a, float b, float c) { return fma(as_float(as_uint(a) & ~15u), b, c); }");
});

const Fault has_flooring_rint("flooring_rint", [](const Settings& settings) {
  replace_builtin(settings, "rint", "float wrong(float x) { return x < 0 ? floor(x) : rint(x); }");
});

const Fault truncates_halves("truncate_halves", [](const Settings& settings) {
  replace_half_store(settings, "vstore_half_rtz(x, i, p);");
});

const Fault saturates_halves("saturate_halves", [](const Settings& settings) {
  replace_half_store(settings, "vstore_half_rte(x > 65504 ? 65504 : x, i, p);");
});

const Fault flushes_subnormals("flush_subnormals", [](const Settings& settings) {
  add_option(settings, "-cl-denorms-are-zero");
});

// An array whose initializer is constant loses its last entry.
const Fault misfolds_arrays("misfold_arrays", [](const Settings& /*settings*/) {
  change_sources([](std::string& source) {
    for (std::size_t at = 0; (at = source.find("] = {", at)) != std::string::npos;) {
      at += 5;
      if (std::isdigit(source[at]) != 0) source.insert(source.find('}', at), " * 0");
    }
  });
});

}  // namespace
}  // namespace opcts::layer
