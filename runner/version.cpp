#include "opcts/runner/version.hpp"

namespace opcts::runner {

std::string_view suite_version() { return OPCTS_VERSION; }

}  // namespace opcts::runner
