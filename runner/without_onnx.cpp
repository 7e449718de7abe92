#include "opcts/runner/model_cases.hpp"

namespace opcts::runner {

std::vector<Case> model_cases(const std::string& /*path*/, std::span<const std::string> /*dimensions*/) {
  refuse("--model needs a build with OPCTS_ONNX=ON");
}

}  // namespace opcts::runner
