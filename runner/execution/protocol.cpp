#include "opcts/runner/execution/protocol.hpp"

#include "opcts/runner/results/json.hpp"

namespace opcts::runner::protocol {
namespace {

Reply reply_from(const Json& value) {
  Reply reply{.rest_of_batch = value.value("rest", Index{0}),
              .programs_built = value.value("programs_built", Index{0}),
              .output_bytes = value.value("output_bytes", Index{0})};
  if (value.contains("device")) {
    reply.device = device_from(value["device"]);
  } else if (value.contains("refusal")) {
    reply.refusal = value["refusal"].get<std::string>();
  } else {
    reply.attempt = {result_from(value), value.contains("fatal")};
    if (value.contains("company")) reply.attempt->company = value["company"];
  }
  return reply;
}

}  // namespace

std::string to_line(const Reply& reply) {
  Json value = reply.attempt ? json_of(reply.attempt->result) : Json::object();
  if (reply.attempt && reply.attempt->is_fatal) value["fatal"] = true;
  if (reply.attempt && !reply.attempt->company.empty()) value["company"] = reply.attempt->company;
  if (reply.rest_of_batch != 0) value["rest"] = reply.rest_of_batch;
  if (reply.device) value["device"] = json_of(*reply.device);
  if (reply.refusal) value["refusal"] = *reply.refusal;
  if (reply.programs_built != 0) value["programs_built"] = reply.programs_built;
  if (reply.output_bytes != 0) value["output_bytes"] = reply.output_bytes;
  return json_text(value);
}

Reply parse_reply(std::string_view line) {
  try {
    return read_json(line, reply_from);
  } catch (const Refusal&) {
    throw Garbled();
  }
}

}  // namespace opcts::runner::protocol
