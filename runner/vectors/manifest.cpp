#include "opcts/runner/vectors/manifest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "opcts/fixtures/host_memory.hpp"
#include "opcts/runner/npy/writer.hpp"
#include "opcts/runner/vectors/accuracy_words.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view manifest_name = "manifest.json";
constexpr std::string_view unfinished_name = "manifest.json.partial";

Json parameters_of(const Case& test) {
  Json parameters = Json::object();
  for (const Key& key : test.contract().keys) {
    if (key.role != KeyRole::problem) continue;
    Json value = std::visit([](const auto& held) { return Json(held); }, test.value(key.name));
    parameters[key.name] = value.is_array() && key.length == 1 ? value[0] : value;
  }
  return parameters;
}

Json describe_tensor(const std::string& name, const TensorInfo& info, const std::string& folder) {
  Json tensor{{"name", name},
              {"file", fmt::format("{}/{}.npy", folder, name)},
              {"dtype", to_string(info.dtype)},
              {"shape", Integers(info.shape.begin(), info.shape.end())}};
  if (is_quantized(info.dtype)) {
    tensor["scales"] = info.quantization.scales;
    tensor["zero"] = info.quantization.zero;
  }
  return tensor;
}

Json write_output(const fs::path& root, const std::string& folder, const std::string& name,
                  const Expected& expected, const validation::Tolerance& tolerance) {
  Json output = describe_tensor(name, expected.value.info(), folder);
  const auto file = [&](const std::string& role) {
    const std::string relative = fmt::format("{}/{}.{}.npy", folder, name, role);
    output[role] = relative;
    return root / relative;
  };
  npy::write(file("expected"), expected.value);
  if (!tolerance.bounds.empty()) {
    npy::write(file("exact"), expected.value.shape(), expected.exact);
    npy::write(file("bounds"), expected.value.shape(), tolerance.bounds);
  }
  if (!expected.alternatives.empty()) output["has_alternatives"] = true;
  return output;
}

Json write_vector(const fs::path& root, const std::string& folder, const Contract& contract,
                  const fixtures::Vectors& data) {
  fs::create_directories(root / folder);
  Json vector{{"folder", folder}, {"digest", input_digest(data.inputs)}};
  for (std::size_t i = 0; i < data.inputs.size(); ++i) {
    const Json input = describe_tensor(contract.inputs[i], data.inputs[i].info(), folder);
    npy::write(root / input.at("file").get<std::string>(), data.inputs[i]);
    vector["inputs"].push_back(input);
  }
  for (std::size_t i = 0; i < data.expected.size(); ++i)
    vector["outputs"].push_back(
        write_output(root, folder, contract.outputs[i], data.expected[i], data.tolerances[i]));
  return vector;
}

Manifest::Entry entry_of(const Json& json) {
  Manifest::Entry entry{json.at("case")};
  for (const Json& vector : json.at("vectors"))
    entry.vectors.push_back(
        {vector.at("folder"), vector.at("digest"), {vector.at("fill"), vector.at("run")}});
  return entry;
}

}  // namespace

std::string input_digest(std::span<const Tensor> inputs) {
  XXH64_hash_t hash = 0;
  for (const Tensor& input : inputs) hash = XXH64(input.bytes().data(), input.bytes().size(), hash);
  return fmt::format("{:016x}", hash);
}

VectorWriter::VectorWriter(fs::path folder, std::uint64_t seed, const std::vector<std::string>& accuracy)
    : folder_(std::move(folder)),
      seed_(seed),
      accuracy_(parse_accuracy(accuracy)),
      manifest_(folder_ / unfinished_name) {
  manifest_ << fmt::format(R"({{"format_version":{},"suite_version":"{}","seed":{},"accuracy":{},"cases":[)",
                           format_version, suite_version(), seed, Json(accuracy).dump());
}

void VectorWriter::add(const Case& test) {
  fixtures::require_host_memory(fixtures::host_bytes_for(test.signature()));
  Json entry{{"case", test.name()}, {"op", test.op()}, {"parameters", parameters_of(test)}};
  for (const datasets::Round& round : datasets::rounds_of(test)) {
    const std::string folder = fmt::format("{}/{:06}-{}", test.op(), ++vectors_, round.fill);
    Json vector =
        write_vector(folder_, folder, test.contract(), fixtures::make_vectors(test, round, seed_, accuracy_));
    vector["fill"] = round.fill;
    vector["run"] = round.run;
    entry["vectors"].push_back(std::move(vector));
  }
  manifest_ << (cases_++ == 0 ? "\n" : ",\n") << entry.dump();
}

void VectorWriter::finish() {
  manifest_ << "\n]}\n";
  manifest_.close();
  if (!manifest_) refuse("cannot write {}: {}", (folder_ / manifest_name).string(), std::strerror(errno));
  fs::rename(folder_ / unfinished_name, folder_ / manifest_name);
}

Manifest read_manifest(const fs::path& folder) {
  const fs::path path = folder / manifest_name;
  std::ifstream file(path, std::ios::binary);
  if (!file)
    refuse("cannot read {}: {}; check takes a folder that export wrote", path.string(), std::strerror(errno));
  Manifest manifest;
  // The cases are taken one by one, because a full level's would fill gigabytes as one JSON value.
  const auto take = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth != 2 || event != Json::parse_event_t::object_end) return true;
    manifest.entries.push_back(entry_of(value));
    return false;
  };
  try {
    const Json rest = Json::parse(file, take);
    if (const int version = rest.at("format_version"); version != format_version)
      refuse("{} has format version {}, and this program reads {}", path.string(), version, format_version);
    rest.at("seed").get_to(manifest.seed);
    rest.at("accuracy").get_to(manifest.accuracy);
    rest.at("suite_version").get_to(manifest.suite_version);
  } catch (const Json::exception& error) {
    refuse("{} is not a manifest of test vectors: {}", path.string(), error.what());
  }
  if (manifest.entries.empty()) refuse("{} lists no case", path.string());
  return manifest;
}

}  // namespace opcts::runner
