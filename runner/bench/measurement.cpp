#include "opcts/runner/bench/measurement.hpp"

#include <algorithm>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/fixtures/host_memory.hpp"

namespace opcts::runner::bench {
namespace {

using fixtures::Status;

/// The tensors as the configuration lays them out. Nothing checks them, so they need no guards.
class HostTensors {
 public:
  void lay_out(const Configuration& configuration, const std::vector<Tensor>& inputs) {
    for (const auto* specs : {&configuration.inputs, &configuration.outputs, &configuration.scratch}) {
      for (const TensorSpec& spec : *specs) {
        const Index bytes = std::max<Index>(spec.placement.size * element_size(spec.info.dtype), 1);
        std::vector<Line>& lines = storage_.emplace_back(ceil_div(bytes, HostBuffer::alignment));
        buffers_.push_back({std::as_writable_bytes(std::span(lines))});
      }
    }
    for (std::size_t i = 0; i < inputs.size(); ++i)
      scatter(inputs[i], Box::whole(inputs[i].shape()), configuration.inputs[i].placement, buffers_[i].bytes);
  }

  std::span<const HostBuffer> buffers() const { return buffers_; }

 private:
  struct alignas(HostBuffer::alignment) Line {
    std::array<std::byte, HostBuffer::alignment> bytes;
  };

  std::vector<std::vector<Line>> storage_;
  std::vector<HostBuffer> buffers_;
};

// Small integers draw less power than full mantissas, and so can run at a higher clock.
datasets::Round typical_round(const Case& test) {
  const std::vector<datasets::Round> rounds = datasets::rounds_of(test);
  const auto real = std::ranges::find(rounds, "real", &datasets::Round::fill);
  return real != rounds.end() ? *real : rounds.front();
}

double bytes_of(const Signature& signature) {
  double bytes = 0;
  for (const auto* infos : {&signature.inputs, &signature.outputs}) {
    for (const TensorInfo& info : *infos) bytes += info.elements() * element_size(info.dtype);
  }
  return bytes;
}

void time_into(Measurement& result, Backend& backend, Meter& meter, const Case& test, std::uint64_t seed) {
  const Signature signature = test.signature();
  result.bytes = bytes_of(signature);
  result.operations = signature.operations;
  result.suits_mma = is_float(test.dtype()) && element_size(test.dtype()) == 2;
  fixtures::require_host_memory(static_cast<Index>(3 * result.bytes));
  // Before the operation, so that they outlive transfers that an error left in flight.
  HostTensors tensors;
  const std::unique_ptr<Operation> operation = backend.configure(test, operands_of(test, signature));
  result.variant = operation->configuration().variant;
  tensors.lay_out(operation->configuration(), datasets::make_inputs(test, typical_round(test), seed));
  operation->upload(tensors.buffers());
  result.timing = meter.time(*operation, tensors.buffers());
}

}  // namespace

Measurement measure(Backend& backend, Meter& meter, const Case& test, std::uint64_t seed, bool judges) {
  Measurement result{.name = test.name(), .is_judged = judges};
  if (judges) {
    const fixtures::Verdict verdict = fixtures::judge(backend, test, seed);
    if (verdict.configuration) result.variant = verdict.configuration->variant;
    result.status = verdict.status;
    result.reason = describe(verdict);
    result.device_error = verdict.device_error;
    if (verdict.status != Status::pass) return result;
  }
  try {
    time_into(result, backend, meter, test, seed);
  } catch (const std::exception& error) {
    result.status = dynamic_cast<const Unsupported*>(&error) != nullptr ? Status::skip : Status::error;
    result.reason = error.what();
    result.device_error = dynamic_cast<const DeviceError*>(&error) != nullptr;
  }
  return result;
}

}  // namespace opcts::runner::bench
