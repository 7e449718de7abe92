#include <algorithm>
#include <bit>
#include <map>

#include "opcts/gpu/driver.hpp"
#include "opcts/gpu/group_limits.hpp"
#include "opcts/gpu/plan.hpp"
#include "opcts/gpu/source.hpp"

namespace opcts::gpu {
namespace {

void require_fits(const DeviceInfo& device, Index bytes) {
  if (bytes <= device.max_buffer_bytes) return;
  throw Unsupported(fmt::format("a buffer of {} bytes is past the device's {} limit of {}", bytes,
                                device.api == "gles" ? "storage-block" : "allocation",
                                device.max_buffer_bytes));
}

void require_fits(const DeviceInfo& device, const Job& job) {
  Index total = 0;
  for (const std::vector<TensorSpec>* specs : {&job.inputs, &job.outputs, &job.scratches}) {
    for (const TensorSpec& spec : *specs) {
      const Index bytes = spec.placement.size * element_size(spec.info.dtype);
      require_fits(device, bytes);
      total += bytes;
    }
  }
  if (device.memory_bytes != 0 && total > device.memory_bytes) {
    throw Unsupported(fmt::format("the tensors take {} bytes, and the device has {} of memory", total,
                                  device.memory_bytes));
  }
}

/// Buffers that go from one operation to the next: a new one costs more than a small case's whole run.
class BufferPool {
 public:
  BufferPool(const DeviceInfo& device, Driver& driver) : device_(device), driver_(driver) {}

  DeviceBuffer& take(std::size_t position, Index bytes, Memory memory) {
    Slot& slot = slots_[{memory, position}];
    if (slot.buffer && slot.capacity >= bytes) return *slot.buffer;
    require_fits(device_, bytes);
    slot.buffer.reset();
    const Index roomy = static_cast<Index>(std::bit_ceil<std::uint64_t>(std::max(bytes, smallest)));
    slot.capacity = roomy <= std::min(largest_kept, device_.max_buffer_bytes) ? roomy : bytes;
    slot.buffer = driver_.allocate(slot.capacity, memory);
    return *slot.buffer;
  }

  void release_large() {
    std::erase_if(slots_, [](const auto& entry) { return entry.second.capacity > largest_kept; });
  }

 private:
  static constexpr Index smallest = 64 << 10;
  static constexpr Index largest_kept = 16 << 20;

  struct Slot {
    std::unique_ptr<DeviceBuffer> buffer;
    Index capacity = 0;
  };

  const DeviceInfo& device_;
  Driver& driver_;
  std::map<std::pair<Memory, std::size_t>, Slot> slots_;
};

BuiltLaunch as_built(const Launch& launch, std::span<const Index> origins, const Driver& driver) {
  using Kind = BuiltLaunch::Value::Kind;
  ProgramSource source = program_source(launch, driver.target().api, driver.library());
  BuiltLaunch built{std::move(source.text), std::move(source.options), launch.entry, launch.global(),
                    launch.local};
  built.offset.fill(launch.work_offset);
  for (const Argument& argument : launch.arguments) {
    const auto value = static_cast<Bits>(argument.resolved(origins));
    if (argument.kind == Argument::Kind::buffer) {
      built.arguments.push_back({Kind::buffer, static_cast<Bits>(argument.buffer)});
    } else if (argument.kind == Argument::Kind::local_memory) {
      built.arguments.push_back({Kind::local_memory, value});
    } else if (launch.is_64_bits(argument)) {
      built.arguments.push_back({Kind::bits64, value});
    } else {
      built.arguments.push_back({Kind::bits32, static_cast<std::uint32_t>(value)});
    }
  }
  return built;
}

class PlannedOperation final : public GpuOperation {
 public:
  PlannedOperation(Plan plan, Driver& driver, BufferPool& pool)
      : plan_(std::move(plan)),
        driver_(driver),
        pool_(pool),
        whole_(plan_.launches(configuration().window.whole())) {
    for (const Launch& launch : whole_) driver_.prepare(launch);
  }

  ~PlannedOperation() override {
    settle();
    pool_.release_large();
  }

  const Configuration& configuration() const override { return plan_.configuration(); }
  const std::vector<Tensor>& tables() const override { return plan_.job().tables; }

  void upload(std::span<const HostBuffer> buffers) override {
    in_flight([&] {
      require_count(buffers);
      bindings_ = {};
      for (const HostBuffer& buffer : buffers) send(buffer.bytes, buffer.origin, plan_.job().keys.memory);
      for (const Tensor& table : tables()) send(table.bytes(), 0, Memory::copied);
    });
  }

  void run(const Box& part) override {
    in_flight([&] {
      if (part == configuration().window.whole()) return driver_.enqueue(whole_, uploaded());
      const Launches launches = plan_.launches(part);
      driver_.enqueue(launches, uploaded());
    });
  }

  void download(std::span<const HostBuffer> buffers) override {
    in_flight([&] {
      require_count(buffers);
      for (std::size_t i = 0; i < buffers.size(); ++i) uploaded().buffers[i]->read(buffers[i].bytes);
      driver_.finish();
    });
    is_busy_ = false;
  }

  double timed_run() override { return driver_.time(whole_, uploaded()); }

  std::vector<BuiltLaunch> launches(const Box& part, std::span<const HostBuffer> buffers) const override {
    require_count(buffers);
    std::vector<Index> origins(buffers.size() + tables().size());
    std::ranges::transform(buffers, origins.begin(), &HostBuffer::origin);
    std::vector<BuiltLaunch> built;
    for (const Launch& launch : plan_.launches(part)) built.push_back(as_built(launch, origins, driver_));
    return built;
  }

 private:
  std::size_t tensor_count() const {
    return configuration().inputs.size() + configuration().outputs.size() + configuration().scratch.size();
  }

  void require_count(std::span<const HostBuffer> buffers) const {
    if (buffers.size() == tensor_count()) return;
    refuse("{} buffers were given where the operation has {}", buffers.size(), tensor_count());
  }

  const Bindings& uploaded() const {
    if (bindings_.buffers.size() != tensor_count() + tables().size()) refuse("nothing has been uploaded");
    return bindings_;
  }

  void send(std::span<const std::byte> bytes, Index origin, Memory memory) {
    DeviceBuffer& buffer = pool_.take(bindings_.buffers.size(), std::ssize(bytes), memory);
    if (!bytes.empty()) buffer.write(bytes);
    bindings_.add(buffer, origin);
  }

  // An exception frees the caller's buffers, so no transfer may outlast it.
  template <class Action>
  void in_flight(const Action& action) {
    is_busy_ = true;
    try {
      action();
    } catch (...) {
      settle();
      throw;
    }
  }

  void settle() {
    try {
      if (std::exchange(is_busy_, false)) driver_.finish();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first error is the one to report
    }
  }

  Plan plan_;
  Driver& driver_;
  BufferPool& pool_;
  Launches whole_;
  Bindings bindings_;
  bool is_busy_ = false;
};

class LaunchProbe final : public Probe {
 public:
  LaunchProbe(const Launch& launch, std::span<const Index> buffer_bytes, Driver& driver)
      : launches_{launch}, driver_(driver) {
    driver.prepare(launch);
    for (const Index bytes : buffer_bytes) {
      const std::vector<std::byte> zeros(bytes);
      DeviceBuffer& buffer = *buffers_.emplace_back(driver.allocate(bytes, Memory::copied));
      buffer.write(zeros);
      driver.finish();
      bindings_.add(buffer);
    }
  }

  double timed_run() override { return driver_.time(launches_, bindings_); }

 private:
  Launches launches_;
  Driver& driver_;
  std::vector<std::unique_ptr<DeviceBuffer>> buffers_;
  Bindings bindings_;
};

class DriverBackend final : public GpuBackend {
 public:
  DriverBackend(DeviceInfo device, std::unique_ptr<Driver> driver)
      : device_(std::move(device)), driver_(std::move(driver)), pool_(device_, *driver_) {}

  const DeviceInfo& device() const override { return device_; }
  const Target& target() const override { return driver_->target(); }
  Index programs_built() const override { return driver_->programs_built(); }

  std::unique_ptr<GpuOperation> configure_gpu(const Case& test, const Operands& operands) override {
    return group_limits_.fit(target(), [&](const Target& fitted) {
      Plan plan(test, operands, fitted);
      require_fits(device_, plan.job());
      return std::make_unique<PlannedOperation>(std::move(plan), *driver_, pool_);
    });
  }

  std::unique_ptr<Probe> probe(const Launch& launch, std::span<const Index> buffer_bytes) override {
    for (const Index bytes : buffer_bytes) require_fits(device_, bytes);
    return std::make_unique<LaunchProbe>(launch, buffer_bytes, *driver_);
  }

 private:
  DeviceInfo device_;
  std::unique_ptr<Driver> driver_;
  BufferPool pool_;
  GroupLimits group_limits_;
};

}  // namespace

std::unique_ptr<GpuBackend> make_backend(DeviceInfo device, std::unique_ptr<Driver> driver) {
  return std::make_unique<DriverBackend>(std::move(device), std::move(driver));
}

}  // namespace opcts::gpu
