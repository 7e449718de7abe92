#include <sstream>

#include "fuzzing.hpp"
#include "opcts/runner/results/baseline.hpp"

using opcts::runner::Baseline;

void fuzz(std::string_view input) {
  const std::string name = "max_pool:shape=1x2x3x4:dtype=f32:layout=nchw:kernel=2";
  Baseline baseline(file_holding(input),
                    input.size() % 2 == 0 ? Baseline::Names::cases : Baseline::Names::any);
  baseline.take({.name = name, .status = opcts::runner::Status::fail});
  std::ostringstream accepting;
  baseline.write_accepting(accepting, {.device = {.name = "device"}, .suite = "0"}, {});
}
