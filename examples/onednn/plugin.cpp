// oneDNN's CPU primitives for convolution, deconvolution, matrix products, channel shuffle and max pooling.
#include <string>

#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

const char* open(const char** driver) {
  return guarded([&] {
    const dnnl::version_t& version = *dnnl::version();
    static const std::string text = "oneDNN " + std::to_string(version.major) + "." +
                                    std::to_string(version.minor) + "." + std::to_string(version.patch);
    engine();
    *driver = text.c_str();
  });
}

}  // namespace

const opcts_plugin* opcts_get_plugin() {
  static const std::vector<opcts_kernel> kernels = [] {
    std::vector<opcts_kernel> all;
    for (const auto& some : {convolution_kernels(), matmul_kernels(), max_pool_kernels(), shuffle_kernels()})
      all.insert(all.end(), some.begin(), some.end());
    return all;
  }();
  static const opcts_plugin plugin{OPCTS_ABI_VERSION, "oneDNN", open, kernels.data(),
                                   static_cast<int32_t>(kernels.size())};
  return &plugin;
}
