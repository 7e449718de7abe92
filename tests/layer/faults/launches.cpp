#include <algorithm>
#include <array>
#include <set>

#include "layer/layer.hpp"

// Launches that differ from what was asked for, with no error.
namespace opcts::layer {
namespace {

struct Range {
  std::array<std::size_t, 3> offset{};
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
};

void change_ranges(const Settings& settings, const std::function<void(Range&)>& change) {
  Call<&cl_icd_dispatch::clEnqueueNDRangeKernel>::wrap(
      [&settings, change](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                          const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                          auto... rest) {
        if (local == nullptr || !settings.strikes(kernel))
          return next(queue, kernel, rank, offset, global, local, rest...);
        Range range;
        if (offset != nullptr) std::copy_n(offset, rank, range.offset.begin());
        std::copy_n(global, rank, range.global.begin());
        std::copy_n(local, rank, range.local.begin());
        change(range);
        return next(queue, kernel, rank, range.offset.data(), range.global.data(), range.local.data(),
                    rest...);
      });
}

// With local=N, only at that local size.
const Fault drops_last_group("drop_last_group", [](const Settings& settings) {
  change_ranges(settings, [&settings](Range& range) {
    const long size = static_cast<long>(range.local[0]);
    if (range.global[0] > range.local[0] && settings.number("local", size) == size) range.global[0] -= size;
  });
});

const Fault limits_groups("limit_groups", [](const Settings& settings) {
  change_ranges(settings, [&settings](Range& range) {
    const long axis = settings.number("dimension", 0);
    range.global[axis] = std::min(range.global[axis], range.local[axis] * settings.number("groups", 256));
  });
});

const Fault limits_items("limit_items", [](const Settings& settings) {
  change_ranges(settings, [&settings](Range& range) {
    const std::size_t most = settings.number("items", 65536);
    range.global[0] = std::min(range.global[0], most / range.local[0] * range.local[0]);
  });
});

const Fault ignores_work_offset("ignore_work_offset", [](const Settings& settings) {
  change_ranges(settings, [](Range& range) { range.offset = {}; });
});

// A kernel's last argument keeps its first value.
const Fault ignores_argument("ignore_argument", [](const Settings& /*settings*/) {
  static std::set<cl_kernel> already_set;
  Call<&cl_icd_dispatch::clSetKernelArg>::wrap(
      [](auto next, cl_kernel kernel, cl_uint position, auto... rest) {
        cl_uint count = 0;
        driver().clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
        const bool is_ignored = position + 1 == count && !already_set.insert(kernel).second;
        return is_ignored ? CL_SUCCESS : next(kernel, position, rest...);
      });
});

}  // namespace
}  // namespace opcts::layer
