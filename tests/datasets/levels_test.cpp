#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "opcts/core/operands.hpp"
#include "opcts/datasets/common_axes.hpp"
#include "opcts/datasets/dataset.hpp"
#include "opcts/gpu/devices.hpp"
#include "support/operators.hpp"

namespace opcts::testing {
namespace {

using datasets::Level;

std::vector<Case> opencl_cases(const std::string& op, Level level) {
  return cases_of(op, level, gpu::catalog("opencl"));
}

bool any_case(const std::vector<Case>& cases, const std::function<bool(const Case&)>& test) {
  return std::ranges::any_of(cases, test);
}

// The values that the table of all pairs gives to keys by their own names.
std::map<std::string, std::set<std::string>> paired_keys(const std::string& op) {
  const Contract& contract = contracts().at(op);
  std::vector<datasets::Axis> axes = datasets::datasets().at(op).tables[0].axes;
  for (const datasets::Axis& axis : datasets::common_axes(contract)) axes.push_back(axis);
  std::map<std::string, std::set<std::string>> values;
  for (const datasets::Axis& axis : axes) {
    if (contract.find_key(axis.name) < 0) continue;
    for (const std::string& value : axis.values) {
      if (value.find('=') == std::string::npos)
        values[axis.name].insert(Case(contract).set_text(axis.name, value).text(axis.name));
    }
  }
  for (const DType dtype : contract.dtypes) values["dtype"].emplace(to_string(dtype));
  for (const std::string& variant : gpu::catalog("opencl").variants(op)) values["variant"].insert(variant);
  return values;
}

std::set<std::string> pairs_in(std::span<const Case> cases,
                               const std::map<std::string, std::set<std::string>>& keys) {
  std::set<std::string> pairs;
  for (const Case& test : cases) {
    std::vector<std::string> settings;
    for (const auto& [key, values] : keys) {
      if (values.contains(test.text(key))) settings.push_back(key + "=" + test.text(key));
    }
    for (std::size_t i = 0; i < settings.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) pairs.insert(settings[j] + " with " + settings[i]);
    }
  }
  return pairs;
}

TEST_CASE("quick has 1,000 distinct legal cases for each operator, whose names parse back") {
  for_each_operator([](const std::string& op) {
    std::set<std::string> names;
    const std::vector<Case> cases = opencl_cases(op, Level::quick);
    for (const Case& test : cases) {
      const std::string name = test.name();
      validate(test);
      if (Case::parse(name).name() == name &&
          name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:=.-+") == std::string::npos) {
        names.insert(name);
      }
    }
    CHECK(names.size() == cases.size());
    CHECK(names.size() >= 1000);
  });
}

TEST_CASE("full begins with quick, is twenty times as large, and finds no pair that quick lacks") {
  for_each_operator([](const std::string& op) {
    const std::vector<Case> quick = opencl_cases(op, Level::quick);
    const std::vector<Case> full = opencl_cases(op, Level::full);
    REQUIRE(full.size() >= 20 * quick.size());
    CHECK(std::ranges::equal(quick, std::span(full).first(quick.size())));
    const auto keys = paired_keys(op);
    const std::set<std::string> covered = pairs_in(quick, keys);
    std::string missing;
    for (const std::string& pair : pairs_in(std::span(full).subspan(quick.size(), 2000), keys)) {
      if (!covered.contains(pair)) missing += pair + "; ";
    }
    CHECK(missing == "");
  });
}

TEST_CASE("quick reaches every variant, fixture key and driver key, empty tensors and launch limits") {
  for_each_operator([](const std::string& op) {
    const std::vector<Case> cases = opencl_cases(op, Level::quick);
    for (const std::string& variant : gpu::catalog("opencl").variants(op)) {
      INFO(variant);
      CHECK(std::ranges::count(cases, variant, [](const Case& test) { return test.word("variant"); }) >= 30);
    }
    for (const char* key :
         {"padding", "view", "valid", "split", "runs", "memory", "grid", "work_offset", "local", "build"}) {
      INFO(std::string(key));
      CHECK(any_case(cases, [&](const Case& test) { return !test.is_default(key); }));
    }
    CHECK(any_case(cases, [](const Case& test) { return test.shape().product() == 0; }));
    CHECK(any_case(cases, [](const Case& test) {
      return test.shape().rank() > 0 && std::ranges::max(test.shape()) > 65535;
    }));
  });
}

TEST_CASE("full holds every network layer at its real size") {
  for (const std::string op :
       {"channel_shuffle", "depth_to_space", "im2col", "max_pool", "max_unpool", "deconv"}) {
    INFO(op);
    const auto shapes_in = [&](Level level) {
      std::set<std::string> shapes;
      for (const Case& test : opencl_cases(op, level))
        shapes.insert(to_string(to_nchw(test.shape(), test.layout())));
      return shapes;
    };
    const std::set<std::string> quick = shapes_in(Level::quick);
    const std::set<std::string> full = shapes_in(Level::full);
    const std::vector<Case> layers = datasets::network_layers(op);
    CHECK(any_case(layers, [&](const Case& layer) { return quick.contains(to_string(layer.shape())); }));
    CHECK_FALSE(
        any_case(layers, [&](const Case& layer) { return !full.contains(to_string(layer.shape())); }));
  }
}

TEST_CASE("the large level has tensors past 2^31 and past 2^32 elements") {
  for_each_operator([](const std::string& op) {
    std::set<Index> billions;
    for (const Case& test : opencl_cases(op, Level::large)) {
      const Signature signature = test.signature();
      billions.insert(std::min<Index>(
          std::max(signature.inputs[0].elements(), signature.outputs[0].elements()) >> 31, 2));
    }
    CHECK(billions == std::set<Index>{1, 2});
  });
}

}  // namespace
}  // namespace opcts::testing
