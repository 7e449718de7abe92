#pragma once

#include <opcts/plugin.h>

#include <deque>

#include "opcts/core/host_call.hpp"

namespace opcts::plugin {

/// A call as the C header describes it. It points into `call`, which must outlive it.
class CaseView {
 public:
  enum class Elements : std::uint8_t { of_dtype, doubles };

  explicit CaseView(const HostCall& call, Elements elements = Elements::of_dtype);
  CaseView(const CaseView&) = delete;
  CaseView& operator=(const CaseView&) = delete;

  const opcts_case* get() const { return &view_; }

 private:
  std::deque<std::string> texts_;
  std::vector<opcts_parameter> parameters_;
  std::vector<opcts_tensor> tensors_;
  opcts_case view_{};
};

}  // namespace opcts::plugin
