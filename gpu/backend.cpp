#include <algorithm>

#include "opcts/gpu/buffer_pool.hpp"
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

/// Lets operations share a wait: one for any of them is one for all.
class Waits {
 public:
  explicit Waits(Driver& driver) : driver_(driver) {}

  /// Stands for all that has been enqueued.
  Index ticket() const { return finished_; }
  void wait_for(Index ticket) {
    if (ticket < finished_) return;
    driver_.finish();
    ++finished_;
  }

 private:
  Driver& driver_;
  Index finished_ = 0;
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
  PlannedOperation(Plan plan, const DeviceInfo& device, Driver& driver, BufferPool& pool, Waits& waits)
      : plan_(std::move(plan)),
        device_(device),
        driver_(driver),
        pool_(pool),
        waits_(waits),
        whole_(plan_.launches(configuration().window.whole())) {
    for (const Launch& launch : whole_) driver_.prepare(launch);
  }

  ~PlannedOperation() override {
    settle();
    return_buffers();
  }

  const Configuration& configuration() const override { return plan_.configuration(); }
  const std::vector<Tensor>& tables() const override { return plan_.job().tables; }

  void upload(std::span<const HostBuffer> buffers) override {
    in_flight([&] {
      require_count(buffers);
      return_buffers();
      for (std::size_t i = 0; i < buffers.size(); ++i) {
        const HostBuffer sent = sent_part(i, buffers[i]);
        send(sent.bytes, sent.origin, memory_of(i));
      }
      const bool is_fenced = plan_.job().keys.memory == Memory::host;
      for (const Tensor& table : tables())
        send(table.bytes(), 0, is_fenced ? Memory::host_input : Memory::copied);
    });
  }

  void run(const Box& part) override {
    in_flight([&] {
      if (part == configuration().window.whole()) return driver_.enqueue(whole_, uploaded());
      const Launches launches = plan_.launches(part);
      driver_.enqueue(launches, uploaded());
    });
  }

  void prefetch(std::span<const HostBuffer> buffers) override {
    in_flight([&] {
      require_count(buffers);
      for (std::size_t i = 0; i < buffers.size(); ++i)
        uploaded().buffers[i]->read(sent_part(i, buffers[i]).bytes);
    });
    is_prefetched_ = true;
  }

  void download(std::span<const HostBuffer> buffers) override {
    if (!is_prefetched_) prefetch(buffers);
    is_prefetched_ = false;
    wait();
  }

  double timed_run() override { return driver_.time(whole_, uploaded()); }

  HostBuffer sent_part(std::size_t index, const HostBuffer& buffer) const override {
    if (memory_of(index) != Memory::host_input) return buffer;
    const TensorSpec& spec = configuration().inputs[index];
    const Index bytes = spec.placement.size * element_size(spec.info.dtype);
    // No buffer may be empty.
    return bytes == 0 ? buffer : HostBuffer{buffer.bytes.subspan(buffer.origin, bytes)};
  }

  std::vector<BuiltLaunch> launches(const Box& part, std::span<const HostBuffer> buffers) const override {
    require_count(buffers);
    std::vector<Index> origins(buffers.size() + tables().size());
    for (std::size_t i = 0; i < buffers.size(); ++i) origins[i] = sent_part(i, buffers[i]).origin;
    std::vector<BuiltLaunch> built;
    for (const Launch& launch : plan_.launches(part)) built.push_back(as_built(launch, origins, driver_));
    return built;
  }

 private:
  std::size_t tensor_count() const {
    return configuration().inputs.size() + configuration().outputs.size() + configuration().scratch.size();
  }

  Memory memory_of(std::size_t index) const {
    const Memory memory = plan_.job().keys.memory;
    return memory == Memory::host && index < configuration().inputs.size() ? Memory::host_input : memory;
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
    require_fits(device_, std::ssize(bytes));
    DeviceBuffer& buffer = *loans_.emplace_back(pool_.lend(memory, std::ssize(bytes))).buffer;
    if (!bytes.empty()) buffer.write(bytes);
    bindings_.add(buffer, origin);
  }

  void return_buffers() {
    bindings_ = {};
    for (BufferPool::Loan& loan : loans_) pool_.take_back(std::move(loan));
    loans_.clear();
  }

  // An exception frees the caller's buffers, so no transfer may outlast it.
  template <class Action>
  void in_flight(const Action& action) {
    is_prefetched_ = false;
    ticket_ = waits_.ticket();
    try {
      action();
    } catch (...) {
      settle();
      throw;
    }
  }

  void wait() {
    if (const std::optional<Index> ticket = std::exchange(ticket_, std::nullopt)) waits_.wait_for(*ticket);
  }

  void settle() {
    try {
      wait();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first error is the one to report
    }
  }

  Plan plan_;
  const DeviceInfo& device_;
  Driver& driver_;
  BufferPool& pool_;
  Waits& waits_;
  Launches whole_;
  std::vector<BufferPool::Loan> loans_;
  Bindings bindings_;
  /// Absent while nothing is in flight.
  std::optional<Index> ticket_;
  bool is_prefetched_ = false;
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
  void lead_in() override { driver_.lead_in(launches_, bindings_); }

 private:
  Launches launches_;
  Driver& driver_;
  std::vector<std::unique_ptr<DeviceBuffer>> buffers_;
  Bindings bindings_;
};

class DriverBackend final : public GpuBackend {
 public:
  DriverBackend(DeviceInfo device, std::unique_ptr<Driver> driver)
      : device_(std::move(device)),
        driver_(std::move(driver)),
        pool_(*driver_, device_.max_buffer_bytes),
        waits_(*driver_) {}

  const DeviceInfo& device() const override { return device_; }
  bool overlaps() const override { return true; }
  const Target& target() const override { return driver_->target(); }
  Index programs_built() const override { return driver_->programs_built(); }

  std::unique_ptr<GpuOperation> configure_gpu(const Case& test, const Operands& operands) override {
    return group_limits_.fit(target(), [&](const Target& fitted) {
      Plan plan(test, operands, fitted);
      require_fits(device_, plan.job());
      return std::make_unique<PlannedOperation>(std::move(plan), device_, *driver_, pool_, waits_);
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
  Waits waits_;
};

}  // namespace

std::unique_ptr<GpuBackend> make_backend(DeviceInfo device, std::unique_ptr<Driver> driver) {
  return std::make_unique<DriverBackend>(std::move(device), std::move(driver));
}

}  // namespace opcts::gpu
