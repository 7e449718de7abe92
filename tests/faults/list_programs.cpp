// list_programs API KERNEL_DIR OUT [OPERATOR...]: for each program N that the quick level builds on the API's
// device, writes OUT/N.source and OUT/N.cases. The lines of the latter are the kernel's file, the program's
// key, the build options, and then the cases that run it. Beside each case stand its first fill as a case,
// and that one's path and cost in a simulator. ci/mutation learns from these which cases reach a line of a
// kernel.

#include <fmt/os.h>

#include <map>

#include "opcts/datasets/inputs.hpp"
#include "opcts/datasets/levels.hpp"
#include "opcts/gpu/devices.hpp"
#include "opcts/gpu/plan.hpp"
#include "opcts/gpu/source.hpp"

namespace opcts::gpu {
namespace {

struct Program {
  std::string file;
  ProgramSource source;
  std::vector<std::string> cases;
};

Launches launches_of(const Case& test, const Target& target) {
  try {
    const Plan plan(test, operands_of(test, test.signature()), target);
    return plan.launches(plan.configuration().window.whole());
  } catch (const Unsupported&) {
    return {};
  }
}

// A tile takes a sum's terms 16 at a time, and starts afresh for each tap, whether it is full or not.
Index steps_of(const Case& test, const Signature& signature) {
  if (signature.inputs.size() < 2 || test.contract().find_key("channels") < 0)
    return static_cast<Index>(signature.operations) / std::max<Index>(signature.outputs[0].elements(), 1) /
           16;
  const TensorInfo& weights = signature.inputs[1];
  return weights.elements() / std::max<Index>(test.integer("channels"), 1) / 16 +
         weights.image().h * weights.image().w / 4;
}

// The path tells apart cases that run other lines of one program, such as those that split their sums.
std::string line_of(const Case& test, const Launches& launches) {
  const Signature signature = test.signature();
  std::string path;
  Index cost = (signature.inputs[0].elements() + signature.outputs[0].elements()) / 4;
  Index tile_items = 0;
  for (const Launch& launch : launches) {
    path += launch.file + "+";
    cost += launch.global()[0] * launch.global()[1] * launch.global()[2];
    tile_items = std::max(tile_items, launch.global()[0]);
  }
  Case first_fill = test;
  first_fill.set_text("fill", datasets::rounds_of(test)[0].fill).set("runs", 1);
  return fmt::format("{} {} {} {}", test.name(), first_fill.name(), path,
                     cost + 4 * tile_items * steps_of(test, signature));
}

void list_programs(const std::string& api, const KernelLibrary& library, const std::string& out,
                   const std::vector<std::string>& operators) {
  const Target target = open_backend(choose_device(api))->target();
  std::map<std::string, Program> programs;
  for (const std::string& op : operators.empty() ? contracts().names() : operators) {
    datasets::for_each_case(op, datasets::Level::quick, catalog(api), [&](const Case& test) {
      const Launches launches = launches_of(test, target);
      const std::string line = line_of(test, launches);
      for (const Launch& launch : launches) {
        Program& program = programs[launch.program_key()];
        if (program.cases.empty()) program = {launch.file, program_source(launch, target.api, library)};
        program.cases.push_back(line);
      }
    });
  }
  for (int number = 0; const auto& [key, program] : programs) {
    const std::string stem = fmt::format("{}/{}", out, number++);
    fmt::output_file(stem + ".source").print("{}", program.source.text);
    fmt::output_file(stem + ".cases")
        .print("{}\n{}\n{}\n{}\n", program.file, key, program.source.options, join(program.cases, "\n"));
  }
}

}  // namespace
}  // namespace opcts::gpu

int main(int count, char** words) try {
  if (count < 4) opcts::refuse("usage: list_programs API KERNEL_DIR OUT [OPERATOR...]");
  opcts::gpu::list_programs(words[1], opcts::gpu::KernelLibrary(words[2]), words[3],
                            {words + 4, words + count});
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
