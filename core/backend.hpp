#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opcts/core/operands.hpp"
#include "opcts/core/window.hpp"

namespace opcts {

/// What an implementation declares about its arithmetic. The tolerances are derived from it.
struct Accuracy {
  enum class Sums : std::uint8_t {
    /// Products and sums in f32 or wider, in any order.
    f32,
    /// Accumulated in the tensors' own type.
    narrow,
    /// Reordered by algebra (Winograd, FFT): errors follow the tensor's largest sum, not the element's own.
    transformed,
  };

  /// Whose limits division, exp and the other built-in functions keep to.
  enum class Functions : std::uint8_t { opencl, opencl_embedded, glsl };

  Sums sums = Sums::f32;
  /// If not, an f32 operation may give either neighbour of its exact result.
  bool rounds_to_nearest = true;
  bool keeps_subnormals = true;
  bool has_infinities_and_nans = true;
  /// Whatever f32 operations do, their result goes to the nearest f16 or bf16.
  bool narrows_to_nearest = false;
  Functions functions = Functions::opencl;

  bool operator==(const Accuracy&) const = default;
};

struct DeviceInfo {
  /// "opencl", "gles" or "plugin".
  std::string api;
  /// Such as "opencl:0.1"; the same from run to run on one machine.
  std::string id;
  std::string name;
  std::string vendor;
  /// The platform and driver version.
  std::string driver;
  /// The API version.
  std::string version;
  bool is_gpu = false;
  Index memory_bytes = 0;
  Index max_buffer_bytes = 0;
  /// Words such as "fp16" and "subnormals", for people and for variants that need one.
  std::vector<std::string> capabilities;
};

/// What configure decided.
struct Configuration {
  std::string variant;
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  /// Work space that the caller allocates, with any contents.
  std::vector<TensorSpec> scratch;
  Window window;
  Accuracy accuracy;
};

/// One tensor's allocation on the host, between guard bands that travel with it.
struct HostBuffer {
  std::span<std::byte> bytes;
  /// The byte at which the placement's element 0 lies. A multiple of `alignment`, as is the size of `bytes`.
  Index origin = 0;

  static constexpr Index alignment = 64;
};

/// A configured operator on a device. Buffers come in the order inputs, outputs, scratch.
/// upload and run may return before the device is done; the buffers stay alive and untouched until download
/// returns.
class Operation {
 public:
  virtual ~Operation() = default;
  virtual const Configuration& configuration() const = 0;

  /// Copies every byte of every buffer to the device.
  virtual void upload(std::span<const HostBuffer> buffers) = 0;
  /// Runs the window or a part of it, and refuses any other box.
  virtual void run(const Box& part) = 0;
  /// Says that download comes next, with these buffers, so that the copy can start without a wait.
  virtual void prefetch(std::span<const HostBuffer> /*buffers*/) {}
  /// Waits, and copies every byte of every buffer back, inputs too.
  virtual void download(std::span<const HostBuffer> buffers) = 0;
};

/// What an API can run, whatever the device. Datasets are built from it.
class Catalog {
 public:
  virtual ~Catalog() = default;

  /// The names that `variant=` takes for this operator, besides auto.
  virtual std::vector<std::string> variants(const std::string& op) const = 0;

  /// Why the API cannot run a legal case as it is named (an unknown variant, one that does not apply,
  /// insufficient padding, a driver key that means nothing here), or nothing if it can.
  virtual std::optional<std::string> objection(const Case& test, const Signature& signature,
                                               const Operands& operands) const = 0;
};

/// An implementation under test.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual const DeviceInfo& device() const = 0;

  /// Throws Refusal for an illegal case, Unsupported for what the device lacks, and DeviceError.
  /// An operation does not outlive the back end.
  virtual std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) = 0;
  /// Whether several operations may be alive at once. If not, each ends before the next is configured.
  virtual bool overlaps() const { return false; }
};

}  // namespace opcts
