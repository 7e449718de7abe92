#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "opcts/gpu/devices.hpp"
#include "support/checks.hpp"

// Runs cases on a device with no help from the fixture or the references.
namespace opcts::testing {

using Values = std::vector<double>;

inline std::vector<std::string> built_apis() {
#ifdef OPCTS_GLES
  return {"opencl", "gles"};
#else
  return {"opencl"};
#endif
}

inline std::unique_ptr<gpu::GpuBackend> open_first(const std::string& api,
                                                   const gpu::BackendOptions& options = {}) {
  return gpu::open_backend(gpu::choose_device(api), options);
}

/// Calls `check` with the first device of each API.
template <class Check>
void on_each_api(const Check& check) {
  for (const std::string& api : built_apis()) {
    CAPTURE(api);
    check(*open_first(api));
  }
}

/// A configured case, and its buffers on the host with every byte at `filler`.
class Trial {
 public:
  static constexpr std::byte filler{0x55};

  Trial(gpu::GpuBackend& backend, const std::string& name) : test_(Case::parse(name)) {
    operation = backend.configure_gpu(test_, operands_of(test_, test_.signature()));
    const Configuration& chosen = operation->configuration();
    for (const auto* group : {&chosen.inputs, &chosen.outputs, &chosen.scratch}) {
      for (const TensorSpec& spec : *group) {
        specs_.push_back(spec);
        const Index bytes = spec.placement.size * element_size(spec.info.dtype);
        memory_.emplace_back(round_up(bytes, guard) + 2 * guard, filler);
      }
    }
    for (std::vector<std::byte>& bytes : memory_) buffers.push_back({bytes, guard});
  }

  Trial& set(int input, const Tensor& tensor) {
    scatter(tensor, Box::whole(tensor.shape()), specs_[input].placement, buffers[input].bytes.subspan(guard));
    return *this;
  }
  Trial& set(int input, const Values& values) { return set(input, Tensor(specs_[input].info, values)); }
  Trial& set_bits(int input, const std::vector<Bits>& bits) {
    Tensor tensor(specs_[input].info);
    for (Index i = 0; i < tensor.size(); ++i) tensor.set_bits(i, bits.at(i));
    return set(input, tensor);
  }

  Trial& run(const Box& part) {
    operation->upload(buffers);
    operation->run(part);
    operation->download(buffers);
    return *this;
  }
  Trial& run() { return run(operation->configuration().window.whole()); }

  Tensor output(int index = 0) const {
    const std::size_t at = operation->configuration().inputs.size() + index;
    return gather(specs_[at].info, specs_[at].placement, buffers[at].bytes.subspan(guard));
  }
  std::vector<Bits> output_bits() const {
    const Tensor tensor = output();
    std::vector<Bits> bits(tensor.size());
    for (Index i = 0; i < tensor.size(); ++i) bits[i] = tensor.bits(i);
    return bits;
  }
  bool guards_are_intact() const {
    const auto is_filler = [](std::byte byte) { return byte == filler; };
    return std::ranges::all_of(buffers, [&](const HostBuffer& buffer) {
      return std::ranges::all_of(buffer.bytes.first(guard), is_filler) &&
             std::ranges::all_of(buffer.bytes.last(guard), is_filler);
    });
  }

  std::vector<HostBuffer> buffers;
  std::unique_ptr<gpu::GpuOperation> operation;

 private:
  static constexpr Index guard = HostBuffer::alignment;

  Case test_;
  std::vector<TensorSpec> specs_;
  std::vector<std::vector<std::byte>> memory_;
};

/// The first output of a case on these inputs.
inline Values computed(gpu::GpuBackend& backend, const std::string& name, const std::vector<Values>& inputs) {
  Trial trial(backend, name);
  for (int i = 0; i < std::ssize(inputs); ++i) trial.set(i, inputs[i]);
  trial.run();
  CHECK(trial.guards_are_intact());
  return trial.output().values();
}

/// 0, 1, 2 and so on, modulo `period`.
inline Values counting(Index count, Index period = max_elements) {
  Values values(count);
  for (Index i = 0; i < count; ++i) values[i] = static_cast<double>(i % period);
  return values;
}

}  // namespace opcts::testing

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    std::string text;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 64); ++i)
      text += fmt::format("{} ", values[i]);
    return text.c_str();
  }
};
