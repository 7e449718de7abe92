#include "opcts/core/case.hpp"

#include <algorithm>

namespace opcts {
namespace {

// The keys that every canonical name spells out: shape, dtype and layout.
constexpr int always_named_keys = 3;

}  // namespace

NameFields NameFields::parse(std::string_view name) {
  if (name.size() > max_name_length) {
    refuse("a name of {} bytes is past the limit of {}", name.size(), max_name_length);
  }
  const std::string lowered = lower_case(name);
  const std::vector<std::string_view> parts = split(lowered, ':');
  NameFields fields{std::string(trim(parts[0])), {}};
  fields.values.reserve(parts.size() - 1);
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos)
      refuse("expected key=value after ':', not '{}'", part.substr(0, 80));
    const std::string_view key = trim(part.substr(0, equals));
    if (std::ranges::any_of(fields.values, [&](const auto& field) { return field.first == key; })) {
      refuse("the key '{}' is given twice", key);
    }
    fields.values.emplace_back(key, trim(part.substr(equals + 1)));
  }
  return fields;
}

Case Case::parse(std::string_view name) {
  const NameFields fields = NameFields::parse(name);
  Case parsed(contracts().at(fields.op));
  for (const auto& [key, text] : fields.values) parsed.set_text(key, text);
  return parsed;
}

std::string Case::name() const { return name_up_to(KeyRole::driver); }

std::string Case::problem_name() const { return name_up_to(KeyRole::problem); }

std::string Case::name_up_to(KeyRole last_role) const {
  std::string result = op();
  for (int index = 0; index < std::ssize(values_); ++index) {
    const Key& key = contract_->keys[index];
    const std::optional<Value>& current = values_[index] ? values_[index] : key.fallback;
    if (!current || key.role > last_role || (index >= always_named_keys && is_default(index))) continue;
    result.append(":").append(key.name).append("=").append(key.format(*current));
  }
  return result;
}

Case& Case::set(std::string_view key, Value value) {
  const int index = contract_->key_index(key);
  values_[index] = contract_->keys[index].normalized(std::move(value));
  return *this;
}

Case& Case::set(std::string_view key, const Dims& value) {
  return value.rank() == 0 ? set_text(key, "scalar") : set(key, Integers(value.begin(), value.end()));
}

Case& Case::set_text(std::string_view key, std::string_view text) {
  const int index = contract_->key_index(key);
  values_[index] = contract_->keys[index].parse(text);
  return *this;
}

const Value& Case::value(std::string_view key) const {
  const int index = contract_->key_index(key);
  const Key& spec = contract_->keys[index];
  if (values_[index]) return *values_[index];
  if (!spec.fallback) refuse("{} needs the key '{}' ({})", op(), key, spec.help);
  return *spec.fallback;
}

std::string Case::text(std::string_view key) const {
  return contract_->keys[contract_->key_index(key)].format(value(key));
}

Size2 Case::size2(std::string_view key) const {
  const Integers& pair = integers(key);
  return {pair[0], pair[1]};
}

Border Case::border(std::string_view key) const {
  const Integers& sides = integers(key);
  return {sides[0], sides[1], sides[2], sides[3]};
}

Dims Case::shape() const {
  const auto* extents = std::get_if<Integers>(&value("shape"));
  return extents != nullptr ? Dims(*extents) : Dims();
}

Quantization Case::quantization(std::string_view scale_key, std::string_view zero_key) const {
  if (is_quantized(dtype())) return {reals(scale_key), static_cast<std::int32_t>(integer(zero_key))};
  for (const std::string_view key : {scale_key, zero_key}) {
    const int index = contract_->find_key(key);
    if (index >= 0 && !is_default(index))
      refuse("{} applies only to quantized dtypes, not {}", key, word("dtype"));
  }
  return {};
}

TensorInfo Case::input() const {
  require_dtype(dtype(), contract_->dtypes);
  TensorInfo info{shape(), dtype(), layout(), quantization("scale", "zero")};
  info.validate();
  return info;
}

Signature Case::signature() const {
  Signature tensors = contract_->signature(*this);
  if (const std::string& fill = word("fill");
      !is_float(dtype()) && (fill == "nan" || fill == "nonfinite" || fill == "subnormal")) {
    refuse("fill={} needs a float dtype, not {}", fill, word("dtype"));
  }
  for (const TensorInfo& info : tensors.inputs) info.validate();
  for (const TensorInfo& info : tensors.outputs) info.validate();
  if (tensors.operations > max_operations) {
    refuse("{:.3g} operations are past the limit of {:.3g} for one case", tensors.operations, max_operations);
  }
  return tensors;
}

void Case::describe_inputs(std::span<const TensorInfo> inputs) {
  if (inputs.empty()) refuse("{} needs the input '{}'", op(), contract_->inputs[0]);
  const Case given = *this;
  set("shape", inputs[0].shape);
  if (!has("dtype")) set_text("dtype", to_string(inputs[0].dtype));
  if (contract_->describe_inputs) contract_->describe_inputs(*this, inputs);
  for (const Key& key : contract_->keys) {
    if (given.has(key.name) && given.value(key.name) != value(key.name)) {
      refuse("{0}={1} was given, but the tensors have {0}={2}", key.name, given.text(key.name),
             text(key.name));
    }
  }
  const std::vector<TensorInfo> wanted = signature().inputs;
  if (inputs.size() < wanted.size())
    refuse("{} needs the input '{}'", op(), contract_->inputs[inputs.size()]);
  if (inputs.size() > wanted.size()) refuse("{} takes {} inputs, not {}", op(), wanted.size(), inputs.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (inputs[i].shape != wanted[i].shape ||
        storage_type(inputs[i].dtype) != storage_type(wanted[i].dtype)) {
      refuse("'{}' must be {}, not {}", contract_->inputs[i], to_string(wanted[i]), to_string(inputs[i]));
    }
  }
}

}  // namespace opcts
