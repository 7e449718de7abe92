#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

// Every function here refuses with the path and the cause.
namespace opcts::runner {

/// Refuses a folder that holds anything, so that earlier results are never overwritten.
void make_output_folder(const std::filesystem::path& folder);

/// Readers see the old contents or the new, never a part.
void write_file(const std::filesystem::path& path, std::string_view contents);
/// The same for contents that are too large to hold in memory.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Calls `visit` for one part of the file after another. All but the last are 64 KiB.
void for_each_block(const std::filesystem::path& path, const std::function<void(std::string_view)>& visit);

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = std::size_t{1} << 28);

/// The longest line of any text file.
constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// Calls `visit` for each line, less its newline. A refusal from it gets "PATH:LINE: " in front.
/// `is_ended` is false for a last line with no newline.
void for_each_line(const std::filesystem::path& path,
                   const std::function<void(std::string_view line, bool is_ended)>& visit);

/// The same for a file that people edit: `visit` gets each line that is not blank, trimmed, without a
/// byte-order mark, and with its number.
void for_each_edited_line(const std::filesystem::path& path,
                          const std::function<void(std::string_view line, std::size_t number)>& visit);

}  // namespace opcts::runner
