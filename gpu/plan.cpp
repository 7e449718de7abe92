#include "opcts/gpu/plan.hpp"

#include <algorithm>

namespace opcts::gpu {
namespace {

using Reason = std::optional<std::string>;

Objection key_objection(const Variant& variant, const Case& test, const DriverKeys& keys, Api api) {
  if (api == Api::gles) {
    if (keys.memory == Memory::host) return "cannot take memory=host: GLES has no buffers in host memory";
    if (keys.work_offset != 0) return "cannot take work_offset: GLES has no global work offset";
    if (keys.build == Build::half) return "cannot take build=half: GLES has no half type";
  }
  if (variant.serves == Serves::opencl &&
      (keys.grid >= 0 || keys.work_offset != 0 || keys.local != 0 || keys.build == Build::constants)) {
    return "is not a portable kernel, so it takes no grid, work_offset, local or build=constants";
  }
  if (keys.build == Build::half && !(variant.takes_half && test.dtype() == DType::f16)) {
    return "does no f16 arithmetic here, so it cannot take build=half";
  }
  return {};
}

Reason blamed_on(const Variant& variant, std::string_view objection) {
  if (objection.empty()) return std::nullopt;
  return fmt::format("variant {} {}", variant.name, objection);
}

Objection case_objection(const Variant& variant, const Case& test, const Signature& signature,
                         const DriverKeys& keys, Api api) {
  const Objection objection = key_objection(variant, test, keys, api);
  return objection.empty() && variant.objection ? variant.objection(test, signature) : objection;
}

// Gives the job's tensors the variant's padding, and asks whether it can live with their placements.
Reason lay_out(const Variant& variant, const Operands& operands, Job& job) {
  int tensor = 0;
  const auto claim = [&](std::vector<TensorSpec>& specs, const std::vector<Operand>& given,
                         const std::vector<std::string>& names) -> Reason {
    for (std::size_t i = 0; i < specs.size(); ++i) {
      const Border wanted = variant.padding(job.test, specs[i].info, tensor++);
      if (claim_padding(specs[i], i < given.size() ? given[i] : Operand{}, wanted)) continue;
      return fmt::format("insufficient padding: variant {} needs {} around '{}', which has {}", variant.name,
                         to_string(wanted), names[i], to_string(specs[i].placement.padding));
    }
    return std::nullopt;
  };
  if (variant.padding) {
    if (Reason reason = claim(job.inputs, operands.inputs, job.test.contract().inputs)) return reason;
    if (Reason reason = claim(job.outputs, operands.outputs, job.test.contract().outputs)) return reason;
  }
  return variant.placement_objection ? blamed_on(variant, variant.placement_objection(job)) : std::nullopt;
}

// A valid region can be slow to derive, and no objection depends on one.
std::vector<TensorSpec> placed(const std::vector<TensorInfo>& infos, const std::vector<Operand>& given) {
  std::vector<TensorSpec> specs;
  specs.reserve(infos.size());
  for (std::size_t i = 0; i < infos.size(); ++i) {
    const std::optional<Placement> fixed = i < given.size() ? given[i].placement : std::nullopt;
    specs.push_back(
        {infos[i], fixed ? *fixed : Placement::padded(infos[i].shape), Box::whole(infos[i].shape)});
  }
  return specs;
}

bool is_candidate(const Variant& variant, const std::string& wanted, const Target& target) {
  if (!serves(variant, target.api)) return false;
  if (wanted != "auto") return variant.name == wanted;
  return variant.capability.empty() || target.has(variant.capability);
}

std::string no_candidate(const Case& test, Api api) {
  std::vector<std::string> names;
  for (const Variant* variant : variants_of(test.op())) {
    if (serves(*variant, api)) names.push_back(variant->name);
  }
  if (names.empty()) return fmt::format("{} has no kernel for {}", test.op(), to_string(api));
  return fmt::format("unknown variant '{}': on {}, {} has {}", test.word("variant"), to_string(api),
                     test.op(), join(names, ", "));
}

void require_capability(const Target& target, std::string_view capability, std::string_view what_needs_it) {
  if (capability.empty() || target.has(capability)) return;
  throw Unsupported(fmt::format("the device lacks {}, which {} needs", capability, what_needs_it));
}

// Turns `job` into the chosen variant's.
const Variant& choose(Job& job, const Signature& signature, const Operands& operands) {
  const std::string wanted = job.test.word("variant");
  const Variant* best = nullptr;
  int best_preference = -1;
  Reason first_reason;
  const Job open = job;
  for (const Variant* variant : variants_of(open.test.op())) {
    if (!is_candidate(*variant, wanted, *open.target)) continue;
    Reason reason =
        blamed_on(*variant, case_objection(*variant, open.test, signature, open.keys, open.target->api));
    if (!reason) {
      Job laid_out = open;
      reason = lay_out(*variant, operands, laid_out);
      const int preference =
          !reason && wanted == "auto" && variant->preference ? variant->preference(laid_out) : 0;
      if (!reason && preference > best_preference) {
        best = variant;
        best_preference = preference;
        job = std::move(laid_out);
      }
    }
    if (!first_reason) first_reason = std::move(reason);
  }
  if (best == nullptr)
    throw Refusal(first_reason ? *first_reason : no_candidate(open.test, open.target->api));
  return *best;
}

}  // namespace

bool serves(const Variant& variant, Api api) {
  return variant.serves != (api == Api::opencl ? Serves::gles : Serves::opencl);
}

const Target& any_target(Api api) {
  static const Target opencl{.api = Api::opencl, .is_gpu = true, .capabilities = {"fp16", "int64"}};
  static const Target gles{.api = Api::gles, .is_gpu = true};
  return api == Api::opencl ? opencl : gles;
}

Reason objection_to(const Case& test, const Signature& signature, const Operands& operands, Api api) {
  const DriverKeys keys = DriverKeys::from(test);
  const std::string& wanted = test.word("variant");
  Reason first_reason;
  for (const Variant* variant : variants_of(test.op())) {
    if (!is_candidate(*variant, wanted, any_target(api))) continue;
    Reason reason = blamed_on(*variant, case_objection(*variant, test, signature, keys, api));
    if (!reason && (variant->padding || variant->placement_objection)) {
      Job job{test, &any_target(api), keys, placed(signature.inputs, operands.inputs),
              placed(signature.outputs, operands.outputs)};
      reason = lay_out(*variant, operands, job);
    }
    if (!reason) return std::nullopt;
    if (!first_reason) first_reason = std::move(reason);
  }
  return first_reason ? first_reason : no_candidate(test, api);
}

Plan::Plan(const Case& test, const Operands& operands, const Target& target)
    : job_{test, &target, DriverKeys::from(test)} {
  const Signature signature = test.signature();
  TensorSpecs specs = resolve(test, signature, operands);
  job_.inputs = std::move(specs.inputs);
  job_.outputs = std::move(specs.outputs);
  variant_ = &choose(job_, signature, operands);
  require_capability(target, variant_->capability, "variant " + variant_->name);
  if (job_.keys.build == Build::half) require_capability(target, "fp16", "build=half");
  if (variant_->scratch) job_.scratches = placed(variant_->scratch(job_), {});
  if (variant_->tables) job_.tables = variant_->tables(job_);
  if (job_.needs_wide_indices()) require_capability(target, "int64", "a tensor of this size");

  Window window = Window::over(signature.window());
  if (variant_->window_step) window.step = variant_->window_step(job_);
  Accuracy accuracy = job_.keys.build == Build::half ? target.half_accuracy : target.accuracy;
  if (variant_->accuracy) accuracy = variant_->accuracy(job_, accuracy);
  configuration_ = {variant_->name, job_.inputs, job_.outputs, job_.scratches, window, accuracy};
}

Launches Plan::launches(const Box& part) const {
  configuration_.window.require_part(part);
  Launches all;
  if (part.empty()) return all;
  for (Launch& launch : variant_->launches(job_, part)) {
    if (launch.is_portable()) {
      std::ranges::move(spread(launch, job_), std::back_inserter(all));
    } else if (std::ranges::min(launch.groups) > 0) {
      all.push_back(std::move(launch));
    }
  }
  return all;
}

}  // namespace opcts::gpu
