#include "opcts/runner/selection.hpp"

#include <algorithm>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/list_entry.hpp"
#include "opcts/runner/model_cases.hpp"
#include "opcts/runner/ordered_tasks.hpp"
#include "opcts/runner/plugin/load.hpp"

namespace opcts::runner {

void require_runnable(const Catalog& catalog, const Case& test) {
  const Signature signature = test.signature();
  if (const auto objection = catalog.objection(test, signature, operands_of(test, signature))) {
    refuse("{}: {}", test.name(), *objection);
  }
}

void SelectionOptions::declare(Arguments& arguments) {
  arguments.positional("CASES", "filters such as im2col:dtype=f16 or 'max_*', and case names (with shape=)",
                       words);
  arguments.option("--cases-from", "FILE", "more filters and case names, one a line", file);
  Argument& level_option = declare_level(arguments, level);
  level_option.take = [this, take = level_option.take](const std::string& text) {
    take(text);
    is_level_chosen = true;
  };
  arguments.option("--model", "FILE.onnx", "takes the cases from this model's layers instead of a level",
                   [this](const std::string& path) {
                     if (path.empty()) refuse("--model needs a file name");
                     model = path;
                   });
  arguments.option("--dim", "NAME=EXTENT", "a symbolic dimension of the model", dimensions);
}

std::string SelectionOptions::text() const {
  constexpr std::size_t max_words = 20;
  std::vector<std::string> all(words.begin(), words.begin() + std::min(words.size(), max_words));
  if (words.size() > max_words) all.emplace_back("...");
  if (!file.empty()) all.insert(all.end(), {"--cases-from", file});
  all.insert(all.end(), {model.empty() ? "--level" : "--model", model.empty() ? level_name(level) : model});
  for (const std::string& dimension : dimensions) all.insert(all.end(), {"--dim", dimension});
  return shell_line(all).substr(0, max_name_length);
}

Selection::Selection(const SelectionOptions& options) : level_(options.level) {
  for (const std::string& word : options.words) {
    try {
      add(word);
    } catch (const Refusal& refusal) {
      refuse("{}: {}", word.substr(0, 200), refusal.what());
    }
  }
  if (!options.file.empty()) {
    for_each_edited_line(options.file, [&](std::string_view line, std::size_t) {
      if (const auto entry = parse_list_entry(line.substr(0, line.find('#')))) add(entry->name);
    });
    if (names_.empty() && filters_.empty()) refuse("{} names no case", options.file);
  }
  if (options.model.empty() && !options.dimensions.empty()) refuse("--dim needs --model");
  if (!options.model.empty()) {
    if (options.is_level_chosen) refuse("--model takes the place of --level: pass only one");
    layers_ = model_cases(options.model, options.dimensions);
  }
  if (filters_.empty() && (names_.empty() || !layers_.empty())) filters_.emplace_back("*");
  std::ranges::sort(names_);
  names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
}

void Selection::add(std::string_view word) {
  if (!Filter::names_one_case(word)) {
    filters_.emplace_back(word);
    return;
  }
  const Case test = Case::parse(word);
  validate(test);
  names_.push_back(test.name());
}

void Selection::Matches::offer(const Selection& selection, const Case& test) {
  bool wanted = false;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    if ((!wanted || !filters[i]) && selection.filters_[i].matches(test)) wanted = filters[i] = true;
  }
  if (!wanted) return;
  if (std::string name = test.name(); !std::ranges::binary_search(selection.names_, name))
    names.push_back(std::move(name));
}

bool Selection::wants(const std::string& op) const {
  return std::ranges::any_of(filters_, [&](const Filter& filter) { return filter.matches_operator(op); });
}

Selection::Matches Selection::matches_in_dataset(const std::string& op, const Catalog& catalog) const {
  Matches matches{std::vector<bool>(filters_.size())};
  bool has_case = false;
  datasets::for_each_case(op, level_, catalog, [&](const Case& test) {
    has_case = true;
    matches.offer(*this, test);
  });
  if (!has_case && plugin::operators_of(catalog))
    fmt::print(stderr, "Left out {}: the plug-in covers none of its cases at this level\n", op);
  return matches;
}

Selection::Matches Selection::matches_in_model(const Catalog& catalog) const {
  Matches matches{std::vector<bool>(filters_.size())};
  for (const Case& layer : layers_) {
    if (!wants(layer.op())) continue;
    const Signature signature = layer.signature();
    if (const auto objection = catalog.objection(layer, signature, operands_of(layer, signature))) {
      fmt::print(stderr, "Left out {}: {}\n", layer.name(), *objection);
    } else {
      matches.offer(*this, layer);
    }
  }
  return matches;
}

void Selection::for_each_name(const Catalog& catalog, int threads,
                              const std::function<void(const std::string&)>& visit) const {
  for (const std::string& name : names_) require_runnable(catalog, Case::parse(name));
  for (const std::string& name : names_) visit(name);
  std::vector<bool> matched(filters_.size());
  OrderedTasks<Matches> tasks(threads, [&](const Matches& matches) {
    for (std::size_t i = 0; i < matched.size(); ++i) matched[i] = matched[i] || matches.filters[i];
    for (const std::string& name : matches.names) visit(name);
  });
  if (!layers_.empty()) tasks.add([&] { return matches_in_model(catalog); });
  // For an operator that a plug-in lacks, every row of every table would be tried in vain.
  const std::optional<std::vector<std::string>> ported = plugin::operators_of(catalog);
  for (const std::string& op : ported.value_or(contracts().names())) {
    if (layers_.empty() && wants(op)) tasks.add([&, op] { return matches_in_dataset(op, catalog); });
  }
  tasks.finish();
  for (std::size_t i = 0; i < filters_.size(); ++i) {
    if (matched[i]) continue;
    refuse("'{}' matches no case of the {}{}", filters_[i].text(),
           layers_.empty() ? fmt::format("{} level", level_name(level_)) : "model",
           ported ? " that the plug-in covers; it has kernels for " + join(*ported, ", ") : "");
  }
}

void Selection::for_each(const Catalog& catalog, const std::function<void(const Case&)>& visit) const {
  for_each_name(catalog, 1, [&](const std::string& name) { visit(Case::parse(name)); });
}

}  // namespace opcts::runner
