#pragma once

#include <algorithm>
#include <cstddef>

#include "opcts/core/errors.hpp"

// The API libraries are loaded at run time, not linked, so that a machine with only one of them runs opcts.
namespace opcts::gpu {

/// A string literal as a template argument.
template <std::size_t size>
struct SymbolName {
  constexpr SymbolName(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size]{};
};

/// `call` stands for the function that `find(name)` gives, and looks it up on first use.
template <void* (*find)(const char*), SymbolName name, class Function>
struct Imported;

template <void* (*find)(const char*), SymbolName name, class Result, class... Parameters>
struct Imported<find, name, Result(Parameters...)> {
  static Result call(Parameters... arguments) {
    static const auto function = reinterpret_cast<Result (*)(Parameters...)>(find(name.text));
    if (function == nullptr) throw DeviceError(std::string("the driver's library has no ") + name.text);
    return function(arguments...);
  }
};

}  // namespace opcts::gpu
