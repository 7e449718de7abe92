#include <algorithm>

#include "layer/layer.hpp"

// Bytes that do not arrive, with no error.
namespace opcts::layer {
namespace {

// With past=N, only the bytes after the first N are lost.
template <auto Transfer>
void lose_transfers(const Settings& settings) {
  Call<Transfer>::wrap([&settings](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                   std::size_t offset, std::size_t size, auto... rest) {
    if (settings.strikes()) size = std::min<std::size_t>(size, settings.number("past", 0));
    return size == 0 ? CL_SUCCESS : next(queue, buffer, blocks, offset, size, rest...);
  });
}

const Fault loses_writes("lose_write", lose_transfers<&cl_icd_dispatch::clEnqueueWriteBuffer>);
const Fault loses_reads("lose_read", lose_transfers<&cl_icd_dispatch::clEnqueueReadBuffer>);

const Fault ignores_origin("ignore_subbuffer_origin", [](const Settings& /*settings*/) {
  Call<&cl_icd_dispatch::clCreateSubBuffer>::wrap([](auto next, cl_mem parent, cl_mem_flags flags,
                                                     cl_buffer_create_type type, const void* info,
                                                     cl_int* error) {
    const cl_buffer_region region{0, static_cast<const cl_buffer_region*>(info)->size};
    return next(parent, flags, type, &region, error);
  });
});

const Fault ignores_host_pointer("ignore_host_pointer", [](const Settings& /*settings*/) {
  Call<&cl_icd_dispatch::clCreateBuffer>::wrap(
      [](auto next, cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* error) {
        if ((flags & CL_MEM_USE_HOST_PTR) == 0) return next(context, flags, size, host, error);
        std::string zeros(size, '\0');
        return next(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, zeros.data(), error);
      });
});

// A map for reading shows what the host last wrote through a map, as if a cache had not been invalidated.
const Fault maps_stale_memory("stale_map", [](const Settings& /*settings*/) {
  static std::map<cl_mem, std::string> written;
  Call<&cl_icd_dispatch::clEnqueueMapBuffer>::wrap([](auto next, cl_command_queue queue, cl_mem buffer,
                                                      cl_bool /*blocks*/, cl_map_flags flags,
                                                      std::size_t offset, std::size_t size, auto... rest) {
    char* mapped = static_cast<char*>(next(queue, buffer, CL_TRUE, flags, offset, size, rest...));
    if (flags != CL_MAP_READ) {
      written[buffer].resize(size);
    } else if (const auto stale = written.extract(buffer)) {
      stale.mapped().copy(mapped, size);
    }
    return mapped;
  });
  Call<&cl_icd_dispatch::clEnqueueUnmapMemObject>::wrap(
      [](auto next, cl_command_queue queue, cl_mem buffer, void* mapped, auto... rest) {
        if (const auto copy = written.find(buffer); copy != written.end())
          std::copy_n(static_cast<const char*>(mapped), copy->second.size(), copy->second.begin());
        return next(queue, buffer, mapped, rest...);
      });
});

}  // namespace
}  // namespace opcts::layer
