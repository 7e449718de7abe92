#include <unordered_map>

#include "opcts/gpu/group_limits.hpp"
#include "opcts/gpu/limits.hpp"
#include "opcts/gpu/opencl/programs.hpp"
#include "opcts/gpu/opencl/transfers.hpp"

namespace opcts::gpu::opencl {
namespace {

struct Kernel {
  cl::Kernel handle;
  std::string build_error;
  Index max_local = 0;
  Index local_memory = 0;
};

cl::NDRange range_of(const Grid& grid) {
  return {static_cast<std::size_t>(grid[0]), static_cast<std::size_t>(grid[1]),
          static_cast<std::size_t>(grid[2])};
}

void set_arguments(cl::Kernel& kernel, const Launch& launch, const Bindings& bindings) {
  for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (argument.kind == Argument::Kind::buffer) {
      cl_mem memory = static_cast<const Buffer*>(bindings.buffers[argument.buffer])->handle();
      kernel.setArg(i, sizeof(cl_mem), &memory);
    } else if (argument.kind == Argument::Kind::local_memory) {
      kernel.setArg(i, cl::Local(argument.value));
    } else if (launch.is_64_bits(argument)) {
      kernel.setArg(i, static_cast<cl_long>(argument.resolved(bindings.origins)));
    } else {
      kernel.setArg(i, static_cast<cl_uint>(argument.resolved(bindings.origins)));
    }
  }
}

class OpenClDriver final : public Driver {
 public:
  OpenClDriver(cl::CommandQueue queue, std::shared_ptr<Programs> programs, KernelLibrary library)
      : queue_(std::move(queue)),
        transfers_(queue_),
        programs_(std::move(programs)),
        device_(queue_.getInfo<CL_QUEUE_DEVICE>()),
        target_(target_of(device_)),
        library_(std::move(library)),
        max_local_memory_(static_cast<Index>(device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())),
        max_argument_bytes_(static_cast<Index>(device_.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>())),
        pointer_bytes_(device_.getInfo<CL_DEVICE_ADDRESS_BITS>() / 8) {}

  const Target& target() const override { return target_; }
  const KernelLibrary& library() const override { return library_; }
  Index programs_built() const override { return programs_built_; }

  std::unique_ptr<DeviceBuffer> allocate(Index bytes, Memory memory) override {
    return checked([&] { return make_buffer(transfers_, bytes, memory); });
  }

  void prepare(const Launch& launch) override {
    checked([&] { kernel_for(launch); });
  }

  void enqueue(const Launches& launches, const Bindings& bindings) override {
    checked([&] {
      transfers_.end_mapped_writes();
      for (const Launch& launch : launches) enqueue_on(queue_, launch, bindings, nullptr);
    });
  }

  void finish() override {
    checked([&] { transfers_.finish(); });
  }

  double time(const Launches& launches, const Bindings& bindings) override {
    return checked([&] {
      transfers_.finish();
      // The unmappings, which the other queue would not wait for.
      queue_.finish();
      std::vector<cl::Event> events(launches.size());
      for (std::size_t i = 0; i < launches.size(); ++i)
        enqueue_on(profiled(), launches[i], bindings, &events[i]);
      profiled().finish();
      if (launches.empty()) return 0.0;
      return 1e-9 * static_cast<double>(events.back().getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                        events.front().getProfilingInfo<CL_PROFILING_COMMAND_START>());
    });
  }

  void lead_in(const Launches& launches, const Bindings& bindings) override {
    checked([&] {
      for (const Launch& launch : launches) enqueue_on(profiled(), launch, bindings, nullptr);
    });
  }

 private:
  // Profiling slows every command down, so it has a queue of its own.
  const cl::CommandQueue& profiled() {
    if (profiled_() == nullptr)
      profiled_ = cl::CommandQueue(programs_->context(), device_, CL_QUEUE_PROFILING_ENABLE);
    return profiled_;
  }

  Kernel make_kernel(const Launch& launch) {
    const auto& program = programs_->get(program_source(launch, Api::opencl, library_), programs_built_);
    if (!program.build_error.empty()) return {.build_error = launch.file + " " + program.build_error};
    const cl::Kernel kernel(program.handle, launch.entry.c_str());
    return {kernel, "", static_cast<Index>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_)),
            static_cast<Index>(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_))};
  }

  void require_arguments_fit(const Launch& launch) const {
    Index bytes = 0;
    for (const Argument& argument : launch.arguments) {
      const bool is_pointer =
          argument.kind == Argument::Kind::buffer || argument.kind == Argument::Kind::local_memory;
      const Index scalar_bytes = launch.is_64_bits(argument) ? 8 : 4;
      const Index size = is_pointer ? pointer_bytes_ : scalar_bytes;
      bytes = round_up(bytes, size) + size;
    }
    require_within(bytes, max_argument_bytes_, "bytes of arguments");
  }

  cl::Kernel& kernel_for(const Launch& launch) {
    require_grid_fits(launch, target_);
    require_arguments_fit(launch);
    std::string key = launch.program_key() + " " + launch.entry;
    auto cached = kernels_.find(key);
    if (cached == kernels_.end()) cached = kernels_.emplace(std::move(key), make_kernel(launch)).first;
    Kernel& kernel = cached->second;
    if (!kernel.build_error.empty()) throw DeviceError(kernel.build_error);
    if (launch.group_size() > kernel.max_local) throw GroupTooLarge(launch.group_size(), kernel.max_local);
    Index local_memory = kernel.local_memory;
    for (const Argument& argument : launch.arguments) {
      if (argument.kind == Argument::Kind::local_memory) local_memory += argument.value;
    }
    require_within(local_memory, max_local_memory_, "bytes of local memory");
    return kernel.handle;
  }

  void enqueue_on(const cl::CommandQueue& queue, const Launch& launch, const Bindings& bindings,
                  cl::Event* event) {
    cl::Kernel& kernel = kernel_for(launch);
    set_arguments(kernel, launch, bindings);
    const Index offset = launch.work_offset;
    queue.enqueueNDRangeKernel(kernel, offset == 0 ? cl::NullRange : range_of({offset, offset, offset}),
                               range_of(launch.global()), range_of(launch.local), nullptr, event);
  }

  cl::CommandQueue queue_;
  Transfers transfers_;
  cl::CommandQueue profiled_;
  std::shared_ptr<Programs> programs_;
  cl::Device device_;
  Target target_;
  KernelLibrary library_;
  Index max_local_memory_;
  Index max_argument_bytes_;
  Index pointer_bytes_;
  std::unordered_map<std::string, Kernel> kernels_;
  Index programs_built_ = 0;
};

}  // namespace

std::unique_ptr<Driver> make_driver(const cl::CommandQueue& queue, std::shared_ptr<Programs> programs,
                                    KernelLibrary library) {
  return std::make_unique<OpenClDriver>(queue, std::move(programs), std::move(library));
}

}  // namespace opcts::gpu::opencl
