#pragma once

#include <nlohmann/json.hpp>

#include "opcts/runner/results/result.hpp"

// The JSON forms that result files and the workers' messages share. Slow to compile: include it sparingly.
namespace opcts::runner {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD. Ends with a newline.
std::string json_text(const Json& value, int indent = -1);

/// Calls `read` with the parsed text, and turns bad syntax, a missing key or a wrong type into a refusal.
template <class Read>
auto read_json(std::string_view text, Read read) {
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    refuse("{}", clipped(error.what(), 300));
  }
}

Json json_of(const Result& result);
Result result_from(const Json& value);

Json json_of(const DeviceInfo& device);
DeviceInfo device_from(const Json& value);

}  // namespace opcts::runner
