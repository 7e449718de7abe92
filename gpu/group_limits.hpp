#pragma once

#include <map>

#include "opcts/core/errors.hpp"
#include "opcts/gpu/target.hpp"

// A built kernel may allow fewer work-items in a group than its device does, and only building it tells.
namespace opcts::gpu {

/// What Driver::prepare throws for a launch past its kernel's limit.
class GroupTooLarge : public Unsupported {
 public:
  GroupTooLarge(Index wanted, Index allowed)
      : Unsupported(fmt::format("the launch needs {} work-items in a group, and the built kernel allows {}",
                                wanted, allowed)),
        limit(allowed) {}

  Index limit;
};

/// Keeps the targets that plans for smaller groups point to, so it outlives those plans.
class GroupLimits {
 public:
  /// Calls `configure(target)`, and again with a lower limit whenever a kernel refuses its groups. A launch
  /// whose group size is fixed stays Unsupported.
  template <class Configure>
  auto fit(const Target& device, const Configure& configure) {
    for (const Target* target = &device;;) {
      try {
        return configure(*target);
      } catch (const GroupTooLarge& refused) {
        if (refused.limit < 1 || refused.limit >= target->max_local) throw;
        Target& narrower = targets_.try_emplace(refused.limit, device).first->second;
        narrower.max_local = refused.limit;
        target = &narrower;
      }
    }
  }

 private:
  std::map<Index, Target> targets_;
};

}  // namespace opcts::gpu
