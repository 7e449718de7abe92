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

bool Selection::wants(const std::string& op) const {
  return std::ranges::any_of(filters_, [&](const Filter& filter) { return filter.matches_operator(op); });
}

bool Selection::filters_admit(const std::string& name) const try {
  const Case test = Case::parse(name);
  return std::ranges::any_of(filters_, [&](const Filter& filter) { return filter.matches(test); });
} catch (const Refusal&) {
  const std::string op = NameFields::parse(name).op;
  return std::ranges::any_of(
      filters_, [&](const Filter& filter) { return glob_matches(NameFields::parse(filter.text()).op, op); });
}

void Selection::require_names_runnable(const Catalog& catalog) const {
  for (const std::string& name : names_) require_runnable(catalog, Case::parse(name));
}

std::vector<std::string> Selection::parts(const Catalog& catalog) const {
  if (!layers_.empty()) return {""};
  // For an operator that a plug-in lacks, every row of every table would be tried in vain.
  std::vector<std::string> operators = plugin::operators_of(catalog).value_or(contracts().names());
  std::erase_if(operators, [&](const std::string& op) { return !wants(op); });
  return operators;
}

void Selection::list_part(const std::string& part, const Catalog& catalog, Matched& matched,
                          const Visit& visit) const {
  bool has_case = false;
  const auto offer = [&](const Case& test) {
    has_case = true;
    bool wanted = false;
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      if ((!wanted || !matched[i]) && filters_[i].matches(test)) wanted = matched[i] = true;
    }
    if (wanted && (names_.empty() || !std::ranges::binary_search(names_, test.name()))) visit(test);
  };
  if (layers_.empty()) {
    datasets::for_each_case(part, level_, catalog, offer);
    if (!has_case && plugin::operators_of(catalog))
      fmt::print(stderr, "Left out {}: the plug-in covers none of its cases at this level\n", part);
  }
  for (const Case& layer : layers_) {
    if (!wants(layer.op())) continue;
    const Signature signature = layer.signature();
    if (const auto objection = catalog.objection(layer, signature, operands_of(layer, signature))) {
      fmt::print(stderr, "Left out {}: {}\n", layer.name(), *objection);
    } else {
      offer(layer);
    }
  }
}

void Selection::require_all_matched(const Matched& matched, const Catalog& catalog) const {
  const auto unmatched = std::find(matched.begin(), matched.end(), false);
  if (unmatched == matched.end()) return;
  const std::optional<std::vector<std::string>> ported = plugin::operators_of(catalog);
  refuse("'{}' matches no case of the {}{}", filters_[unmatched - matched.begin()].text(),
         layers_.empty() ? fmt::format("{} level", level_name(level_)) : "model",
         ported ? " that the plug-in covers; it has kernels for " + join(*ported, ", ") : "");
}

void Selection::for_each(const Catalog& catalog, const std::function<void(const Case&)>& visit) const {
  require_names_runnable(catalog);
  for (const std::string& name : names_) visit(Case::parse(name));
  Matched matched(filters_.size());
  for (const std::string& part : parts(catalog)) list_part(part, catalog, matched, visit);
  require_all_matched(matched, catalog);
}

void Selection::for_each_name(const Catalog& catalog, int threads,
                              const std::function<void(const std::string&)>& visit) const {
  struct Listing {
    Matched matched;
    std::vector<std::string> names;
  };
  require_names_runnable(catalog);
  for (const std::string& name : names_) visit(name);
  Matched matched(filters_.size());
  OrderedTasks<Listing> tasks(threads, [&](const Listing& listing) {
    for (std::size_t i = 0; i < matched.size(); ++i) matched[i] = matched[i] || listing.matched[i];
    for (const std::string& name : listing.names) visit(name);
  });
  for (const std::string& part : parts(catalog)) {
    tasks.add([&, part] {
      Listing listing{Matched(filters_.size())};
      list_part(part, catalog, listing.matched,
                [&](const Case& test) { listing.names.push_back(test.name()); });
      return listing;
    });
  }
  tasks.finish();
  require_all_matched(matched, catalog);
}

}  // namespace opcts::runner
