#include "layer/layer.hpp"

// Faults that give wrong results and no error.
namespace opcts::layer {
namespace {

const Fault drops_launch("drop_launch", [](const Settings& settings) {
  wrap_launch([&settings](cl_kernel kernel, const auto& launch) {
    return settings.strikes(kernel) ? CL_SUCCESS : launch();
  });
});

// The launch that it strikes still runs, and no later one in the process does.
const Fault drops_later_launches("drop_later_launches", [](const Settings& settings) {
  static bool is_spoiled = false;
  wrap_launch([&settings](cl_kernel kernel, const auto& launch) {
    if (is_spoiled) return CL_SUCCESS;
    is_spoiled = settings.strikes(kernel);
    return launch();
  });
});

}  // namespace
}  // namespace opcts::layer
