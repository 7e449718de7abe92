#pragma once

#include <exception>
#include <string>

/// For plug-ins in C++: runs `action`, and turns an exception into the message that a callback returns.
template <class Action>
const char* guarded(Action action) {
  static std::string message;
  try {
    action();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}
