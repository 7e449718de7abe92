#include "opcts/gpu/devices.hpp"
#include "opcts/gpu/plan.hpp"

namespace opcts::gpu {
namespace {

Api parse_api(std::string_view api) {
  if (api == "opencl") return Api::opencl;
  if (api == "gles") return Api::gles;
  refuse_unknown("API", api, std::vector<std::string>{"opencl", "gles"});
}

class VariantCatalog final : public Catalog {
 public:
  explicit VariantCatalog(Api api) : api_(api) {}

  std::vector<std::string> variants(const std::string& op) const override {
    std::vector<std::string> names;
    for (const Variant* variant : variants_of(op)) {
      if (serves(*variant, api_)) names.push_back(variant->name);
    }
    return names;
  }

  std::optional<std::string> objection(const Case& test, const Signature& signature,
                                       const Operands& operands) const override {
    return objection_to(test, signature, operands, api_);
  }

 private:
  Api api_;
};

}  // namespace

const Catalog& catalog(std::string_view api) {
  static const VariantCatalog opencl(Api::opencl);
  static const VariantCatalog gles(Api::gles);
  return parse_api(api) == Api::opencl ? opencl : gles;
}

std::string program_key(const Case& test, std::string_view api) {
  Target target = any_target(parse_api(api));
  if (const Variant* named = variants().find(test.op() + "/" + test.word("variant"))) {
    target.capabilities.push_back(named->capability);
  }
  std::string key;
  try {
    Operands operands = operands_of(test, test.signature());
    // No program depends on a valid region, and one can be slow to derive.
    operands.inputs[0].valid.reset();
    const Plan plan(test, operands, target);
    for (const Launch& launch : plan.launches(plan.configuration().window.whole())) {
      const std::string program = launch.program_key() + ";";
      if (!key.ends_with(program)) key += program;
    }
  } catch (const std::runtime_error&) {
    // Running the case gives the reason.
    return "";
  }
  return key;
}

}  // namespace opcts::gpu
