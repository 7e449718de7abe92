#include "opcts/runner/reports/markup.hpp"

#include "opcts/runner/reports/report.hpp"

namespace opcts::runner {

Element Element::add(const char* tag, const Attributes& attributes) const {
  pugi::xml_node child = pugi::xml_node(node_).append_child(tag);
  for (const auto& [name, value] : attributes) child.append_attribute(name) = printable(value).c_str();
  return Element(child);
}

Element Element::text(std::string_view content) const {
  pugi::xml_node(node_).append_child(pugi::node_pcdata).set_value(printable(content).c_str());
  return *this;
}

}  // namespace opcts::runner
