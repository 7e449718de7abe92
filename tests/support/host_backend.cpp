#include "support/host_backend.hpp"

#include <algorithm>

#include "opcts/reference/reference.hpp"

namespace opcts::testing {
namespace {

class HostOperation : public Operation {
 public:
  HostOperation(const HostBackend& backend, Case test, Configuration configuration)
      : backend_(backend), test_(std::move(test)), configuration_(std::move(configuration)) {}

  const Configuration& configuration() const override { return configuration_; }

  void upload(std::span<const HostBuffer> buffers) override {
    memory_.clear();
    for (const auto* specs : {&configuration_.inputs, &configuration_.outputs, &configuration_.scratch}) {
      for (const TensorSpec& spec : *specs) {
        const HostBuffer& buffer = buffers[memory_.size()];
        memory_.push_back({spec, {buffer.bytes.begin(), buffer.bytes.end()}, buffer.origin});
      }
    }
  }

  void run(const Box& part) override {
    configuration_.window.require_part(part);
    std::vector<Tensor> inputs;
    for (HostMemory& input : std::span(memory_).first(configuration_.inputs.size())) {
      inputs.push_back(gather(input.spec.info, input.spec.placement, input.allocation()));
    }
    std::vector<Tensor> outputs;
    for (Expected& output : reference::expect(test_, inputs)) outputs.push_back(std::move(output.value));
    if (backend_.after_compute) backend_.after_compute(inputs, outputs);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      HostMemory& output = memory_[inputs.size() + i];
      scatter(outputs[i], test_.signature().output_part(i, part), output.spec.placement, output.allocation());
    }
    if (backend_.after_run) backend_.after_run(memory_, part);
  }

  void download(std::span<const HostBuffer> buffers) override {
    if (backend_.loses_downloads) return;
    for (std::size_t i = 0; i < buffers.size(); ++i)
      std::ranges::copy(memory_[i].bytes, buffers[i].bytes.begin());
  }

 private:
  const HostBackend& backend_;
  Case test_;
  Configuration configuration_;
  std::vector<HostMemory> memory_;
};

}  // namespace

Bits HostMemory::get(Index element) const {
  return load_bits(&bytes[origin], element_size(spec.info.dtype), element);
}

void HostMemory::put(Index element, Bits bits) {
  store_bits(&bytes[origin], element_size(spec.info.dtype), element, bits);
}

std::unique_ptr<Operation> HostBackend::configure(const Case& test, const Operands& operands) {
  const Signature signature = test.signature();
  TensorSpecs specs = resolve(test, signature, operands);
  Configuration configuration{
      "host", std::move(specs.inputs), std::move(specs.outputs), {}, Window::over(signature.window())};
  if (after_configure) after_configure(configuration);
  return std::make_unique<HostOperation>(*this, test, std::move(configuration));
}

}  // namespace opcts::testing
