#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "layer/layer.hpp"

// Behaviour that is legal, and that a runner must cope with.
namespace opcts::layer {
namespace {

const Fault is_slow("slow", [](const Settings& settings) {
  before_struck_launch(settings, [&settings] { usleep(1000 * settings.number("ms", 10)); });
});

const Fault chatters("chatter", [](const Settings& settings) {
  before_struck_launch(settings, [&settings] {
    for (long line = settings.number("lines", 1); line > 0; --line) {
      std::fputs("warning: <script>alert(1)</script> ]]> & \"quotes\" \x1b[31m \xff\xfe \xef\xbf\xbf\n",
                 stderr);
    }
  });
});

const Fault has_small_buffers("small_buffers", [](const Settings& settings) {
  Call<&cl_icd_dispatch::clGetDeviceInfo>::wrap([&settings](auto next, cl_device_id device,
                                                            cl_device_info name, std::size_t size,
                                                            void* value, std::size_t* written) {
    const cl_int error = next(device, name, size, value, written);
    const cl_ulong limit = settings.number("bytes", 1 << 16);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && value != nullptr) std::memcpy(value, &limit, sizeof limit);
    return error;
  });
});

const Fault has_own_memory("own_memory", [](const Settings& /*settings*/) {
  Call<&cl_icd_dispatch::clGetDeviceInfo>::wrap([](auto next, cl_device_id device, cl_device_info name,
                                                   std::size_t size, void* value, std::size_t* written) {
    const cl_int error = next(device, name, size, value, written);
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && value != nullptr) *static_cast<cl_bool*>(value) = CL_FALSE;
    return error;
  });
});

// Its name changes when the fault strikes, as if another device had taken its place.
const Fault is_replaced("replace_device", [](const Settings& settings) {
  if (!settings.strikes()) return;
  Call<&cl_icd_dispatch::clGetDeviceInfo>::wrap([](auto next, cl_device_id device, cl_device_info name,
                                                   std::size_t size, void* value, std::size_t* written) {
    const cl_int error = next(device, name, size, value, written);
    if (name == CL_DEVICE_NAME && value != nullptr) *static_cast<char*>(value) = '<';
    return error;
  });
});

}  // namespace
}  // namespace opcts::layer
