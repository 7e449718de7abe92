#include "opcts/runner/bench/measurement.hpp"

#include <algorithm>
#include <thread>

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

// An operator that only moves data, such as a slice, reads no more of an input than it writes.
double bytes_of(const Signature& signature) {
  double bytes = 0;
  Index written = 0;
  for (const TensorInfo& info : signature.outputs) {
    written += info.elements();
    bytes += info.elements() * element_size(info.dtype);
  }
  for (const TensorInfo& info : signature.inputs)
    bytes += (signature.operations > 0 ? info.elements() : std::min(info.elements(), written)) *
             element_size(info.dtype);
  return bytes;
}

void time_into(Measurement& result, Backend& backend, Meter& meter, Prepared& prepared) {
  const Case& test = prepared.test;
  const Signature signature = test.signature();
  result.bytes = bytes_of(signature);
  result.operations = signature.operations;
  result.suits_mma = is_float(test.dtype()) && element_size(test.dtype()) == 2;
  fixtures::require_host_memory(static_cast<Index>(2 * result.bytes));
  // Before the operation, so that they outlive transfers that an error left in flight.
  HostTensors tensors;
  const std::unique_ptr<Operation> operation = backend.configure(test, operands_of(test, signature));
  result.variant = operation->configuration().variant;
  tensors.lay_out(operation->configuration(), prepared.inputs.get());
  operation->upload(tensors.buffers());
  result.timing = meter.time(*operation, tensors.buffers());
}

}  // namespace

std::vector<Prepared> prepare_some(std::span<const std::string> names, std::uint64_t seed) {
  constexpr double bytes_per_thread = 512 << 20;
  const std::size_t threads = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<Prepared> batch;
  double bytes = 0;
  for (const std::string& name : names.first(std::min(names.size(), threads))) {
    const Case test = Case::parse(name);
    bytes += bytes_of(test.signature());
    if (!batch.empty() && bytes > bytes_per_thread * threads) break;
    batch.push_back({test, std::async(std::launch::async, [=] {
                       fixtures::require_host_memory(static_cast<Index>(bytes));
                       return datasets::make_inputs(test, typical_round(test), seed);
                     })});
  }
  for (const Prepared& prepared : batch) prepared.inputs.wait();
  return batch;
}

Measurement measure(Backend& backend, Meter& meter, Prepared prepared, std::uint64_t seed, bool judges) {
  const Case& test = prepared.test;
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
    time_into(result, backend, meter, prepared);
  } catch (const std::exception& error) {
    result.status = dynamic_cast<const Unsupported*>(&error) != nullptr ? Status::skip : Status::error;
    result.reason = error.what();
    result.device_error = dynamic_cast<const DeviceError*>(&error) != nullptr;
  }
  return result;
}

}  // namespace opcts::runner::bench
