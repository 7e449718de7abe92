#include <dlfcn.h>

#include <cstdlib>
#include <map>

#include "opcts/gpu/opencl/missing.hpp"
#include "opcts/gpu/opencl/programs.hpp"

namespace opcts::gpu::opencl {
namespace {

std::string_view error_name(cl_int code) {
#define OPCTS_NAMED(name) \
  { name, #name }
  static const std::map<cl_int, std::string_view> names{
      OPCTS_NAMED(CL_DEVICE_NOT_AVAILABLE),
      OPCTS_NAMED(CL_COMPILER_NOT_AVAILABLE),
      OPCTS_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      OPCTS_NAMED(CL_OUT_OF_RESOURCES),
      OPCTS_NAMED(CL_OUT_OF_HOST_MEMORY),
      OPCTS_NAMED(CL_BUILD_PROGRAM_FAILURE),
      OPCTS_NAMED(CL_MAP_FAILURE),
      OPCTS_NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
      OPCTS_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      OPCTS_NAMED(CL_INVALID_VALUE),
      OPCTS_NAMED(CL_INVALID_CONTEXT),
      OPCTS_NAMED(CL_INVALID_COMMAND_QUEUE),
      OPCTS_NAMED(CL_INVALID_MEM_OBJECT),
      OPCTS_NAMED(CL_INVALID_BUILD_OPTIONS),
      OPCTS_NAMED(CL_INVALID_KERNEL_NAME),
      OPCTS_NAMED(CL_INVALID_ARG_INDEX),
      OPCTS_NAMED(CL_INVALID_ARG_VALUE),
      OPCTS_NAMED(CL_INVALID_ARG_SIZE),
      OPCTS_NAMED(CL_INVALID_KERNEL_ARGS),
      OPCTS_NAMED(CL_INVALID_WORK_GROUP_SIZE),
      OPCTS_NAMED(CL_INVALID_WORK_ITEM_SIZE),
      OPCTS_NAMED(CL_INVALID_GLOBAL_OFFSET),
      OPCTS_NAMED(CL_INVALID_OPERATION),
      OPCTS_NAMED(CL_INVALID_BUFFER_SIZE),
      OPCTS_NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
  };
#undef OPCTS_NAMED
  const auto found = names.find(code);
  return found == names.end() ? "error" : found->second;
}

bool has_extension(const cl::Device& device, std::string_view name) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  return std::ranges::count(split(extensions, ' '), name) != 0;
}

Accuracy declared_accuracy(cl_device_fp_config config) {
  return {.rounds_to_nearest = (config & CL_FP_ROUND_TO_NEAREST) != 0,
          .keeps_subnormals = (config & CL_FP_DENORM) != 0,
          .has_infinities_and_nans = (config & CL_FP_INF_NAN) != 0};
}

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device, std::string id) {
  const auto text = [](const std::string& padded) { return std::string(trim(padded.c_str())); };
  const Target target = target_of(device);
  return {
      .api = "opencl",
      .id = std::move(id),
      .name = text(device.getInfo<CL_DEVICE_NAME>()),
      .vendor = text(device.getInfo<CL_DEVICE_VENDOR>()),
      .driver = text(platform.getInfo<CL_PLATFORM_NAME>()) + " " + text(device.getInfo<CL_DRIVER_VERSION>()),
      .version = text(device.getInfo<CL_DEVICE_VERSION>()),
      .is_gpu = target.is_gpu,
      .memory_bytes = static_cast<Index>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
      .max_buffer_bytes = static_cast<Index>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      .capabilities = target.capabilities,
  };
}

// A loader with no platform, and a platform whose driver is broken, answer with an error. They offer no
// device.
template <class Item, class Query>
std::vector<Item> or_none(const Query& query) {
  std::vector<Item> items;
  try {
    query(&items);
  } catch (const cl::Error&) {
    items.clear();
  }
  return items;
}

std::vector<cl::Platform> find_platforms() {
  if (find_symbol("clGetPlatformIDs") == nullptr) return {};
  return or_none<cl::Platform>([](auto* all) { cl::Platform::get(all); });
}

std::vector<cl::Device> devices_of(const cl::Platform& platform) {
  return or_none<cl::Device>([&](auto* all) { platform.getDevices(CL_DEVICE_TYPE_ALL, all); });
}

std::vector<std::pair<DeviceInfo, cl::Device>> find_devices() {
  std::vector<std::pair<DeviceInfo, cl::Device>> found;
  const std::vector<cl::Platform> platforms = find_platforms();
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    const std::vector<cl::Device> devices = devices_of(platforms[p]);
    for (std::size_t d = 0; d < devices.size(); ++d) {
      found.emplace_back(describe(platforms[p], devices[d], fmt::format("opencl:{}.{}", p, d)), devices[d]);
    }
  }
  return found;
}

}  // namespace

void* find_symbol(const char* name) {
  // Searching the whole process, as linking would, lets a preloaded library such as Oclgrind come first.
  [[maybe_unused]] static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
  return dlsym(RTLD_DEFAULT, name);
}

void throw_device_error(const cl::Error& error) {
  throw DeviceError(fmt::format("{} answered {} ({})", error.what(), error_name(error.err()), error.err()));
}

Target target_of(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const bool is_embedded = device.getInfo<CL_DEVICE_PROFILE>().starts_with("EMBEDDED");
  const std::vector<std::size_t> sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  Target target{
      .api = Api::opencl,
      .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
      .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .max_local = static_cast<Index>(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), sizes.at(0))),
      .accuracy = declared_accuracy(device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>()),
  };
  std::copy_n(sizes.begin(), std::min<std::size_t>(sizes.size(), 3), target.max_local_sizes.begin());
  // The embedded profile lets vload_half and vstore_half flush, whatever f32 does.
  if (is_embedded) target.accuracy.keeps_subnormals = false;
  if (is_embedded) target.accuracy.functions = Accuracy::Functions::opencl_embedded;

  const auto offer = [&](bool is_there, const char* capability) {
    if (is_there) target.capabilities.emplace_back(capability);
    return is_there;
  };
  offer((type & CL_DEVICE_TYPE_CPU) != 0, "cpu");
  offer(is_embedded, "embedded");
  offer(target.accuracy.keeps_subnormals, "subnormals");
  offer(target.accuracy.has_infinities_and_nans, "nonfinite");
  offer(!is_embedded || has_extension(device, "cles_khr_int64"), "int64");
  if (offer(has_extension(device, "cl_khr_fp16"), "fp16")) {
    cl_device_fp_config config = 0;
    device.getInfo(CL_DEVICE_HALF_FP_CONFIG, &config);
    target.half_accuracy = declared_accuracy(config);
    target.half_accuracy.sums = Accuracy::Sums::narrow;
  }
  if (offer(
          has_extension(device, "cl_nv_device_attribute_query") &&
              cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>() == "NVIDIA CUDA",
          "ptx")) {
    const cl_uint generation = device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>();
    offer(generation >= 8, "mma");
    // It takes a driver that assembles for sm_90a. Earlier ones than 580 are not known to.
    offer(generation == 9 && std::strtol(device.getInfo<CL_DRIVER_VERSION>().c_str(), nullptr, 10) >= 580,
          "wgmma");
  }
  return target;
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (auto& [info, device] : checked(find_devices)) infos.push_back(std::move(info));
  return infos;
}

std::vector<std::string> names_of_empty_platforms() {
  std::vector<std::string> names;
  for (const cl::Platform& platform : find_platforms()) {
    if (devices_of(platform).empty())
      names.push_back(checked([&] { return platform.getInfo<CL_PLATFORM_NAME>(); }));
  }
  return names;
}

std::unique_ptr<Driver> open_driver(const DeviceInfo& device, KernelLibrary library) {
  return checked([&] {
    for (const auto& [info, found] : find_devices()) {
      if (info.id != device.id) continue;
      if (info.version.starts_with("OpenCL 1.0") || info.version.starts_with("OpenCL 1.1")) {
        refuse("{} offers {}, and OpenCL 1.2 is needed", info.name, info.version);
      }
      const std::shared_ptr<Programs> programs = Programs::shared_for(found);
      return make_driver(cl::CommandQueue(programs->context(), found), programs, std::move(library));
    }
    refuse("there is no device {}", device.id);
  });
}

}  // namespace opcts::gpu::opencl
