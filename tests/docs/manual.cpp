#include "docs/manual.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>

#include "support/checks.hpp"

namespace opcts::testing {

namespace fs = std::filesystem;

Page::Page(std::string name) : path(std::move(name)) {
  std::ifstream file(fs::path(SOURCE_DIR) / path);
  REQUIRE_MESSAGE(file.is_open(), path);
  constexpr std::string_view indent = "    ";
  enum class Place : std::uint8_t { paragraph, gap, fenced, indented } place = Place::gap;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      place = place == Place::fenced ? Place::gap : Place::fenced;
      if (place == Place::fenced) blocks.push_back({line.substr(3), ""});
    } else if (place == Place::fenced) {
      blocks.back().text += line + "\n";
    } else if (line.starts_with(indent) && place != Place::paragraph) {
      if (place == Place::gap) blocks.push_back({"sh", ""});
      place = Place::indented;
      blocks.back().text += line.substr(indent.size()) + "\n";
    } else {
      place = line.empty() ? Place::gap : Place::paragraph;
      prose += line + "\n";
    }
  }
}

std::vector<std::string> Page::blocks_in(const std::string& language) const {
  std::vector<std::string> texts;
  for (const Block& block : blocks) {
    if (block.language == language) texts.push_back(block.text);
  }
  return texts;
}

std::vector<Page> manual() {
  std::vector<Page> pages{Page("README.md")};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") pages.emplace_back(entry.path().lexically_relative(SOURCE_DIR));
  }
  std::ranges::sort(pages, {}, &Page::path);
  return pages;
}

std::vector<std::string> find_all(const std::string& pattern, const std::string& text) {
  const std::regex expression(pattern, std::regex::ECMAScript | std::regex::multiline);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

}  // namespace opcts::testing
