// CLBlast's im2col and col2im. CLBlast takes one nchw image with equal pads on opposite sides, and its
// columns are the transpose of the suite's: [C·KH·KW, OH·OW].
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <clblast.h>
#include <opcts/plugin.h>

#include <CL/opencl.hpp>
#include <algorithm>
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

const char* covers(const opcts_case* test, opcts_plan*) {
  const auto pad = [&](int side) { return opcts_integer(test, "pad", side); };
  if (!opcts_is(test, "dtype", "f32") && !opcts_is(test, "dtype", "f16")) return "only f32 and f16";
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
  if (status != clblast::StatusCode::kSuccess)
    throw std::runtime_error("CLBlast status " + std::to_string(static_cast<int>(status)));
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
  };
  static const opcts_plugin plugin{OPCTS_ABI_VERSION, "CLBlast", open, kernels, std::size(kernels)};
  return &plugin;
}
