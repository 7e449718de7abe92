#include "opcts/gpu/gles/context.hpp"

namespace opcts::gpu::gles {
namespace {

std::string text_of(GLenum name) {
  const auto* text = reinterpret_cast<const char*>(GL(glGetString)(name));
  return text == nullptr ? "" : text;
}

// One for each EGL device. A driver that cannot list devices has only its default display.
std::vector<EGLDisplay> find_displays() {
  if (find_symbol("eglQueryString") == nullptr) return {};
  const char* extensions = GL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (extensions == nullptr || std::ranges::count(split(extensions, ' '), "EGL_EXT_platform_device") == 0) {
    return {GL(eglGetDisplay)(EGL_DEFAULT_DISPLAY)};
  }
  EGLint count = 0;
  GL(eglQueryDevicesEXT)(0, nullptr, &count);
  std::vector<EGLDeviceEXT> devices(count);
  if (count == 0 || GL(eglQueryDevicesEXT)(count, devices.data(), &count) == EGL_FALSE) return {};
  std::vector<EGLDisplay> displays(count);
  for (EGLint i = 0; i < count; ++i) {
    displays[i] = GL(eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
  }
  return displays;
}

std::string id_of(std::size_t display) { return fmt::format("gles:{}", display); }

DeviceInfo describe_current(std::string id) {
  const Target target = current_target();
  // GL_VERSION is "OpenGL ES N.M", then the driver's own words.
  const std::string version = text_of(GL_VERSION);
  const std::size_t api_length = std::min(version.size(), std::string_view("OpenGL ES N.M").size());
  return {
      .api = "gles",
      .id = std::move(id),
      .name = text_of(GL_RENDERER),
      .vendor = text_of(GL_VENDOR),
      .driver = std::string(trim(std::string_view(version).substr(api_length))),
      .version = version.substr(0, api_length),
      .is_gpu = target.is_gpu,
      // GLES does not tell how much memory there is.
      .memory_bytes = 0,
      .max_buffer_bytes = limit_of(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
      .capabilities = target.capabilities,
  };
}

}  // namespace

Target current_target() {
  // GLES has no query for the kind of device, so the software renderers are known by name.
  const std::string renderer = lower_case(text_of(GL_RENDERER));
  const bool is_software =
      std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader"},
                          [&](const char* name) { return renderer.find(name) != std::string::npos; });
  return {
      .api = Api::gles,
      .is_gpu = !is_software,
      .max_local = std::min(limit_of(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                            limits_of(GL_MAX_COMPUTE_WORK_GROUP_SIZE)[0]),
      .max_local_sizes = limits_of(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
      .max_groups = limits_of(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
      .capabilities = is_software ? std::vector<std::string>{"cpu"} : std::vector<std::string>{},
      // GLSL ES leaves the rounding mode open, lets any subnormal be flushed, and need not produce NaNs.
      .accuracy = {.rounds_to_nearest = false,
                   .keeps_subnormals = false,
                   .has_infinities_and_nans = false,
                   .narrows_to_nearest = true,
                   .functions = Accuracy::Functions::glsl},
  };
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  const std::vector<EGLDisplay> displays = find_displays();
  for (std::size_t i = 0; i < displays.size(); ++i) {
    if (const auto context = Context::open(displays[i])) devices.push_back(describe_current(id_of(i)));
  }
  return devices;
}

std::unique_ptr<Driver> open_driver(const DeviceInfo& device, KernelLibrary library) {
  const std::vector<EGLDisplay> displays = find_displays();
  for (std::size_t i = 0; i < displays.size(); ++i) {
    if (id_of(i) != device.id) continue;
    std::unique_ptr<Context> context = Context::open(displays[i]);
    if (!context) throw DeviceError(fmt::format("{} gave no GLES 3.1 context", device.name));
    return make_driver(std::move(context), std::move(library));
  }
  refuse("there is no device {}", device.id);
}

}  // namespace opcts::gpu::gles
