#pragma once

#include "opcts/gpu/variant.hpp"

namespace opcts::gpu {

/// A case with its variant picked and its tensors laid out. Making one starts no driver.
class Plan {
 public:
  /// Throws Refusal and Unsupported. `target` outlives the plan.
  Plan(const Case& test, const Operands& operands, const Target& target);

  const Job& job() const { return job_; }
  const Configuration& configuration() const { return configuration_; }

  /// Refuses a box that is not a part of the window.
  Launches launches(const Box& part) const;

 private:
  Job job_;
  const Variant* variant_ = nullptr;
  Configuration configuration_;
};

/// Why no device of the API can run a legal case as it is named, or nothing.
std::optional<std::string> objection_to(const Case& test, const Signature& signature,
                                        const Operands& operands, Api api);

bool serves(const Variant& variant, Api api);

/// Stands for every device of the API where none has been opened: a GPU with no optional capability that
/// variant=auto could depend on.
const Target& any_target(Api api);

}  // namespace opcts::gpu
