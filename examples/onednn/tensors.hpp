#pragma once

#include <opcts/plugin.h>

#include <dnnl.hpp>
#include <optional>

using Dims = dnnl::memory::dims;
using Type = dnnl::memory::data_type;
using Description = dnnl::memory::desc;

/// `plain` hands oneDNN the suite's nchw or nhwc memory. `blocked` reorders it, as a framework does, into
/// formats with blocks of channels, which select other kernels.
enum class Format { plain, blocked };

const dnnl::engine& engine();

/// Nothing for a dtype that oneDNN lacks on a CPU.
std::optional<Type> type_of(const opcts_tensor& tensor);

/// The shape or the strides of a rank-4 tensor as N, C, H, W.
Dims as_nchw(const opcts_case* test, const int64_t* values);

/// A rank-4 tensor as the suite has it.
Description describe(const opcts_case* test, const opcts_tensor& tensor);
/// The same shape in blocks of 8 channels, if `format` says so.
Description in_format(const Description& plain, Format format);

/// Memory in the format that a primitive wants, for data that lies at `data` as `own` describes it.
class Operand {
 public:
  Operand(const Description& own, void* data, const Description& wanted);

  const dnnl::memory& memory() const { return wanted_; }
  void copy_back();

 private:
  std::vector<std::byte> storage_;
  dnnl::memory own_;
  dnnl::memory wanted_;
};

void execute(const dnnl::primitive& primitive, const std::unordered_map<int, dnnl::memory>& arguments);

/// The `lacks` of every kernel: oneDNN computes in bf16 only with AVX-512.
const char* lacks(const opcts_case* test);

/// The part of `covers` that all sums of products share.
const char* covers_sums(const opcts_case* test, opcts_plan* plan);

/// The scales and zero points of a sum of products, whose output has its channels on `channel_axis`.
dnnl::primitive_attr quantization_of(const opcts_case* test, int channel_axis = 1);

/// Two of a key's numbers, from `first` on, each plus `offset`.
Dims pair_of(const opcts_case* test, const char* key, int first = 0, int64_t offset = 0);

/// Each operator has its own file.
std::vector<opcts_kernel> convolution_kernels();
std::vector<opcts_kernel> matmul_kernels();
std::vector<opcts_kernel> max_pool_kernels();
std::vector<opcts_kernel> shuffle_kernels();
