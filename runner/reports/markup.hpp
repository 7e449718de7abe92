#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace opcts::runner {

/// An element of an XML or HTML document. Whatever it is given stays text.
class Element {
 public:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  explicit Element(pugi::xml_node node) : node_(node) {}

  /// Returns the new child.
  Element add(const char* tag, const Attributes& attributes = {}) const;
  /// Appends text, and returns this element.
  Element text(std::string_view content) const;

 private:
  pugi::xml_node node_;
};

}  // namespace opcts::runner
