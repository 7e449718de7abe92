#include "opcts/runner/plugin/new_operator.hpp"

#include "opcts/datasets/sum_fills.hpp"
#include "opcts/gpu/plugin/case_view.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/sums.hpp"
#include "opcts/runner/plugin/new_contract.hpp"

namespace opcts::plugin {
namespace {

constexpr Index quick_rows = 200;
constexpr Index full_rows = 4000;

HostCall dense_call(const Case& test) {
  const Signature signature = test.signature();
  HostCall call{.test = test, .part = Box::whole(signature.outputs[0].shape)};
  for (const TensorInfo& info : signature.inputs) call.inputs.push_back(HostTensor::dense(info));
  for (const TensorInfo& info : signature.outputs) call.outputs.push_back(HostTensor::dense(info));
  return call;
}

std::byte* address_of(const void* data) { return static_cast<std::byte*>(const_cast<void*>(data)); }

void run_reference(const opcts_operator& definition, const HostCall& call, CaseView::Elements elements) {
  if (const char* cause = definition.reference(CaseView(call, elements).get())) refuse("{}", cause);
}

Index terms_of(const opcts_operator& definition, const Case& test) {
  const HostCall call = dense_call(test);
  return definition.terms(CaseView(call).get());
}

std::vector<Expected> expect_moved(const opcts_operator& definition, const Case& test,
                                   std::span<const Tensor> inputs) {
  HostCall call = dense_call(test);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    call.inputs[i].allocation = address_of(inputs[i].bytes().data());
  std::vector<Expected> expected;
  expected.reserve(call.outputs.size());
  for (HostTensor& output : call.outputs) {
    expected.push_back({reference::zeros(output.info)});
    output.allocation = expected.back().value.bytes().data();
  }
  run_reference(definition, call, CaseView::Elements::of_dtype);
  return expected;
}

std::vector<Expected> expect_sums(const opcts_operator& definition, const Case& test,
                                  std::span<const Tensor> inputs) {
  HostCall call = dense_call(test);
  const auto sum = [&](std::span<const reference::Numbers> operands) {
    for (std::size_t i = 0; i < operands.size(); ++i)
      call.inputs[i].allocation = address_of(operands[i].data());
    reference::Numbers sums(call.outputs[0].info.elements());
    call.outputs[0].allocation = address_of(sums.data());
    run_reference(definition, call, CaseView::Elements::doubles);
    return sums;
  };
  return reference::only(
      reference::expect_sums(call.outputs[0].info, inputs, sum, terms_of(definition, test), false));
}

std::vector<Tensor> sum_inputs(const opcts_operator& definition, const datasets::FillRequest& request) {
  datasets::SumFill fill(request, terms_of(definition, request.test));
  std::vector<Tensor> inputs;
  inputs.reserve(request.signature.inputs.size());
  for (const TensorInfo& info : request.signature.inputs) inputs.push_back(fill.factor(info));
  return inputs;
}

/// The sampler drops an illegal row in silence, so the author hears of one here.
void require_legal(const Contract& contract, const std::string& keys) {
  try {
    if (keys.find_first_of(" *") != std::string::npos) refuse("it must hold no space and no *");
    Case test = Case::parse(contract.name + ":" + keys);
    if (!test.has("dtype")) test.set_text("dtype", to_string(contract.dtypes[0]));
    validate(test);
  } catch (const Refusal& refusal) {
    refuse("its case '{}': {}", keys, refusal.what());
  }
}

datasets::Dataset dataset_of(const opcts_operator& definition, const Contract& contract) {
  std::vector<std::string> cases;
  for (const char* keys : std::span(definition.cases, definition.case_count))
    require_legal(contract, cases.emplace_back(keys != nullptr ? keys : ""));
  const datasets::Work any{max_elements, max_operations};
  // A shape is given in one layout's order, so the layout is the case's to set.
  const datasets::Table table{.name = "cases",
                              .axes = {{"case", join(cases, " ")},
                                       {"layout", "nchw"},
                                       {"margins", "none"},
                                       {"memory", "copied"},
                                       {"grid", "auto"}},
                              .every_pair = true,
                              .quick = {quick_rows, any},
                              .full = {full_rows, any}};
  datasets::Dataset dataset{{table}, [](Case&, const datasets::Row&) {}};
  if (definition.terms != nullptr) dataset.inputs = std::bind_front(sum_inputs, std::cref(definition));
  return dataset;
}

}  // namespace

void register_operator(const opcts_operator& definition) try {
  add_contract(contracts(), contract_of(definition));
  const Contract& contract = contracts().at(definition.name);
  for (const Key& key : contract.keys) {
    if (&contract.keys[contract.key_index(key.name)] != &key) refuse("the key '{}' is taken", key.name);
  }
  reference::references().add(
      contract.name,
      std::bind_front(definition.terms != nullptr ? expect_sums : expect_moved, std::cref(definition)));
  datasets::datasets().add(contract.name, dataset_of(definition, contract));
} catch (const Refusal& refusal) {
  refuse("its operator '{}': {}", definition.name != nullptr ? definition.name : "", refusal.what());
}

}  // namespace opcts::plugin
