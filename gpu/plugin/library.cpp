#include "opcts/gpu/plugin/library.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <set>

#include "opcts/gpu/plugin/case_view.hpp"

namespace opcts::plugin {
namespace {

const opcts_plugin* load_table(const std::string& path) {
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) refuse("{}", dlerror());
  const auto entry = reinterpret_cast<decltype(&opcts_get_plugin)>(dlsym(library, "opcts_get_plugin"));
  if (entry == nullptr) refuse("it does not define opcts_get_plugin");
  const opcts_plugin* plugin = entry();
  if (plugin == nullptr) refuse("opcts_get_plugin returned NULL");
  if (plugin->abi_version != OPCTS_ABI_VERSION) {
    refuse("it was built for version {} of opcts/plugin.h, and this program has version {}: build it again",
           plugin->abi_version, OPCTS_ABI_VERSION);
  }
  if (plugin->name == nullptr || *plugin->name == '\0') refuse("it has no name");
  if (plugin->kernels == nullptr || plugin->kernel_count < 1) refuse("it has no kernels");
  if (plugin->operator_count < 0 || (plugin->operators == nullptr) != (plugin->operator_count == 0))
    refuse("its operators and its operator_count do not agree");
  return plugin;
}

HostPlan host_plan(const opcts_plan& plan, const HostCall& call) {
  if (plan.sums < OPCTS_SUMS_F32 || plan.sums > OPCTS_SUMS_TRANSFORMED)
    refuse("the plug-in declares the unknown accuracy class {}", plan.sums);
  HostPlan converted{.takes_strides = plan.takes_strides,
                     .runs_parts = plan.runs_parts,
                     .scratch_bytes = plan.scratch_bytes,
                     .accuracy = {static_cast<Accuracy::Sums>(plan.sums), !plan.truncates,
                                  !plan.flushes_subnormals, !plan.lacks_infinities_and_nans}};
  for (const auto borders : {std::span(plan.input_padding, call.inputs.size()),
                             std::span(plan.output_padding, call.outputs.size())}) {
    for (const opcts_border& border : borders)
      converted.padding.push_back({border.top, border.left, border.bottom, border.right});
  }
  return converted;
}

HostKernel host_kernel(const opcts_kernel& kernel) {
  const auto plan = [&kernel](const HostCall& call) -> std::variant<HostPlan, std::string> {
    if (std::max(call.inputs.size(), call.outputs.size()) > OPCTS_MAX_TENSORS)
      return "it has too many tensors";
    opcts_plan declared{};
    if (const char* reason = kernel.covers(CaseView(call).get(), &declared)) return reason;
    return host_plan(declared, call);
  };
  const auto lacks = [&kernel](const HostCall& call) -> std::optional<std::string> {
    const char* lacking = kernel.lacks != nullptr ? kernel.lacks(CaseView(call).get()) : nullptr;
    return lacking != nullptr ? std::optional<std::string>(lacking) : std::nullopt;
  };
  const auto run = [&kernel](const HostCall& call) {
    const CaseView view(call);
    if (const char* error = kernel.run(view.get())) throw DeviceError(error);
  };
  return {kernel.op, kernel.variant != nullptr ? kernel.variant : "", plan, lacks, run};
}

std::vector<HostKernel> host_kernels(const opcts_plugin& plugin) {
  std::vector<HostKernel> kernels;
  std::set<std::pair<std::string, std::string>> named;
  for (const opcts_kernel& kernel : std::span(plugin.kernels, plugin.kernel_count)) {
    if (kernel.op == nullptr || kernel.covers == nullptr || kernel.run == nullptr)
      refuse("its kernel {} lacks op, covers or run", kernels.size());
    const HostKernel& added = kernels.emplace_back(host_kernel(kernel));
    if (added.variant.empty()) continue;
    require_word("variant", added.variant);
    if (added.variant == "auto" || !named.emplace(added.op, added.variant).second)
      refuse("the variant '{}' of {} is taken", added.variant, added.op);
  }
  return kernels;
}

}  // namespace

void require_word(std::string_view what, std::string_view word) {
  if (word.empty() ||
      word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos)
    refuse("the {} '{}' must be made of a to z, digits and _", what, word);
}

Library::Library(const std::string& path) : plugin_(load_table(path)), catalog_(host_kernels(*plugin_)) {}

void Library::require_known_operators() const {
  for (const std::string& op : implemented()) contracts().at(op);
}

std::vector<std::string> Library::implemented() const {
  std::set<std::string> ops;
  for (const opcts_kernel& kernel : std::span(plugin_->kernels, plugin_->kernel_count)) ops.insert(kernel.op);
  return {ops.begin(), ops.end()};
}

std::unique_ptr<Backend> Library::open() const {
  const char* driver = nullptr;
  if (const char* error = plugin_->open != nullptr ? plugin_->open(&driver) : nullptr)
    refuse("the plug-in {} cannot start: {}", plugin_->name, error);
  const DeviceInfo device{.api = "plugin",
                          .id = "plugin",
                          .name = plugin_->name,
                          .driver = driver != nullptr ? driver : "no version given",
                          .version = fmt::format("plug-in interface {}", OPCTS_ABI_VERSION)};
  return std::make_unique<HostBackend>(device, catalog_);
}

}  // namespace opcts::plugin
