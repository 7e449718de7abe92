#pragma once

#include <string>
#include <vector>

namespace opcts::testing {

/// A Markdown file, taken apart.
struct Page {
  struct Block {
    /// What follows the fence; "sh" for an indented block.
    std::string language;
    std::string text;
  };

  /// `name` starts at the repository's root.
  explicit Page(std::string name);

  std::vector<std::string> blocks_in(const std::string& language) const;

  std::string path;
  std::vector<Block> blocks;
  /// The lines outside the blocks.
  std::string prose;
};

/// README.md, and every page under docs/.
std::vector<Page> manual();

/// What the pattern's first group holds in each match.
std::vector<std::string> find_all(const std::string& pattern, const std::string& text);

}  // namespace opcts::testing
