#include <chrono>
#include <unordered_map>

#include "opcts/gpu/gles/context.hpp"
#include "opcts/gpu/limits.hpp"
#include "opcts/gpu/source.hpp"

namespace opcts::gpu::gles {
namespace {

struct Program {
  GLuint name = 0;
  /// Kept, so that a broken program is compiled once and not for every case.
  std::string build_error;
};

Program build(const Launch& launch, const KernelLibrary& library) {
  const std::string source = program_source(launch, Api::gles, library).text;
  const char* text = source.c_str();
  // Compiles and links; the compiler's log is appended to the program's.
  Program program{GL(glCreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &text)};
  GLint linked = GL_FALSE;
  GL(glGetProgramiv)(program.name, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  GLint length = 0;
  GL(glGetProgramiv)(program.name, GL_INFO_LOG_LENGTH, &length);
  std::string log(length + 1, '\0');
  GL(glGetProgramInfoLog)(program.name, length + 1, nullptr, log.data());
  program.build_error = fmt::format("{} did not build:\n{}", launch.file, trim(log.c_str()));
  return program;
}

void dispatch_groups(const Grid& groups) {
  GL(glDispatchCompute)(groups[0], groups[1], groups[2]);
  // GL orders a shader's writes before later dispatches and transfers only when asked to.
  GL(glMemoryBarrier)(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

class GlesDriver final : public Driver {
 public:
  GlesDriver(std::unique_ptr<Context> context, KernelLibrary library)
      : context_(std::move(context)), reads_(*context_), library_(std::move(library)) {
    context_->checked("reading the limits", [&] {
      target_ = current_target();
      max_blocks_ = std::min(limit_of(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS),
                             limit_of(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
      // A software renderer's timer queries leave compute shaders out.
      has_timer_ = target_.is_gpu && has_extension("GL_EXT_disjoint_timer_query");
    });
  }

  const Target& target() const override { return target_; }
  const KernelLibrary& library() const override { return library_; }
  Index programs_built() const override { return std::ssize(programs_); }

  std::unique_ptr<DeviceBuffer> allocate(Index bytes, Memory memory) override {
    return make_buffer(*context_, reads_, bytes, memory);
  }

  void prepare(const Launch& launch) override {
    context_->checked("building a program", [&] { program_for(launch); });
  }

  void enqueue(const Launches& launches, const Bindings& bindings) override {
    context_->checked("a dispatch", [&] {
      for (const Launch& launch : launches) dispatch(launch, bindings);
    });
  }

  void finish() override {
    reads_.deliver();
    context_->checked("glFinish", [] { GL(glFinish)(); });
  }

  double time(const Launches& launches, const Bindings& bindings) override {
    finish();
    return has_timer_ ? time_on_device(launches, bindings) : time_on_host(launches, bindings);
  }

 private:
  GLuint program_for(const Launch& launch) {
    require_grid_fits(launch, target_);
    require_within(std::ranges::count(launch.arguments, Argument::Kind::buffer, &Argument::kind), max_blocks_,
                   "storage blocks");
    require_loops_finish(launch);
    // A shader's local size is always compiled in.
    std::string key =
        fmt::format("{} {}x{}x{}", launch.program_key(), launch.local[0], launch.local[1], launch.local[2]);
    auto cached = programs_.find(key);
    if (cached == programs_.end()) cached = programs_.emplace(std::move(key), build(launch, library_)).first;
    if (!cached->second.build_error.empty()) throw DeviceError(cached->second.build_error);
    return cached->second.name;
  }

  // GLSL ES leaves very long loops to the platform, and there is no query for a driver that cuts them short.
  void require_loops_finish(const Launch& launch) {
    constexpr Index surely_finish = 1 << 14;
    constexpr Index tried = 1 << 18;
    if (launch.loop_turns <= surely_finish) return;
    if (!counted_turns_) {
      const Program counter = build(Launch("count_turns.comp", "main"), library_);
      if (!counter.build_error.empty()) throw DeviceError(counter.build_error);
      std::array<std::uint32_t, 2> words{tried, 1};
      const std::unique_ptr<Buffer> buffer = make_buffer(*context_, reads_, sizeof words, Memory::copied);
      buffer->write(std::as_bytes(std::span(words)));
      buffer->bind(0);
      GL(glUseProgram)(counter.name);
      dispatch_groups({1, 1, 1});
      buffer->read(std::as_writable_bytes(std::span(words)));
      finish();
      counted_turns_ = words[0];
    }
    // A count too low to be a driver's policy is a fault, and the case is left to show it.
    if (*counted_turns_ >= tried || *counted_turns_ < surely_finish) return;
    constexpr Index entry_point_turns = 16;
    require_within(launch.loop_turns + entry_point_turns, *counted_turns_, "loop turns in a shader");
  }

  void dispatch(const Launch& launch, const Bindings& bindings) {
    GL(glUseProgram)(program_for(launch));
    GLuint binding = 0;
    std::vector<GLint> scalars;
    for (const Argument& argument : launch.arguments) {
      if (argument.kind == Argument::Kind::buffer) {
        static_cast<const Buffer*>(bindings.buffers[argument.buffer])->bind(binding++);
      } else {
        scalars.push_back(static_cast<GLint>(argument.resolved(bindings.origins)));
      }
    }
    if (!scalars.empty()) GL(glUniform1iv)(0, static_cast<GLsizei>(scalars.size()), scalars.data());
    dispatch_groups(launch.groups);
  }

  double time_on_host(const Launches& launches, const Bindings& bindings) {
    const auto start = std::chrono::steady_clock::now();
    enqueue(launches, bindings);
    finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  double time_on_device(const Launches& launches, const Bindings& bindings) {
    GLuint64 nanoseconds = 0;
    context_->checked("a timer query", [&] {
      if (timer_ == 0) GL(glGenQueries)(1, &timer_);
      GL(glBeginQuery)(GL_TIME_ELAPSED_EXT, timer_);
      for (const Launch& launch : launches) dispatch(launch, bindings);
      GL(glEndQuery)(GL_TIME_ELAPSED_EXT);
      GL(glGetQueryObjectui64vEXT)(timer_, GL_QUERY_RESULT, &nanoseconds);
    });
    return 1e-9 * static_cast<double>(nanoseconds);
  }

  // The context owns the programs and the query.
  std::unique_ptr<Context> context_;
  Reads reads_;
  KernelLibrary library_;
  Target target_;
  Index max_blocks_ = 0;
  bool has_timer_ = false;
  GLuint timer_ = 0;
  std::optional<Index> counted_turns_;
  std::unordered_map<std::string, Program> programs_;
};

}  // namespace

std::unique_ptr<Driver> make_driver(std::unique_ptr<Context> context, KernelLibrary library) {
  return std::make_unique<GlesDriver>(std::move(context), std::move(library));
}

}  // namespace opcts::gpu::gles
