#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/selection.hpp"
#include "opcts/runner/shard.hpp"

namespace opcts::runner {
namespace {

class List : public Command {
 public:
  std::string summary() const override { return "Prints the names that run would record, one a line"; }

  void declare(Arguments& arguments) override {
    selection_.declare(arguments);
    device_.declare(arguments);
    shard_.declare(arguments);
  }

  ExitCode run() override {
    Index ordinal = 0;
    Selection(selection_)
        .for_each_name(device_.catalog(), device_.listing_threads(), [&](const std::string& name) {
          if (shard_.holds(ordinal++)) fmt::print("{}\n", name);
        });
    return ExitCode::as_expected;
  }

 private:
  SelectionOptions selection_;
  DeviceOptions device_;
  Shard shard_;
};

}  // namespace

void add_list(Registry<CommandPointer>& registry) { registry.add("list", std::make_unique<List>()); }

}  // namespace opcts::runner
