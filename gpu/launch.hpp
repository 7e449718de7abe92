#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opcts/gpu/job.hpp"

namespace opcts::gpu {

/// One argument of a kernel.
struct Argument {
  enum class Kind : std::uint8_t {
    buffer,
    /// An index_t: the place `value` bytes after a buffer's origin, in units of `unit` bytes.
    offset,
    /// An index_t.
    index,
    /// An int, uint or float, as its 32 bits.
    word,
    /// `value` bytes of local memory.
    local_memory,
  };

  Kind kind;
  Index value = 0;
  int buffer = 0;
  int unit = 1;

  /// What a scalar holds, given the byte at which each buffer's element 0 lies.
  Index resolved(std::span<const Index> origins) const {
    return kind == Kind::offset ? (origins[buffer] + value) / unit : value;
  }
};

/// A name that a portable kernel sees. Its declaration is generated for each API.
struct Parameter {
  enum class Kind : std::uint8_t { input, output, contended_output, index, indices, word, real };

  Kind kind;
  std::string name;
  /// A tensor's rank, or a list's length. A parameter takes one argument, or a list one for each entry.
  int count = 1;
  DType dtype = DType::u32;
  /// If not empty, the values are compiled in and the parameter takes no argument.
  std::vector<Index> constants;

  bool is_tensor() const { return kind <= Kind::contended_output; }
};

/// One launch of one kernel, on any API. Build it with the methods for plain OpenCL C, whose arguments go by
/// position and which gets `index_t` and `uindex_t` defined; build it with Portable for the portable dialect.
struct Launch {
  /// A launch that belongs to no case, with a 32-bit index_t.
  Launch(std::string file_name, std::string entry_name);
  Launch(const Job& job, std::string file_name, std::string entry_name);

  /// In the kernel library.
  std::string file;
  std::string entry;
  /// Each distinct set is a program to compile, so keep shapes out of them.
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<Argument> arguments;
  /// Empty for plain OpenCL C.
  std::vector<Parameter> parameters;
  /// A launch with no group is left out.
  Grid groups{1, 1, 1};
  Grid local{1, 1, 1};
  /// In every dimension.
  Index work_offset = 0;
  /// At most how many turns a work-item's loops take in all, where that can be many.
  Index loop_turns = 0;
  bool wide_indices = false;
  Build build = Build::normal;

  Launch& define(std::string name, std::string value);
  Launch& define(std::string name, Index value) { return define(std::move(name), std::to_string(value)); }

  /// Two arguments: the buffer, and the index_t offset of the view's first element. The offset counts
  /// elements, or units of `unit` bytes if given. A buffer's origin is aligned to 64 bytes, an input's to 16.
  Launch& tensor(const View& view, int unit = 0);
  Launch& buffer(int buffer_index);
  Launch& index(Index value);
  /// One index_t for each axis.
  Launch& indices(const Dims& values);
  /// An int or a uint.
  Launch& word(Index value);
  Launch& real(float value);
  Launch& local_memory(Index bytes);

  /// Enough groups of `group` work-items to cover `items`.
  Launch& cover(const Grid& items, const Grid& group);

  Index group_size() const { return local[0] * local[1] * local[2]; }
  Grid global() const { return {groups[0] * local[0], groups[1] * local[1], groups[2] * local[2]}; }
  bool is_portable() const { return !parameters.empty(); }
  bool is_64_bits(const Argument& scalar) const {
    return wide_indices && scalar.kind != Argument::Kind::word;
  }
  /// Whether it changes that buffer's elements by swapping the 32-bit words that hold them.
  bool swaps_words_of(int buffer_index) const;
  /// Equal for launches that share a program.
  std::string program_key() const;
};

using Launches = std::vector<Launch>;

}  // namespace opcts::gpu
