#pragma once

#include <functional>

#include "opcts/core/backend.hpp"

namespace opcts::testing {

/// Takes every case, and has one variant.
class OpenCatalog : public Catalog {
 public:
  std::vector<std::string> variants(const std::string& /*op*/) const override { return {"host"}; }
  std::optional<std::string> objection(const Case& /*test*/, const Signature& /*signature*/,
                                       const Operands& /*operands*/) const override {
    return std::nullopt;
  }
};

/// A tensor's allocation in the back end's own memory, guard bands included.
struct HostMemory {
  TensorSpec spec;
  std::vector<std::byte> bytes;
  Index origin = 0;

  /// `element` counts from the allocation's start, and may lie in a guard band.
  Bits get(Index element) const;
  void put(Index element, Bits bits);
  std::span<std::byte> allocation() { return std::span(bytes).subspan(origin); }
};

/// Computes with the references, so it is right until a test breaks it through one of the hooks.
class HostBackend : public Backend {
 public:
  std::function<void(Configuration&)> after_configure;
  /// May change the results before they are stored.
  std::function<void(std::span<const Tensor> inputs, std::vector<Tensor>& outputs)> after_compute;
  /// Sees the inputs, outputs and scratch once a part is stored.
  std::function<void(std::vector<HostMemory>& memory, const Box& part)> after_run;
  bool loses_downloads = false;

  const DeviceInfo& device() const override { return device_; }
  std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) override;

 private:
  DeviceInfo device_{.api = "host", .id = "host:0", .name = "host"};
};

}  // namespace opcts::testing
