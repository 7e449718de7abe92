#include "opcts/runner/repro/program.hpp"

namespace opcts::runner {
namespace {

constexpr std::string_view includes = R"(#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
)";

constexpr std::string_view device_and_launch = R"(
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program built[PROGRAMS + 1];
static cl_mem memory[BUFFERS];
static cl_int error;

#define CL(call) require(call, #call)
#define MAKE(target, call) (target = call, require(error, #call))
static void require(cl_int code, const char *call) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d", code);
  stop(1, " from ", call);
}

static void find_device(const char *part_of_name) {
  cl_platform_id platforms[16];
  cl_device_id devices[64];
  cl_uint platform_count = 0, count = 0;
  char name[1024] = "";
  clGetPlatformIDs(16, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 16; ++p) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 64; ++d) {
      CL(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
      if (!device && strstr(name, part_of_name)) device = devices[d];
      printf("%s: %s\n", device == devices[d] ? "device" : "other device", name);
    }
  }
  if (!device) stop(2, "pass part of a device's name; none is called ", part_of_name);
}

static void open_device(const char *part_of_name) {
  static char build_log[1 << 16];
  find_device(part_of_name);
  MAKE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &error));
  MAKE(queue, clCreateCommandQueue(context, device, 0, &error));
  for (int i = 0; i < PROGRAMS; ++i) {
    size_t size;
    char *source = load(programs[i].file, &size);
    MAKE(built[i], clCreateProgramWithSource(context, 1, (const char **)&source, &size, &error));
    free(source);
    if (clBuildProgram(built[i], 1, &device, programs[i].options, NULL, NULL) == CL_SUCCESS) continue;
    clGetProgramBuildInfo(built[i], device, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL);
    stop(1, "the kernel did not build:\n", build_log);
  }
}

static void launch(const struct launch *it) {
  cl_kernel kernel;
  MAKE(kernel, clCreateKernel(built[it->program], it->entry, &error));
  size_t most;
  CL(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL));
  if (it->local[0] * it->local[1] * it->local[2] > most) {
    fprintf(stderr, "The built kernel allows only %zu work-items in a group", most);
    stop(2, ": pass that to opcts repro as ", "--max-group");
  }
  for (int i = 0; i < it->argument_count; ++i) {
    const uint64_t value = it->arguments[i].value;
    const uint32_t word = (uint32_t)value;
    if (it->arguments[i].kind == BUFFER) CL(clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[value]));
    if (it->arguments[i].kind == BITS32) CL(clSetKernelArg(kernel, i, sizeof word, &word));
    if (it->arguments[i].kind == BITS64) CL(clSetKernelArg(kernel, i, sizeof value, &value));
    if (it->arguments[i].kind == LOCAL_BYTES) CL(clSetKernelArg(kernel, i, value, NULL));
  }
  CL(clEnqueueNDRangeKernel(queue, kernel, 3, it->offset[0] ? it->offset : NULL, it->global, it->local, 0, NULL, NULL));
  CL(clReleaseKernel(kernel));
}
)";

// One of the next four for each value of the `memory` key, as gpu/opencl/buffers.cpp has them.
constexpr std::string_view copied = R"(
static void upload(int i, const void *data) {
  if (!memory[i]) MAKE(memory[i], clCreateBuffer(context, CL_MEM_READ_WRITE, buffers[i].bytes, NULL, &error));
  CL(clEnqueueWriteBuffer(queue, memory[i], CL_TRUE, 0, buffers[i].bytes, data, 0, NULL, NULL));
}

static void download(int i, void *data) {
  CL(clEnqueueReadBuffer(queue, memory[i], CL_TRUE, 0, buffers[i].bytes, data, 0, NULL, NULL));
}
)";

constexpr std::string_view subbuffer = R"(
static cl_mem parents[BUFFERS];
static size_t origin;

static void upload(int i, const void *data) {
  if (!memory[i]) {
    cl_uint bits;
    CL(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    const cl_buffer_region region = {origin = bits / 8, buffers[i].bytes};
    MAKE(parents[i], clCreateBuffer(context, CL_MEM_READ_WRITE, origin + region.size, NULL, &error));
    MAKE(memory[i], clCreateSubBuffer(parents[i], CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
  }
  CL(clEnqueueWriteBuffer(queue, parents[i], CL_TRUE, origin, buffers[i].bytes, data, 0, NULL, NULL));
}

static void download(int i, void *data) {
  CL(clEnqueueReadBuffer(queue, parents[i], CL_TRUE, origin, buffers[i].bytes, data, 0, NULL, NULL));
}
)";

constexpr std::string_view mapped_upload = R"(
static void upload(int i, const void *data) {
  const size_t bytes = buffers[i].bytes;
  void *mapped;
  if (!memory[i]) MAKE(memory[i], clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &error));
  MAKE(mapped, clEnqueueMapBuffer(queue, memory[i], CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, NULL, NULL, &error));
  memcpy(mapped, data, bytes);
  CL(clEnqueueUnmapMemObject(queue, memory[i], mapped, 0, NULL, NULL));
}
)";

constexpr std::string_view host_upload = R"(
#include <sys/mman.h>
#include <unistd.h>

/* The data lies between pages that fault. An input ends within 16 bytes of them, and the others start a page.
   They are never freed, since the driver may hold them. */
static void upload(int i, const void *data) {
  const size_t page = sysconf(_SC_PAGESIZE), fence = 1 << 20;
  const size_t size = (buffers[i].bytes + page - 1) / page * page;
  char *pages = malloc(page + size + 2 * fence);
  if (!pages) stop(2, "out of memory", "");
  pages += page - (uintptr_t)pages % page + fence;
  if (mprotect(pages - fence, fence, PROT_NONE) || mprotect(pages + size, fence, PROT_NONE))
    stop(2, "cannot protect memory", "");
  if (buffers[i].is_input) pages += (size - buffers[i].bytes) / 16 * 16;
  memcpy(pages, data, buffers[i].bytes);
  MAKE(memory[i], clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, buffers[i].bytes, pages, &error));
}
)";

constexpr std::string_view mapped_download = R"(
static void download(int i, void *data) {
  void *mapped;
  MAKE(mapped, clEnqueueMapBuffer(queue, memory[i], CL_TRUE, CL_MAP_READ, 0, buffers[i].bytes, 0, NULL, NULL, &error));
  memcpy(data, mapped, buffers[i].bytes);
  CL(clEnqueueUnmapMemObject(queue, memory[i], mapped, 0, NULL, NULL));
  CL(clFinish(queue));
}
)";

std::string transfers(const std::string& memory) {
  if (memory == "mapped" || memory == "host") {
    return std::string(memory == "host" ? host_upload : mapped_upload).append(mapped_download);
  }
  return std::string(memory == "subbuffer" ? subbuffer : copied);
}

}  // namespace

ApiProgram opencl_program(const Replay& replay) {
  return {"cl", "-lOpenCL", std::string(includes), std::string(device_and_launch) + transfers(replay.memory)};
}

}  // namespace opcts::runner
