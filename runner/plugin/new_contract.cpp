#include "opcts/runner/plugin/new_contract.hpp"

#include <algorithm>

#include "opcts/gpu/plugin/case_view.hpp"
#include "opcts/gpu/plugin/library.hpp"

namespace opcts::plugin {
namespace {

std::string text_of(const char* optional) { return optional != nullptr ? optional : ""; }

std::vector<std::string> words_of(std::string_view what, const char* list) {
  const std::string text = text_of(list);
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) {
    require_word(what, word);
    words.emplace_back(word);
  }
  return words;
}

Key key_of(const opcts_key& key) {
  const std::string name = text_of(key.name);
  require_word("key", name);
  if (key.type == OPCTS_WORD)
    return word_key(name, words_of("value of " + name, key.values), text_of(key.help));
  if (key.length < 0 || key.length > 2 * max_rank) refuse("the key '{}' has the length {}", name, key.length);
  if (key.type == OPCTS_REALS) return real_key(name, key.length, text_of(key.values), text_of(key.help));
  if (key.type != OPCTS_INTEGERS) refuse("the key '{}' has the unknown type {}", name, key.type);
  return integer_key(name, key.length, -max_parameter, text_of(key.values), text_of(key.help));
}

std::vector<TensorInfo> infos_of(const TensorInfo& first, std::span<const opcts_shape> shapes) {
  std::vector<TensorInfo> infos;
  for (const opcts_shape& shape : shapes) {
    if (shape.rank < 0 || shape.rank > max_rank) refuse("the plug-in gave a tensor the rank {}", shape.rank);
    infos.push_back(first.with_shape(Dims(std::span(shape.extents, shape.rank))));
  }
  return infos;
}

Signature signature_of(const opcts_operator& definition, const Case& test) {
  const TensorInfo first = test.input();
  opcts_shape shape{first.shape.rank()};
  std::ranges::copy(first.shape, shape.extents);
  std::vector inputs(test.contract().inputs.size(), shape);
  std::vector outputs(test.contract().outputs.size(), shape);
  const HostCall call{test, {HostTensor::dense(first)}};
  if (const char* rule = definition.shapes(CaseView(call).get(), inputs.data(), outputs.data()))
    refuse("{}", rule);
  inputs[0] = shape;
  return {infos_of(first, inputs), infos_of(first, outputs)};
}

}  // namespace

Contract contract_of(const opcts_operator& definition) {
  Contract contract{.name = text_of(definition.name),
                    .summary = text_of(definition.summary),
                    .inputs = words_of("input", definition.inputs),
                    .outputs = words_of("output", definition.outputs),
                    .dtypes = {}};
  require_word("operator", contract.name);
  for (const std::string& dtype : words_of("dtype", definition.dtypes))
    contract.dtypes.push_back(parse_dtype(dtype));
  for (int i = 0; i < definition.key_count; ++i) contract.keys.push_back(key_of(definition.keys[i]));
  if (definition.shapes == nullptr || definition.reference == nullptr || definition.case_count < 1)
    refuse("it needs shapes, a reference and a case");
  if (definition.terms != nullptr) {
    if (contract.outputs.size() != 1 || !std::ranges::all_of(contract.dtypes, is_float))
      refuse("a sum of products has one output, and float dtypes only");
    contract.fills = {"exact", "real"};
  }
  contract.signature = [&definition](const Case& test) { return signature_of(definition, test); };
  contract.valid_region = [](const Case& test, const Signature&, const Box&) -> Box {
    refuse("{} comes from a plug-in, and has no rule for valid regions", test.op());
  };
  return contract;
}

}  // namespace opcts::plugin
