#include "opcts/runner/reports/html.hpp"

#include <algorithm>
#include <set>

#include "opcts/runner/files.hpp"
#include "opcts/runner/reports/picture.hpp"

namespace opcts::runner {
namespace {

// With these limits, and pictures of at most 20 kB, the page stays under 5 MB.
constexpr std::size_t max_findings_in_full = 80;
constexpr std::size_t max_findings = 400;
constexpr std::size_t max_details_bytes = 4000;
constexpr std::size_t max_name_bytes = 400;

// It is written out as text, so it holds none of the characters that would be escaped.
constexpr const char* style_sheet = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2127; max-width: 1180px; margin: 24px auto; padding: 0 20px }
h1 { font-size: 20px; padding: 12px 16px; border-radius: 6px; color: #fff; background: #8a5a00 }
h1.pass { background: #1b7a3d } h1.fail { background: #b3261e }
h2 { font-size: 18px; margin: 26px 0 8px } h3 { font-size: 15px; margin: 0 0 4px } p { margin: 4px 0 }
table { border-collapse: collapse } th { white-space: nowrap } th, td { padding: 2px 10px; text-align: left; vertical-align: top }
code, pre { font: 12.5px/1.4 ui-monospace, monospace; overflow-wrap: anywhere }
pre { white-space: pre-wrap; background: #f4f5f7; padding: 8px 10px; margin: 8px 0 0; border-radius: 4px }
.matrix td, .matrix th { border: 2px solid #fff; font-size: 13.5px; white-space: nowrap }
.matrix td, .matrix thead th { text-align: right }
.passed { background: #dcf2e2 } .skipped { background: #e8eaed } .known { background: #fdf0c8 }
.unexpected { background: #f9d3d0; font-weight: 600 }
article { display: flex; flex-wrap: wrap; gap: 8px 20px; border: 1px solid #d5d9de; border-radius: 6px; padding: 12px 14px; margin: 10px 0 }
article section { flex: 1 1 500px; min-width: 0 }
figure { margin: 0; width: 390px } figure div { margin-bottom: 4px } figcaption, small { font-size: 12.5px; color: #555d66 }
svg { vertical-align: middle; overflow: visible } svg path { vector-effect: non-scaling-stroke }
.outside { background: #8d949c } .padding { fill: #bcd6f5; background: #bcd6f5 } .invalid { fill: #e2dccb; background: #e2dccb }
.valid { fill: #fff; background: #fff } .wrong { fill: #d92d20; background: #d92d20 }
.grid { stroke: #0002; fill: none } .outline { stroke: #1b7a3d; stroke-width: 2; fill: none }
.key { display: inline-block; width: 11px; height: 11px; margin: 0 4px 0 12px; border: 1px solid #777 }
.key.valid { border: 2px solid #1b7a3d } meter { width: 140px }
)";

std::string name_text(std::string_view name) { return clipped(name, max_name_bytes); }

Element add_table(const Element& body, const char* title, const std::vector<std::string>& headings,
                  const char* style = "") {
  body.add("h2").text(title);
  const Element table = body.add("table", {{"class", style}});
  const Element row = table.add("thead").add("tr");
  for (const std::string& heading : headings) row.add("th").text(heading);
  return table.add("tbody");
}

void add_key(const Element& parent, const std::vector<std::pair<const char*, const char*>>& entries) {
  const Element line = parent.add("p").add("small");
  for (const auto& [style, meaning] : entries) {
    line.add("span", {{"class", std::string("key ") + style}});
    line.text(meaning);
  }
}

void add_facts(const Element& body, const Report& report) {
  const RunInfo& info = report.info;
  const Element table = body.add("table");
  const auto add = [&](const char* label, const std::string& value) {
    if (value.empty()) return;
    const Element row = table.add("tr");
    row.add("th").text(label);
    row.add("td").text(clipped(value, max_details_bytes));
  };
  add("Device", fmt::format("{} ({})", info.device.name, info.device.id));
  add("Driver", info.device.driver + (info.device.version.empty() ? "" : "; " + info.device.version));
  add("Run", fmt::format("opcts {} {} {}; seed {}", info.suite, info.command, info.selection, info.seed));
  add("Shard", info.shard.count > 1 ? to_string(info.shard) : "");
  add("Kernels", info.kernel_dir.empty() ? "" : "replaced from " + info.kernel_dir);
  add("Baseline", report.outcome.baseline);
  add("Results", counts_text(report.outcome) + " in " + effort_text(report.outcome));
  for (const std::string& incident : report.outcome.effort.incidents) add("Warning", incident);
  for (const RunFailure& failure : report.run_failures) {
    for (const std::string& detail : failure.details) add("Failure", detail);
  }
}

void add_matrix_cell(const Element& row, const Counts& counts) {
  const char* style = counts.unexpected > 0 ? "unexpected"
                      : counts.known > 0    ? "known"
                      : counts.passed > 0   ? "passed"
                                            : "skipped";
  const Index failed = counts.unexpected > 0 ? counts.unexpected : counts.known;
  const std::string title = fmt::format("{} passed, {} skipped, {} known failures, {} unexpected",
                                        counts.passed, counts.skipped, counts.known, counts.unexpected);
  row.add("td", {{"class", style}, {"title", title}})
      .text(failed > 0 ? fmt::format("{} of {}", failed, counts.total()) : std::to_string(counts.total()));
}

void add_matrix(const Element& body, const Tally& tally) {
  std::vector<std::string> columns;
  for (const DType dtype : all_dtypes()) columns.emplace_back(to_string(dtype));
  columns.emplace_back();
  std::erase_if(columns, [&](const std::string& dtype) {
    return std::ranges::none_of(tally.operators,
                                [&](auto& op) { return op.second.by_dtype.contains(dtype); });
  });
  std::vector<std::string> headings{""};
  headings.insert(headings.end(), columns.begin(), columns.end());
  const Element table = add_table(body, "Cases by operator and dtype", headings, "matrix");
  for (const auto& [name, op] : tally.operators) {
    const Element row = table.add("tr");
    row.add("th").text(name.empty() ? "other" : name);
    for (const std::string& dtype : columns) {
      if (op.by_dtype.contains(dtype)) {
        add_matrix_cell(row, op.by_dtype.at(dtype));
      } else {
        row.add("td");
      }
    }
  }
  add_key(body, {{"passed", "passed"},
                 {"unexpected", "unexpected"},
                 {"known", "failed as the baseline expects"},
                 {"skipped", "all skipped"}});
}

void add_finding(const Element& body, const Finding& finding, std::size_t number) {
  const Element article = body.add("article");
  const Element text = article.add("section");
  text.add("h3").text(fmt::format("{}. {}", number, to_string(FindingKey::of(finding.example))));
  text.add("p").text(counted(finding.count, "case") +
                     (finding.in_common.empty() ? "" : "; " + finding.in_common));
  text.add("p")
      .text(finding.shrunk_from.empty() ? "Smallest: " : "Shrunk to: ")
      .add("code")
      .text(name_text(finding.example.name));
  if (!finding.shrunk_from.empty())
    text.add("p").text("From: ").add("code").text(name_text(finding.shrunk_from));
  Result brief = finding.example;
  brief.reason = clipped(brief.reason, max_details_bytes);
  text.add("pre").text(clipped(details_of(brief), 2 * max_details_bytes));
  const std::optional<Result>& shown = finding.illustration;
  if (shown && shown->where) draw_errors(article, *shown->where, name_text(shown->name));
}

void add_findings(const Element& body, const std::vector<Finding>& findings) {
  if (findings.empty()) return;
  body.add("h2").text("Findings");
  add_key(body, {{"wrong", "wrong"},
                 {"valid", "valid region"},
                 {"invalid", "outside the valid region"},
                 {"padding", "memory padding"},
                 {"outside", "outside the tensor"}});
  for (std::size_t i = 0; i < std::min(findings.size(), max_findings); ++i) {
    const Finding& finding = findings[i];
    if (i < max_findings_in_full) {
      add_finding(body, finding, i + 1);
      continue;
    }
    body.add("p")
        .text(fmt::format("{}. {} in {}: ", i + 1, to_string(FindingKey::of(finding.example)),
                          counted(finding.count, "case")))
        .add("code")
        .text(name_text(finding.example.name));
  }
  if (findings.size() > max_findings_in_full) body.add("p").text("findings.json has them all in full.");
}

void add_changes(const Element& body, const Tally& tally) {
  if (tally.changes.empty()) return;
  const Element table =
      add_table(body, "Passes and skips that the baseline does not expect", {"Case", "Expected", "Got"});
  for (const Change& change : tally.changes) {
    const Element row = table.add("tr");
    row.add("td").add("code").text(name_text(change.name));
    row.add("td").text(to_string(change.expected));
    row.add("td").text(to_string(change.got));
  }
  const Index more = tally.change_count - std::ssize(tally.changes);
  if (more > 0) body.add("p").text(fmt::format("And {} more.", more));
}

void add_tolerances(const Element& body, const Tally& tally) {
  const Element table = add_table(body, "Tolerance used by passing cases",
                                  {"Operator", "Share of its bound", "", "Nearest case"});
  for (const auto& [name, op] : tally.operators) {
    if (std::ranges::none_of(op.by_dtype, [](const auto& entry) { return entry.second.passed > 0; }))
      continue;
    const Element row = table.add("tr");
    row.add("td").text(name);
    row.add("td").add("meter", {{"value", fmt::format("{:.4f}", op.tolerance_used)}});
    row.add("td").text(op.tolerance_used > 0 ? fmt::format("{:.3g}%", 100 * op.tolerance_used) : "exact");
    const Element note = row.add("td");
    note.add("code").text(name_text(op.nearest_case));
    for (const std::string& declaration : op.declarations)
      note.add("p").text("Wider bound for " + declaration);
  }
}

void add_skips(const Element& body, const Tally& tally) {
  if (tally.skip_reasons.empty()) return;
  const Element table = add_table(body, "Skips", {"Cases", "Reason"});
  for (const auto& [reason, count] : tally.skip_reasons) {
    const Element row = table.add("tr");
    row.add("td").text(std::to_string(count));
    row.add("td").text(name_text(reason));
  }
}

}  // namespace

void write_html_report(const std::filesystem::path& path, const Report& report) {
  const std::string verdict(report.outcome.verdict());
  pugi::xml_document document;
  const Element html = Element(document).add("html", {{"lang", "en"}});
  const Element head = html.add("head");
  head.add("meta", {{"charset", "utf-8"}});
  head.add("meta", {{"name", "viewport"}, {"content", "width=device-width"}});
  head.add("title").text(fmt::format("opcts: {} on {}", verdict, report.info.device.name));
  head.add("style").text(style_sheet);
  const Element body = html.add("body");
  body.add("h1", {{"class", verdict}}).text(fmt::format("Verdict: {}. {}", verdict, report.outcome.summary));
  add_facts(body, report);
  add_matrix(body, report.tally);
  add_findings(body, report.findings);
  add_changes(body, report.tally);
  add_tolerances(body, report.tally);
  add_skips(body, report.tally);
  write_file(path, [&](std::ostream& out) {
    out << "<!DOCTYPE html>\n";
    document.save(out, "",
                  pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
  });
}

}  // namespace opcts::runner
