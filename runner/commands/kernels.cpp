#include "opcts/gpu/kernel_library.hpp"
#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/files.hpp"

namespace opcts::runner {
namespace {

class Kernels : public Command {
 public:
  std::string summary() const override {
    return "Writes the embedded kernel files, as a start for --kernel-dir";
  }

  void declare(Arguments& arguments) override { declare_out(arguments, out_).required(); }

  ExitCode run() override {
    make_output_folder(out_);
    for (const gpu::KernelFile& file : gpu::embedded_kernel_files()) {
      write_file(std::filesystem::path(out_) / file.name, file.text);
    }
    fmt::print("Wrote {} files to {}\n", gpu::embedded_kernel_files().size(), out_);
    return ExitCode::as_expected;
  }

 private:
  std::string out_;
};

}  // namespace

void add_kernels(Registry<CommandPointer>& registry) { registry.add("kernels", std::make_unique<Kernels>()); }

}  // namespace opcts::runner
