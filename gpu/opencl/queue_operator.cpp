#include "opcts/gpu/opencl/queue_operator.hpp"

#include "opcts/gpu/group_limits.hpp"
#include "opcts/gpu/opencl/programs.hpp"
#include "opcts/gpu/plan.hpp"

namespace opcts::gpu::opencl {
namespace {

Index bytes_of(const TensorSpec& spec) { return spec.placement.size * element_size(spec.info.dtype); }

}  // namespace

struct Queue::State {
  cl::CommandQueue queue;
  cl::Context context;
  std::unique_ptr<Driver> driver;
  GroupLimits group_limits;
};

class Queue::Configured final : public Operator {
 public:
  Configured(std::shared_ptr<State> state, const Case& test, const Operands& operands, const Target& target)
      : state_(std::move(state)), plan_(test, operands, target) {
    if (plan_.job().keys.memory != Memory::copied)
      refuse("the key memory means nothing for your own buffers");
    const Launches launches = plan_.launches(configuration().window.whole());
    for (const Launch& launch : launches) driver().prepare(launch);
    for (const TensorSpec& input : configuration().inputs) needed_bytes_.push_back(bytes_of(input));
    for (const TensorSpec& output : configuration().outputs) {
      const int buffer = static_cast<int>(needed_bytes_.size());
      const bool whole_words =
          std::ranges::any_of(launches, [&](const Launch& launch) { return launch.swaps_words_of(buffer); });
      needed_bytes_.push_back(round_up(bytes_of(output), whole_words ? 4 : 1));
    }
    for (const TensorSpec& scratch : configuration().scratch) own(bytes_of(scratch));
    for (const Tensor& table : plan_.job().tables) own(std::ssize(table.bytes())).write(table.bytes());
    if (!plan_.job().tables.empty()) driver().finish();
  }

  const Configuration& configuration() const override { return plan_.configuration(); }

  void run(std::span<const cl_mem> buffers, const Box& part) override {
    if (const std::size_t wanted = needed_bytes_.size(); buffers.size() != wanted) {
      refuse("{} buffers were given where the operator has {} inputs and outputs", buffers.size(), wanted);
    }
    std::vector<std::unique_ptr<Buffer>> borrowed;
    Bindings bindings;
    checked([&] {
      for (std::size_t i = 0; i < buffers.size(); ++i) {
        require_usable(buffers, i);
        bindings.add(*borrowed.emplace_back(borrow_buffer(buffers[i])));
      }
    });
    for (const auto& buffer : owned_) bindings.add(*buffer);
    driver().enqueue(plan_.launches(part), bindings);
  }

 private:
  Driver& driver() const { return *state_->driver; }

  DeviceBuffer& own(Index bytes) {
    return *owned_.emplace_back(driver().allocate(std::max<Index>(bytes, 1), Memory::copied));
  }

  void require_usable(std::span<const cl_mem> buffers, std::size_t position) const {
    const Contract& contract = plan_.job().test.contract();
    const std::size_t inputs = configuration().inputs.size();
    const bool is_input = position < inputs;
    const std::string& name = is_input ? contract.inputs[position] : contract.outputs[position - inputs];
    const Index needed = needed_bytes_[position];
    // OpenCL has no empty buffer, so null stands for one.
    const cl::Buffer buffer(buffers[position], true);
    const Index size = buffer() == nullptr ? 0 : static_cast<Index>(buffer.getInfo<CL_MEM_SIZE>());
    if (size < needed) refuse("'{}' needs a buffer of {} bytes, not {}", name, needed, size);
    if (size == 0) return;
    if (buffer.getInfo<CL_MEM_CONTEXT>()() != state_->context())
      refuse("'{}' belongs to another context", name);
    if (!is_input && std::ranges::count(buffers, buffer()) > 1) {
      refuse("'{}' shares its buffer with another tensor; give each a sub-buffer", name);
    }
  }

  std::shared_ptr<State> state_;
  Plan plan_;
  std::vector<Index> needed_bytes_;
  std::vector<std::unique_ptr<DeviceBuffer>> owned_;
};

std::optional<std::string> validate(const Case& test, const Operands& operands) {
  try {
    const Signature signature = test.signature();
    resolve(test, signature, operands);
    return objection_to(test, signature, operands, Api::opencl);
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

Queue::Queue(cl_command_queue queue, const BackendOptions& options) {
  if (queue == nullptr) refuse("the queue is null");
  checked([&] {
    const cl::CommandQueue retained(queue, true);
    if ((retained.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      refuse("the queue must be in-order: an operator may take several launches");
    }
    const cl::Context context = retained.getInfo<CL_QUEUE_CONTEXT>();
    const auto programs = std::make_shared<Programs>(context, retained.getInfo<CL_QUEUE_DEVICE>());
    state_ = std::make_shared<State>(
        State{retained, context, make_driver(retained, programs, KernelLibrary(options.kernel_dir))});
  });
}

std::unique_ptr<Operator> Queue::configure(const Case& test, const Operands& operands) const {
  return state_->group_limits.fit(state_->driver->target(), [&](const Target& target) {
    return std::make_unique<Configured>(state_, test, operands, target);
  });
}

}  // namespace opcts::gpu::opencl
