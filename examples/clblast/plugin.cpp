// CLBlast's Im2col, Col2im, Convgemm and Gemm. CLBlast takes one nchw image with equal pads on opposite
// sides, and its columns are the transpose of the suite's: [C·KH·KW, OH·OW].
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <clblast.h>
#include <clblast_half.h>
#include <opcts/plugin.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "../guarded.hpp"

namespace {

struct Device {
  cl::Device device = cl::Device::getDefault();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  bool has_half = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp16") != std::string::npos;
  std::string driver = "CLBlast " + std::to_string(CLBLAST_VERSION_MAJOR) + "." +
                       std::to_string(CLBLAST_VERSION_MINOR) + "." + std::to_string(CLBLAST_VERSION_PATCH) +
                       " on " + device.getInfo<CL_DEVICE_NAME>();
};

// Never destroyed: the driver may be gone by the time that static objects are.
Device* device = nullptr;

const char* open(const char** driver) {
  return guarded([&] {
    if (device == nullptr) device = new Device;
    *driver = device->driver.c_str();
  });
}

bool is_float(const opcts_case* test) {
  return opcts_is(test, "dtype", "f32") || opcts_is(test, "dtype", "f16");
}

void check(clblast::StatusCode status) {
  if (status != clblast::StatusCode::kSuccess)
    throw std::runtime_error("CLBlast status " + std::to_string(static_cast<int>(status)));
}

const char* covers(const opcts_case* test, opcts_plan*) {
  const auto pad = [&](int side) { return opcts_integer(test, "pad", side); };
  if (!is_float(test)) return "only f32 and f16";
  if (test->nhwc) return "only nchw";
  if (pad(0) != pad(2) || pad(1) != pad(3)) return "opposite pads must be equal";
  if (test->op == std::string("im2col") && opcts_is(test, "bias", "1")) return "no bias column";
  return nullptr;
}

const char* lacks(const opcts_case* test) {
  return opcts_is(test, "dtype", "f16") && !device->has_half ? "cl_khr_fp16" : nullptr;
}

template <class T>
void transpose(const T* from, T* to, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column)
      to[column * rows + row] = from[row * columns + column];
  }
}

/// Runs Im2col or Col2im, which take the same arguments, on one image.
template <class T, class Routine>
void call(Routine routine, const opcts_case* test, const int64_t* image_shape, std::vector<T>& source,
          std::vector<T>& target) {
  const auto key = [&](const char* name, int axis) { return opcts_integer(test, name, axis); };
  const cl::Buffer from(device->context, CL_MEM_COPY_HOST_PTR, source.size() * sizeof(T), source.data());
  const cl::Buffer to(device->context, CL_MEM_COPY_HOST_PTR, target.size() * sizeof(T), target.data());
  const clblast::StatusCode status = routine(
      clblast::KernelMode::kCrossCorrelation, image_shape[1], image_shape[2], image_shape[3],
      key("kernel", 0), key("kernel", 1), key("pad", 0), key("pad", 1), key("stride", 0), key("stride", 1),
      key("dilation", 0), key("dilation", 1), from(), 0, to(), 0, &device->queue(), nullptr);
  check(status);
  device->queue.enqueueReadBuffer(to, CL_TRUE, 0, target.size() * sizeof(T), target.data());
}

template <class T>
void im2col(const opcts_case* test) {
  const DLTensor& images = test->inputs[0].dl;
  const DLTensor& rows = test->outputs[0].dl;
  for (int64_t n = 0; n < images.shape[0]; ++n) {
    const T* image = static_cast<const T*>(images.data) + n * images.strides[0];
    T* output = static_cast<T*>(rows.data) + n * rows.strides[0];
    std::vector<T> source(image, image + images.strides[0]);
    // The suite's poison goes along, so that an element that CLBlast leaves unwritten shows.
    std::vector<T> columns(rows.strides[0]);
    transpose(output, columns.data(), rows.shape[1], rows.shape[2]);
    call(clblast::Im2col<T>, test, images.shape, source, columns);
    transpose(columns.data(), output, rows.shape[2], rows.shape[1]);
  }
}

template <class T>
void col2im(const opcts_case* test) {
  const DLTensor& rows = test->inputs[0].dl;
  const DLTensor& images = test->outputs[0].dl;
  for (int64_t n = 0; n < images.shape[0]; ++n) {
    std::vector<T> columns(rows.strides[0]);
    transpose(static_cast<const T*>(rows.data) + n * rows.strides[0], columns.data(), rows.shape[1],
              rows.shape[2]);
    // Col2im adds to what the image holds.
    // The rows below it are a guard band, which the suite cannot put into a device's buffer.
    std::vector<T> image(images.strides[0] + opcts_integer(test, "dilation", 0) * images.shape[3], T{0});
    call(clblast::Col2im<T>, test, images.shape, columns, image);
    const auto end = image.begin() + images.strides[0];
    if (std::any_of(end, image.end(), [](T value) { return value != 0; }))
      throw std::runtime_error("CLBlast wrote past the end of the image");
    std::copy(image.begin(), end, static_cast<T*>(images.data) + n * images.strides[0]);
  }
}

size_t elements(const DLTensor& tensor) {
  return std::accumulate(tensor.shape, tensor.shape + tensor.ndim, size_t{1}, std::multiplies<>());
}

/// Calls `routine` with the input, the weights and the output in buffers, and reads the output back.
template <class Routine>
void with_buffers(const opcts_case* test, Routine routine) {
  const auto bytes = [](const DLTensor& tensor) { return elements(tensor) * tensor.dtype.bits / 8; };
  const auto copied = [&](const DLTensor& tensor) {
    return cl::Buffer(device->context, CL_MEM_COPY_HOST_PTR, bytes(tensor), tensor.data);
  };
  const DLTensor& result = test->outputs[0].dl;
  const cl::Buffer output = copied(result);
  routine(copied(test->inputs[0].dl)(), copied(test->inputs[1].dl)(), output());
  device->queue.enqueueReadBuffer(output, CL_TRUE, 0, bytes(result), result.data);
}

template <class T>
void conv(const opcts_case* test) {
  const int64_t* shape = test->inputs[0].dl.shape;
  const auto key = [&](const char* name, int axis) { return opcts_integer(test, name, axis); };
  with_buffers(test, [&](cl_mem input, cl_mem weights, cl_mem output) {
    check(clblast::Convgemm<T>(clblast::KernelMode::kCrossCorrelation, shape[1], shape[2], shape[3],
                               key("kernel", 0), key("kernel", 1), key("pad", 0), key("pad", 1),
                               key("stride", 0), key("stride", 1), key("dilation", 0), key("dilation", 1),
                               key("channels", 0), shape[0], input, 0, weights, 0, output, 0,
                               &device->queue()));
  });
}

template <class T>
T scalar(float value) {
  if constexpr (std::is_same_v<T, float>) return value;
  return FloatToHalf(value);
}

/// matmul and gemm. Gemm adds to its output, so that starts as the bias or, for want of one, as zeros.
template <class T>
void gemm(const opcts_case* test) {
  const DLTensor& a = test->inputs[0].dl;
  const DLTensor& b = test->inputs[1].dl;
  const DLTensor& c = test->outputs[0].dl;
  const auto scale = [&](const char* key) {
    return scalar<T>(test->op == std::string("gemm") ? opcts_find(test, key)->reals[0] : 1);
  };
  const auto way = [&](const char* key) {
    return opcts_is(test, key, "1") ? clblast::Transpose::kYes : clblast::Transpose::kNo;
  };
  const size_t rows = c.shape[c.ndim - 2], columns = c.shape[c.ndim - 1];
  const size_t depth = a.shape[a.ndim - (opcts_is(test, "transpose_input", "1") ? 2 : 1)];
  for (size_t i = 0; i < elements(c); ++i) {
    const DLTensor* bias = test->input_count == 3 ? &test->inputs[2].dl : nullptr;
    static_cast<T*>(c.data)[i] =
        bias != nullptr ? static_cast<const T*>(bias->data)[i % elements(*bias)] : T{0};
  }
  with_buffers(test, [&](cl_mem input, cl_mem weights, cl_mem output) {
    for (size_t batch = 0; batch < elements(c) / (rows * columns); ++batch) {
      check(clblast::Gemm<T>(clblast::Layout::kRowMajor, way("transpose_input"), way("transpose_weights"),
                             rows, columns, depth, scale("alpha"), input, batch * rows * depth % elements(a),
                             a.shape[a.ndim - 1], weights, batch * depth * columns % elements(b),
                             b.shape[b.ndim - 1], scale("beta"), output, batch * rows * columns, columns,
                             &device->queue()));
    }
  });
}

const char* covers_sums(const opcts_case* test, opcts_plan* plan) {
  plan->sums = opcts_is(test, "dtype", "f16") ? OPCTS_SUMS_NARROW : OPCTS_SUMS_F32;
  if (!is_float(test)) return "only f32 and f16";
  return elements(test->inputs[0].dl) * elements(test->inputs[1].dl) == 0 ? "no empty tensors" : nullptr;
}

const char* covers_conv(const opcts_case* test, opcts_plan* plan) {
  if (!opcts_is(test, "groups", "1") || opcts_is(test, "bias", "1")) return "no groups or bias";
  const char* objection = covers(test, plan);
  return objection != nullptr ? objection : covers_sums(test, plan);
}

const char* covers_gemm(const opcts_case* test, opcts_plan* plan) {
  if (std::min(test->inputs[0].dl.ndim, test->inputs[1].dl.ndim) < 2) return "no vectors";
  const DLTensor& output = test->outputs[0].dl;
  for (int i = 0; i < test->input_count; ++i) {
    // Each tensor must repeat as a whole, along the output's first axes.
    const DLTensor& input = test->inputs[i].dl;
    const int broadcast_axes = input.ndim - (i < 2 ? 2 : 0);
    if (!std::equal(input.shape, input.shape + broadcast_axes, output.shape + output.ndim - input.ndim))
      return "no broadcast of an axis of extent 1";
  }
  return covers_sums(test, plan);
}

template <auto single, auto half>
const char* run(const opcts_case* test) {
  return guarded([&] { opcts_is(test, "dtype", "f32") ? single(test) : half(test); });
}

const char* covers_col2im(const opcts_case* test, opcts_plan* plan) {
  plan->sums = opcts_is(test, "dtype", "f16") ? OPCTS_SUMS_NARROW : OPCTS_SUMS_F32;
  return covers(test, plan);
}

}  // namespace

const opcts_plugin* opcts_get_plugin() {
  static const opcts_kernel kernels[] = {
      {"im2col", nullptr, covers, lacks, run<im2col<float>, im2col<cl_half>>},
      {"col2im", nullptr, covers_col2im, lacks, run<col2im<float>, col2im<cl_half>>},
      {"conv", nullptr, covers_conv, lacks, run<conv<float>, conv<cl_half>>},
      {"matmul", nullptr, covers_gemm, lacks, run<gemm<float>, gemm<cl_half>>},
      {"gemm", nullptr, covers_gemm, lacks, run<gemm<float>, gemm<cl_half>>},
  };
  static const opcts_plugin plugin{OPCTS_ABI_VERSION, "CLBlast", open, kernels, std::size(kernels)};
  return &plugin;
}
