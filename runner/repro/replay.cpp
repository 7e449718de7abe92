#include "opcts/runner/repro/replay.hpp"

#include <algorithm>

#include "opcts/core/number.hpp"
#include "opcts/fixtures/host_memory.hpp"
#include "opcts/fixtures/staging.hpp"
#include "opcts/gpu/driver.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/repro/accepted.hpp"
#include "opcts/validation/compare.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;
using Step = Replay::Step;
using validation::GuardedBuffer;

/// Plans launches for a real device, and never reaches its driver.
class DryDriver final : public gpu::Driver {
 public:
  DryDriver(gpu::Target target, const std::string& kernel_dir)
      : target_(std::move(target)), library_(kernel_dir) {}

  const gpu::Target& target() const override { return target_; }
  const gpu::KernelLibrary& library() const override { return library_; }
  Index programs_built() const override { return 0; }
  std::unique_ptr<gpu::DeviceBuffer> allocate(Index /*bytes*/, gpu::Memory /*memory*/) override {
    return nullptr;
  }
  void prepare(const gpu::Launch& /*launch*/) override {}
  void enqueue(const gpu::Launches& /*launches*/, const gpu::Bindings& /*bindings*/) override {}
  void finish() override {}
  double time(const gpu::Launches& /*launches*/, const gpu::Bindings& /*bindings*/) override { return 0; }

 private:
  gpu::Target target_;
  gpu::KernelLibrary library_;
};

/// A copy of a buffer as it is uploaded, guard bands included, to edit.
class BufferImage {
 public:
  explicit BufferImage(const GuardedBuffer& buffer)
      : spec_(buffer.spec()), bytes_(buffer.before().bytes.begin(), buffer.before().bytes.end()) {}

  void fill(const Box& box, Bits value) {
    for_each_point(box, [&](const Dims& at) {
      store_bits(allocation().data(), element_size(spec_.info.dtype), spec_.placement.at(at), value);
    });
  }
  void load_valid(const Tensor& tensor) { scatter(tensor, spec_.valid, spec_.placement, allocation()); }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> allocation() { return std::span(bytes_).subspan(GuardedBuffer::guard_bytes); }

  const TensorSpec& spec_;
  std::vector<std::byte> bytes_;
};

/// Counting from the start of the first guard band.
Index element_in_buffer(const TensorSpec& spec, const Dims& at) {
  return GuardedBuffer::guard_bytes / element_size(spec.info.dtype) + spec.placement.at(at);
}

class ReplayWriter {
 public:
  ReplayWriter(const gpu::GpuOperation& operation, const Case& test, fs::path folder, Replay& replay)
      : operation_(operation),
        configuration_(operation.configuration()),
        test_(test),
        folder_(std::move(folder)),
        replay_(replay),
        parts_(fixtures::window_parts(test, configuration_.window)) {}

  /// Follows fixtures::judge.
  void add_round(const datasets::Round& round, int ordinal) {
    const fixtures::Vectors vectors =
        fixtures::make_vectors(test_, round, replay_.seed, configuration_.accuracy);
    fixtures::Staging staging(configuration_, vectors, ordinal);
    if (ordinal == 0) describe(staging);
    round_ = fmt::format("round{}-{}", ordinal + 1, round.fill);
    fs::create_directory(folder_ / round_);
    const std::vector<GuardedBuffer>& tensors = staging.tensors();
    for (std::size_t i = 0; i < replay_.buffers.size(); ++i) {
      const std::span<const std::byte> bytes = i < tensors.size()
                                                   ? operation_.sent_part(i, tensors[i].before()).bytes
                                                   : operation_.tables()[i - tensors.size()].bytes();
      replay_.steps.push_back({.kind = Step::Kind::upload, .index = i, .file = save(i, "before", bytes)});
    }
    std::size_t launched = 0;
    if (parts_.size() > 1) {
      launched = first_part_launches_;
      replay_.steps.push_back({Step::Kind::launch, 0, launched});
      for (std::size_t i = 0; i < tensors.size(); ++i) add_check(i, tensors[i], parts_[0], nullptr);
    }
    replay_.steps.push_back({Step::Kind::launch, launched, replay_.launches.size() - launched});
    for (std::size_t i = 0; i < tensors.size(); ++i)
      add_check(i, tensors[i], configuration_.window.whole(), &vectors);
  }

 private:
  void describe(fixtures::Staging& staging) {
    std::vector<std::string> names = test_.contract().inputs;
    names.resize(configuration_.inputs.size());
    names.insert(names.end(), test_.contract().outputs.begin(), test_.contract().outputs.end());
    for (const GuardedBuffer& tensor : staging.tensors()) {
      const TensorSpec& spec = tensor.spec();
      const std::size_t index = replay_.buffers.size();
      const HostBuffer sent = operation_.sent_part(index, tensor.before());
      replay_.buffers.push_back(
          {index < names.size() ? names[index] : fmt::format("scratch{}", index - names.size()),
           spec.info.dtype, sent.bytes.size(),
           sent.origin + spec.placement.offset * element_size(spec.info.dtype),
           fmt::format("{}, strides {}, valid {}", to_string(spec.info), to_string(spec.placement.strides),
                       to_string(spec.valid)),
           index < configuration_.inputs.size()});
    }
    for (const Tensor& table : operation_.tables()) {
      replay_.buffers.push_back({fmt::format("table{}", replay_.buffers.size()), table.dtype(),
                                 table.bytes().size(), 0, to_string(table.info()), true});
    }
    for (const Box& part : parts_) {
      for (gpu::BuiltLaunch& launch : operation_.launches(part, staging.before()))
        add_launch(std::move(launch));
      if (&part == parts_.data()) first_part_launches_ = replay_.launches.size();
    }
  }

  void add_launch(gpu::BuiltLaunch launch) {
    std::vector<Replay::Program>& programs = replay_.programs;
    const std::size_t index =
        std::ranges::find_if(programs,
                             [&](const Replay::Program& program) {
                               return program.source == launch.source && program.options == launch.options;
                             }) -
        programs.begin();
    std::string source = std::exchange(launch.source, {});
    if (index == programs.size()) programs.push_back({std::move(source), launch.options});
    replay_.launches.push_back({index, std::move(launch)});
  }

  /// `done` is all of the window that has run. Without `vectors`, it checks only where the kernels wrote.
  void add_check(std::size_t index, const GuardedBuffer& tensor, const Box& done,
                 const fixtures::Vectors* vectors) {
    Step step{.kind = Step::Kind::check, .index = index};
    if (index < configuration_.inputs.size()) {
      step.file = step.high = file_name(index, "before");
      replay_.steps.push_back(step);
      return;
    }
    const TensorSpec& spec = tensor.spec();
    const std::size_t output = index - configuration_.inputs.size();
    const bool is_output = output < configuration_.outputs.size();
    const bool follows_window = is_output && spec.info.shape == configuration_.window.shape;
    const Box writable = tensor.writable(follows_window ? done : Box::whole(spec.info.shape));
    BufferImage low(tensor);
    BufferImage high(tensor);
    low.fill(writable, any_value(spec.info.dtype).first);
    high.fill(writable, any_value(spec.info.dtype).second);
    if (is_output && vectors != nullptr) {
      const Accepted accepted = accepted_values(vectors->expected[output], vectors->tolerances[output]);
      low.load_valid(accepted.low);
      high.load_valid(accepted.high);
      BufferImage expected(tensor);
      expected.load_valid(vectors->expected[output].value);
      save(index, "expected", expected.bytes());
      add_others(step, spec, accepted);
      add_rms(step, spec, vectors->expected[output], vectors->tolerances[output]);
    }
    step.file = save(index, vectors != nullptr ? "low" : "first-part.low", low.bytes());
    step.high = save(index, vectors != nullptr ? "high" : "first-part.high", high.bytes());
    replay_.steps.push_back(step);
  }

  void add_others(Step& step, const TensorSpec& spec, const Accepted& accepted) const {
    std::vector<std::uint64_t> pairs;
    for (const auto& [element, bits] : accepted.others) {
      pairs.push_back(element_in_buffer(spec, unravel(element, spec.info.shape)));
      pairs.push_back(bits);
    }
    if (!pairs.empty()) step.others = save(step.index, "others", std::as_bytes(std::span(pairs)));
  }

  void add_rms(Step& step, const TensorSpec& spec, const Expected& expected,
               const validation::Tolerance& tolerance) const {
    const DType dtype = spec.info.dtype;
    if (tolerance.relative_rms == 0 || !is_float(dtype) || spec.valid.volume() < validation::min_rms_elements)
      return;
    const Dims strides = dense_strides(spec.info.shape);
    std::vector<double> rows;
    for_each_point(spec.valid, [&](const Dims& at) {
      const Index element = dot(at, strides);
      const double exact = expected.exact[element];
      const double rounding = spacing(dtype, exact) * (tolerance.rounds_to_nearest ? 0.5 : 1);
      rows.insert(rows.end(), {static_cast<double>(element_in_buffer(spec, at)), exact, rounding,
                               expected.magnitude[element]});
    });
    step.rms = save(step.index, "rms", std::as_bytes(std::span(rows)));
    step.rms_limit = tolerance.relative_rms;
  }

  std::string file_name(std::size_t buffer, std::string_view kind) const {
    return fmt::format("{}/{}.{}.bin", round_, replay_.buffers[buffer].name, kind);
  }

  std::string save(std::size_t buffer, std::string_view kind, std::span<const std::byte> bytes) const {
    std::string name = file_name(buffer, kind);
    write_file(folder_ / name, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
    return name;
  }

  const gpu::GpuOperation& operation_;
  const Configuration& configuration_;
  const Case& test_;
  fs::path folder_;
  Replay& replay_;
  std::vector<Box> parts_;
  std::size_t first_part_launches_ = 0;
  std::string round_;
};

}  // namespace

Replay record_replay(const gpu::GpuBackend& backend, const std::string& kernel_dir, Index max_group,
                     const Case& test, std::uint64_t seed, const fs::path& folder) {
  const Signature signature = test.signature();
  fixtures::require_host_memory(2 * fixtures::host_bytes_for(signature));
  gpu::Target target = backend.target();
  target.max_local = std::min(target.max_local, max_group);
  const auto planner = gpu::make_backend(backend.device(), std::make_unique<DryDriver>(target, kernel_dir));
  const auto operation = planner->configure_gpu(test, operands_of(test, signature));
  make_output_folder(folder);
  Replay replay{test.name(), seed, backend.device(), operation->configuration().variant, test.word("memory")};
  ReplayWriter writer(*operation, test, folder, replay);
  int ordinal = 0;
  for (const datasets::Round& round : datasets::rounds_of(test)) writer.add_round(round, ordinal++);
  return replay;
}

}  // namespace opcts::runner
