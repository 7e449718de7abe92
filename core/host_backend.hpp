#pragma once

#include <functional>
#include <variant>

#include "opcts/core/host_call.hpp"

namespace opcts {

/// One implementation of one operator, called with host memory.
struct HostKernel {
  std::string op;
  /// What `variant=` calls it. Empty for a kernel that only `auto` picks.
  std::string variant;
  /// The plan, or why the kernel does not cover the case. The answer must not depend on the device.
  std::function<std::variant<HostPlan, std::string>(const HostCall&)> plan;
  /// Optional: what the device lacks for a case that the kernel covers.
  std::function<std::optional<std::string>(const HostCall&)> lacks;
  std::function<void(const HostCall&)> run;
};

/// `variant=auto` takes the first kernel that covers the case.
class HostCatalog : public Catalog {
 public:
  struct Choice {
    const HostKernel* kernel;
    Configuration configuration;
  };

  explicit HostCatalog(std::vector<HostKernel> kernels) : kernels_(std::move(kernels)) {}

  std::vector<std::string> variants(const std::string& op) const override;
  std::optional<std::string> objection(const Case& test, const Signature& signature,
                                       const Operands& operands) const override;

  /// The kernel for a legal case, or the objection.
  std::variant<Choice, std::string> choose(const Case& test, const Signature& signature,
                                           const Operands& operands) const;

 private:
  std::vector<HostKernel> kernels_;
};

/// Runs a catalog's kernels. The catalog must outlive it.
class HostBackend : public Backend {
 public:
  HostBackend(DeviceInfo device, const HostCatalog& catalog)
      : device_(std::move(device)), catalog_(catalog) {}

  const DeviceInfo& device() const override { return device_; }
  std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) override;

 private:
  DeviceInfo device_;
  const HostCatalog& catalog_;
};

}  // namespace opcts
