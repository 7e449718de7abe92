#include "opcts/core/host_backend.hpp"

#include <algorithm>
#include <cstring>

namespace opcts {
namespace {

HostCall call_of(const Case& test, const std::vector<TensorSpec>& inputs,
                 const std::vector<TensorSpec>& outputs) {
  HostCall call{.test = test, .part = Box::whole(test.signature().window())};
  for (const TensorSpec& spec : inputs) call.inputs.push_back({spec});
  for (const TensorSpec& spec : outputs) call.outputs.push_back({spec});
  return call;
}

/// Gives each tensor its padding, starting at `plan.padding[first]`.
std::optional<std::string> lay_out(std::vector<TensorSpec>& specs, const std::vector<Operand>& given,
                                   const HostPlan& plan, std::size_t first) {
  for (std::size_t i = 0; i < specs.size(); ++i) {
    TensorSpec& spec = specs[i];
    const Border wanted = first + i < plan.padding.size() ? plan.padding[first + i] : Border{};
    if (!wanted.covers({})) refuse("the memory padding {} is negative", to_string(wanted));
    if (wanted != Border{} && !claim_padding(spec, i < given.size() ? given[i] : Operand{}, wanted))
      return "insufficient padding: it needs " + to_string(wanted);
    if (!plan.takes_strides && spec.placement.strides != Placement::padded(spec.info.shape, wanted).strides)
      return "it takes no strided tensors";
  }
  return std::nullopt;
}

std::variant<Configuration, std::string> configure_by(const HostPlan& plan, const Case& test,
                                                      const Dims& window_shape, TensorSpecs specs,
                                                      const Operands& operands) {
  if (!plan.runs_parts && !test.is_default("split")) return "it runs only whole windows";
  if (auto objection = lay_out(specs.inputs, operands.inputs, plan, 0)) return *objection;
  if (auto objection = lay_out(specs.outputs, operands.outputs, plan, specs.inputs.size())) return *objection;
  Window window = Window::over(window_shape);
  for (int axis = 0; axis < window.shape.rank() && !plan.runs_parts; ++axis)
    window.step[axis] = std::max<Index>(window.shape[axis], 1);
  Configuration configuration{"",           std::move(specs.inputs), std::move(specs.outputs), {}, window,
                              plan.accuracy};
  if (plan.scratch_bytes != 0) {
    const TensorInfo info{{plan.scratch_bytes}, DType::u8};
    info.validate();
    configuration.scratch.push_back(HostTensor::dense(info));
  }
  return configuration;
}

class HostOperation : public Operation {
 public:
  HostOperation(const HostKernel& kernel, Configuration configuration, HostCall call)
      : kernel_(kernel), configuration_(std::move(configuration)), call_(std::move(call)) {}

  const Configuration& configuration() const override { return configuration_; }

  void upload(std::span<const HostBuffer> buffers) override {
    // Each buffer is an allocation of its own, so that a sanitizer sees what leaves the guard bands.
    memory_.resize(buffers.size());
    const std::size_t inputs = call_.inputs.size();
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      memory_[i].resize(buffers[i].bytes.size() / sizeof(Block));
      auto* copy = reinterpret_cast<std::byte*>(memory_[i].data());
      std::ranges::copy(buffers[i].bytes, copy);
      std::byte* origin = copy + buffers[i].origin;
      if (i >= inputs + call_.outputs.size()) {
        call_.scratch = origin;
      } else {
        (i < inputs ? call_.inputs[i] : call_.outputs[i - inputs]).allocation = origin;
      }
    }
  }

  void run(const Box& part) override {
    configuration_.window.require_part(part);
    call_.part = part;
    if (!part.empty()) kernel_.run(call_);
  }

  void download(std::span<const HostBuffer> buffers) override {
    for (std::size_t i = 0; i < buffers.size(); ++i)
      std::ranges::copy(std::as_bytes(std::span(memory_[i])), buffers[i].bytes.begin());
  }

 private:
  struct alignas(HostBuffer::alignment) Block {
    std::array<std::byte, HostBuffer::alignment> bytes;
  };

  const HostKernel& kernel_;
  Configuration configuration_;
  HostCall call_;
  std::vector<std::vector<Block>> memory_;
};

}  // namespace

std::vector<std::string> HostCatalog::variants(const std::string& op) const {
  std::vector<std::string> names;
  for (const HostKernel& kernel : kernels_) {
    if (kernel.op == op && !kernel.variant.empty()) names.push_back(kernel.variant);
  }
  return names;
}

std::optional<std::string> HostCatalog::objection(const Case& test, const Signature& signature,
                                                  const Operands& operands) const {
  const auto choice = choose(test, signature, operands);
  const auto* reason = std::get_if<std::string>(&choice);
  return reason != nullptr ? std::optional(*reason) : std::nullopt;
}

std::variant<HostCatalog::Choice, std::string> HostCatalog::choose(const Case& test,
                                                                   const Signature& signature,
                                                                   const Operands& operands) const {
  for (const Key& key : test.contract().keys) {
    if (key.role == KeyRole::driver && !test.is_default(key.name))
      return fmt::format("the key '{}' applies only to a GPU driver", key.name);
  }
  const bool is_named = !test.is_default("variant");
  std::vector<std::string> reasons;
  for (const HostKernel& kernel : kernels_) {
    if (kernel.op != test.op() || (is_named && kernel.variant != test.word("variant"))) continue;
    const TensorSpecs specs = resolve(test, signature, operands);
    const auto plan = kernel.plan(call_of(test, specs.inputs, specs.outputs));
    auto outcome = std::holds_alternative<HostPlan>(plan)
                       ? configure_by(std::get<HostPlan>(plan), test, signature.window(), specs, operands)
                       : std::get<std::string>(plan);
    if (auto* configuration = std::get_if<Configuration>(&outcome)) {
      configuration->variant = kernel.variant.empty() ? "default" : kernel.variant;
      return Choice{&kernel, std::move(*configuration)};
    }
    reasons.push_back(std::get<std::string>(outcome));
  }
  if (!reasons.empty()) return "the implementation does not cover this case: " + join(reasons, "; ");
  if (is_named)
    return fmt::format("the implementation has no variant '{}' of {}", test.word("variant"), test.op());
  return fmt::format("the implementation has no {}", test.op());
}

std::unique_ptr<Operation> HostBackend::configure(const Case& test, const Operands& operands) {
  auto choice = catalog_.choose(test, test.signature(), operands);
  if (const auto* objection = std::get_if<std::string>(&choice)) refuse("{}", *objection);
  auto& [kernel, configuration] = std::get<HostCatalog::Choice>(choice);
  HostCall call = call_of(test, configuration.inputs, configuration.outputs);
  if (const auto lacking = kernel->lacks ? kernel->lacks(call) : std::nullopt) throw Unsupported(*lacking);
  return std::make_unique<HostOperation>(*kernel, std::move(configuration), std::move(call));
}

}  // namespace opcts
