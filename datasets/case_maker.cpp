#include "opcts/datasets/case_maker.hpp"

#include <algorithm>

#include "opcts/core/text.hpp"
#include "opcts/datasets/common_axes.hpp"

namespace opcts::datasets {
namespace {

// A case whose valid region is a smaller part of its output than this proves too little.
constexpr Index least_valid_fraction = 8;

bool within(const Work& limit, const Signature& signature, const Operands& operands) {
  double elements = 0;
  const auto add = [&](const std::vector<TensorInfo>& infos, const std::vector<Operand>& given) {
    for (std::size_t i = 0; i < infos.size(); ++i) {
      // Memory padding is only filled and compared, at a small part of an element's cost.
      elements += std::max(infos[i].elements(), given[i].placement ? given[i].placement->size / 8 : 0);
    }
  };
  add(signature.inputs, operands.inputs);
  add(signature.outputs, operands.outputs);
  return elements <= limit.elements;
}

}  // namespace

CaseMaker::CaseMaker(const std::string& op, const Table& table, const Catalog& catalog)
    : contract_(contracts().at(op)), dataset_(datasets().at(op)), catalog_(catalog) {
  const auto add_new = [&](const std::vector<Axis>& more) {
    for (const Axis& axis : more) {
      if (std::ranges::find(axes_, axis.name, &Axis::name) == axes_.end()) axes_.push_back(axis);
    }
  };
  add_new(table.axes);
  add_new(common_axes(contract_));
  axes_.emplace_back("variant",
                     table.variant.empty() ? "auto " + join(catalog.variants(op), " ") : table.variant);

  for (const Axis& axis : axes_) {
    auto& by_value = settings_.emplace_back();
    for (const std::string& value : axis.values) {
      const bool names_keys = value.find('=') != std::string::npos;
      auto& settings = by_value.emplace_back();
      for (const auto& [name, text] :
           NameFields::parse(names_keys ? ":" + value : ":" + axis.name + "=" + value).values) {
        const int key = contract_.find_key(name);
        settings.push_back(
            {name, text, key < 0 ? std::nullopt : std::optional(contract_.keys[key].parse(text))});
      }
    }
  }
}

std::optional<Case> CaseMaker::make(Choice& choice, const Work& limit, bool any_variant) const {
  try {
    return make_legal(choice, limit, any_variant);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

std::optional<Case> CaseMaker::make_legal(Choice& choice, const Work& limit, bool any_variant) const {
  Case test(contract_);
  Row row;
  for (int axis = variant_axis() - 1; axis >= 0; --axis) {
    for (const Setting& setting : settings_[axis][choice[axis]]) {
      if (setting.value) {
        test.set(setting.name, *setting.value);
      } else {
        row.set(setting.name, setting.text);
      }
    }
  }
  dataset_.finish(test, row);
  const Signature signature = test.signature();
  if (signature.operations > limit.operations || !finish_common_keys(test, row, signature))
    return std::nullopt;
  const Operands operands = operands_of(test, signature);
  if (!within(limit, signature, operands)) return std::nullopt;

  const std::vector<std::string>& variants = axes_.back().values;
  for (std::size_t tries = any_variant ? variants.size() : 1;;
       choice.back() = (choice.back() + 1) % std::ssize(variants)) {
    if (!catalog_.objection(test.set_text("variant", variants[choice.back()]), signature, operands)) break;
    if (--tries == 0) return std::nullopt;
  }
  const Box valid = valid_output_of(test, signature, *operands.inputs[0].valid);
  for (std::size_t i = 0; i < signature.outputs.size(); ++i) {
    if (signature.output_part(i, valid).volume() * least_valid_fraction < signature.outputs[i].elements())
      return std::nullopt;
  }
  return test;
}

}  // namespace opcts::datasets
