#include "opcts/gpu/opencl/programs.hpp"

namespace opcts::gpu::opencl {

std::shared_ptr<Programs> Programs::shared_for(const cl::Device& device) {
  static std::mutex mutex;
  static std::map<cl_device_id, std::weak_ptr<Programs>> open;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Programs> programs = open[device()].lock();
  if (!programs) open[device()] = programs = std::make_shared<Programs>(cl::Context(device), device);
  return programs;
}

const Programs::Program& Programs::get(const ProgramSource& source, Index& built) {
  std::unique_lock lock(mutex_);
  Program& program = by_source_[{source.options, source.text}];
  lock.unlock();
  std::call_once(program.once, [&] {
    program.handle = cl::Program(context_, source.text);
    ++built;
    try {
      program.handle.build({device_}, source.options.c_str());
    } catch (const cl::BuildError& error) {
      program.build_error = fmt::format("did not build with '{}' (error {}):", source.options, error.err());
      for (const auto& [device, log] : error.getBuildLog())
        program.build_error += "\n" + std::string(trim(log));
    }
  });
  return program;
}

}  // namespace opcts::gpu::opencl
