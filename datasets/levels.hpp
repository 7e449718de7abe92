#pragma once

#include <functional>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"

namespace opcts::datasets {

enum class Level : std::uint8_t { quick, full, large };

/// Takes every legal case, and has no variants.
class EveryCase : public Catalog {
 public:
  std::vector<std::string> variants(const std::string& /*op*/) const override { return {}; }
  std::optional<std::string> objection(const Case& /*test*/, const Signature& /*signature*/,
                                       const Operands& /*operands*/) const override {
    return std::nullopt;
  }
};

/// Calls `visit` for each of the operator's cases at this level: distinct, legal, and runnable by `catalog`.
/// The cases and their order depend on nothing else.
void for_each_case(const std::string& op, Level level, const Catalog& catalog,
                   const std::function<void(const Case&)>& visit);

/// The operator's layers in published networks, at their real sizes, as f32 nchw cases.
std::vector<Case> network_layers(const std::string& op);

}  // namespace opcts::datasets
