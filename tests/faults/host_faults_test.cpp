// Faults on the host's side of an implementation, planted by a back end that wraps a real one.

#include <doctest/doctest.h>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/gpu/devices.hpp"
#include "support/operators.hpp"

namespace opcts::testing {
namespace {

using validation::Check;

struct HostFault {
  std::string name;
  std::string op;
  Check check;
  /// May refuse the case, or change it before the real back end sees it.
  std::function<void(Case&)> take = [](Case&) {};
  /// May change what the real back end reports.
  std::function<void(const Case&, Configuration&)> report = [](const Case&, Configuration&) {};
};

class Misreported final : public Operation {
 public:
  Misreported(std::unique_ptr<Operation> real, const Case& test, const HostFault& fault)
      : real_(std::move(real)), configuration_(real_->configuration()) {
    fault.report(test, configuration_);
  }

  const Configuration& configuration() const override { return configuration_; }
  void upload(std::span<const HostBuffer> buffers) override { real_->upload(buffers); }
  void run(const Box& part) override { real_->run(part); }
  void download(std::span<const HostBuffer> buffers) override { real_->download(buffers); }

 private:
  std::unique_ptr<Operation> real_;
  Configuration configuration_;
};

class FaultyBackend final : public Backend {
 public:
  FaultyBackend(Backend& real, const HostFault& fault) : real_(real), fault_(fault) {}

  const DeviceInfo& device() const override { return real_.device(); }

  std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) override {
    Case taken = test;
    fault_.take(taken);
    return std::make_unique<Misreported>(real_.configure(taken, operands), test, fault_);
  }

 private:
  Backend& real_;
  const HostFault& fault_;
};

void refuse_a_kernel_past_the_input(Case& test) {
  if (test.size2("kernel").h > test.input().image().h) refuse("the kernel is taller than the input");
}

void refuse_one_group(Case& test) {
  if (test.integer("groups") == 1) refuse("one group is inefficient");
}

void allow_output_pad_equal_to_stride(Case& test) {
  const Size2 pad = test.size2("output_pad");
  const Size2 stride = test.size2("stride");
  if (pad.h == stride.h && test.size2("dilation").h == 1) test.set("output_pad", Dims{pad.h - 1, pad.w});
}

void ignore_a_spare_row(Case& test) {
  try {
    test.signature();
  } catch (const Refusal&) {
    Dims shape = test.shape();
    shape[1] = std::max<Index>(shape[1] - 1, 0);
    test.set("shape", shape);
  }
}

void drop_the_bottom_pad(Case& test) {
  const Border pad = test.border("pad");
  test.set("pad", Dims{pad.top, pad.left, pad.top, pad.right});
}

void call_everything_valid(const Case& /*test*/, Configuration& configuration) {
  configuration.outputs[0].valid = Box::whole(configuration.outputs[0].info.shape);
}

void forget_the_indices_region(const Case& /*test*/, Configuration& configuration) {
  configuration.outputs[1].valid = Box::whole(configuration.outputs[1].info.shape);
}

void shrink_a_partial_region(const Case& test, Configuration& configuration) {
  if (!test.is_default("valid")) --configuration.outputs[0].valid.end[2];
}

std::vector<HostFault> host_faults() {
  return {
      {"a kernel larger than the input is refused", "deconv", Check::refused, refuse_a_kernel_past_the_input},
      {"one group is refused", "channel_shuffle", Check::refused, refuse_one_group},
      {"output_pad may equal the stride", "deconv", Check::accepted, allow_output_pad_equal_to_stride},
      {"one row too many is accepted", "col2im", Check::accepted, ignore_a_spare_row},
      {"the top pad stands for the bottom one", "deconv_upsample", Check::shape, drop_the_bottom_pad},
      {.name = "the valid region is always whole",
       .op = "channel_shuffle",
       .check = Check::valid_region,
       .report = call_everything_valid},
      {.name = "the indices' valid region is always whole",
       .op = "max_pool",
       .check = Check::valid_region,
       .report = forget_the_indices_region},
      {.name = "a partial valid region is one short",
       .op = "depth_to_space",
       .check = Check::valid_region,
       .report = shrink_a_partial_region},
  };
}

void check_caught(Backend& real, const HostFault& fault) {
  INFO(fault.name);
  FaultyBackend faulty(real, fault);
  std::vector<Case> cases = cases_of(fault.op, datasets::Level::quick, gpu::catalog(real.device().api));
  // This order builds the fewest programs before the catch.
  std::ranges::stable_sort(cases, {}, [](const Case& test) {
    return std::pair(test.word("variant") != "portable", test.dtype() != DType::f32);
  });
  for (const Case& test : cases) {
    const fixtures::Verdict verdict = fixtures::judge(faulty, test, 1);
    if (verdict.failures.empty()) continue;
    INFO(test.name(), ": ", describe(verdict));
    CHECK(verdict.failures[0].check == fault.check);
    CHECK(fixtures::judge(real, test, 1).status == fixtures::Status::pass);
    return;
  }
  FAIL_CHECK("no case of the quick level fails");
}

void check_all_caught(std::string_view api) {
  const std::unique_ptr<Backend> real = gpu::open_backend(gpu::choose_device(api));
  for (const HostFault& fault : host_faults()) check_caught(*real, fault);
}

TEST_CASE("the quick level catches every host-side fault on OpenCL") { check_all_caught("opencl"); }

#ifdef OPCTS_GLES
TEST_CASE("the quick level catches every host-side fault on GLES") { check_all_caught("gles"); }
#endif

}  // namespace
}  // namespace opcts::testing
