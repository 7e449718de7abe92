#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "opcts/core/errors.hpp"

/// Each target defines this. A refusal is the right answer to bad input; any other exception is a finding.
void fuzz(std::string_view input);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const opcts::Refusal&) {
  }
  return 0;
}

/// The path of a file in memory that holds `contents` until the next call.
inline std::string file_holding(std::string_view contents) {
  static const int file = memfd_create("fuzz", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, contents.data(), contents.size(), 0) != std::ssize(contents))
    std::abort();
  return "/proc/self/fd/" + std::to_string(file);
}
