#include "opcts/runner/results/json.hpp"

#include <cmath>

namespace opcts::runner {
namespace {

Json json_of(const Dims& dims) { return Integers(dims.begin(), dims.end()); }
Dims dims_from(const Json& value) { return Dims(value.get<Integers>()); }

Json json_of(const Box& box) { return Json::array({json_of(box.begin), json_of(box.end)}); }
Box box_from(const Json& value) { return {dims_from(value.at(0)), dims_from(value.at(1))}; }

Json json_of(const ErrorMap& map) {
  const Border& padding = map.padding;
  return {
      {"tensor", map.tensor},         {"shape", json_of(map.shape)},
      {"valid", json_of(map.valid)},  {"padding", {padding.top, padding.left, padding.bottom, padding.right}},
      {"frame", json_of(map.frame)},  {"rows", map.rows},
      {"outer_axes", map.outer_axes}, {"partial", map.is_partial}};
}

ErrorMap map_from(const Json& value) {
  const Json& padding = value.at("padding");
  ErrorMap map{.tensor = value.at("tensor"),
               .shape = dims_from(value.at("shape")),
               .valid = box_from(value.at("valid")),
               .padding = {padding.at(0), padding.at(1), padding.at(2), padding.at(3)},
               .frame = box_from(value.at("frame")),
               .rows = value.at("rows"),
               .outer_axes = value.at("outer_axes"),
               .is_partial = value.at("partial")};
  const bool is_sound = map.shape.rank() == std::ssize(map.outer_axes) + 2 && !map.rows.empty() &&
                        map.frame.contains(Box::whole(map.shape)) && !map.frame.empty();
  if (!is_sound) refuse("'where' does not fit its shape");
  return map;
}

/// The fields of a result that are text, and left out when empty.
constexpr std::array<std::pair<const char*, std::string Result::*>, 8> text_fields{{
    {"op", &Result::op},
    {"dtype", &Result::dtype},
    {"variant", &Result::variant},
    {"symptom", &Result::symptom},
    {"reason", &Result::reason},
    {"rerun", &Result::rerun},
    {"sums", &Result::sums},
    {"output", &Result::output},
}};

}  // namespace

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Result& result) {
  Json value = Json::object();
  // An ordered object copies its members each time that it grows.
  value.get_ref<Json::object_t&>().reserve(16);
  value["case"] = result.name;
  value["status"] = to_string(result.status);
  for (const auto& [key, field] : text_fields) {
    if (!(result.*field).empty()) value[key] = result.*field;
  }
  if (!result.fails_with.empty()) value["fails_with"] = result.fails_with.words();
  value["compared"] = result.compared;
  if (result.tolerance_used != 0) value["tolerance_used"] = result.tolerance_used;
  value["seconds"] = std::round(result.seconds * 1e6) / 1e6;
  if (result.attempts != 1) value["attempts"] = result.attempts;
  if (result.signal != 0) value["signal"] = result.signal;
  if (result.where) value["where"] = json_of(*result.where);
  return value;
}

Result result_from(const Json& value) {
  Result result{.name = value.at("case"),
                .status = fixtures::parse_status(value.at("status").get<std::string>()),
                .compared = value.value("compared", Index{0}),
                .tolerance_used = value.value("tolerance_used", 0.0),
                .seconds = value.value("seconds", 0.0),
                .attempts = value.value("attempts", 1),
                .signal = value.value("signal", 0)};
  for (const auto& [key, field] : text_fields) result.*field = value.value(key, "");
  if (value.contains("fails_with")) {
    result.fails_with = Symptoms::parse(join(value["fails_with"].get<std::vector<std::string>>(), " "));
  } else if (is_failure(result.status)) {
    result.fails_with = Symptoms(result.status) | Symptoms::mentioned_in(result.reason);
  }
  if (value.contains("where")) result.where = map_from(value["where"]);
  return result;
}

Json json_of(const DeviceInfo& device) {
  return {{"api", device.api},
          {"id", device.id},
          {"name", device.name},
          {"vendor", device.vendor},
          {"driver", device.driver},
          {"version", device.version},
          {"is_gpu", device.is_gpu},
          {"memory_bytes", device.memory_bytes},
          {"max_buffer_bytes", device.max_buffer_bytes},
          {"capabilities", device.capabilities}};
}

DeviceInfo device_from(const Json& value) {
  return {.api = value.at("api"),
          .id = value.at("id"),
          .name = value.at("name"),
          .vendor = value.at("vendor"),
          .driver = value.at("driver"),
          .version = value.at("version"),
          .is_gpu = value.at("is_gpu"),
          .memory_bytes = value.at("memory_bytes"),
          .max_buffer_bytes = value.at("max_buffer_bytes"),
          .capabilities = value.at("capabilities")};
}

std::string to_json_line(const Result& result) { return json_text(json_of(result)); }

Result parse_result(std::string_view line) { return read_json(line, result_from); }

}  // namespace opcts::runner
