#pragma once

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
// After gl31.h, whose types it uses.
#include <GLES2/gl2ext.h>

#include <memory>
#include <string_view>

#include "opcts/gpu/driver.hpp"
#include "opcts/gpu/imported.hpp"
#include "opcts/gpu/relay.hpp"

/// An EGL or GLES function: GL(glFinish)().
#define GL(name) opcts::gpu::Imported<opcts::gpu::gles::find_symbol, #name, decltype(name)>::call

// What the files of the GLES back end share. Nothing outside this folder includes it.
namespace opcts::gpu::gles {

/// Null on a machine with no EGL.
void* find_symbol(const char* name);

/// A headless GLES 3.1 context, for one thread.
class Context {
 public:
  /// Null if the display offers none.
  static std::unique_ptr<Context> open(EGLDisplay display);

  explicit Context(EGLDisplay display) : display_(display) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// False if the context is lost.
  bool make_current() const;

  /// Runs GL calls in this context. A GL error becomes a DeviceError that says what was being done.
  template <class Action>
  void checked(std::string_view doing, const Action& action) const {
    if (!make_current()) throw DeviceError("eglMakeCurrent failed: the context may be lost");
    action();
    require_no_error(doing);
  }

 private:
  static void require_no_error(std::string_view doing);

  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
  EGLSurface surface_ = EGL_NO_SURFACE;
};

/// These ask the current context.
Index limit_of(GLenum name);
Grid limits_of(GLenum name);
bool has_extension(std::string_view name);
Target current_target();

class Buffer : public DeviceBuffer {
 public:
  virtual void bind(GLuint binding) const = 0;
};

/// Gathers small reads in one buffer, because each mapping waits for the device.
class Reads {
 public:
  explicit Reads(const Context& context) : context_(context) {}

  /// False if the buffer must be mapped instead.
  bool enqueue(GLuint buffer, Index start, std::span<std::byte> bytes);
  void deliver();

 private:
  const Context& context_;
  Relay relay_;
  /// The context owns it.
  GLuint block_ = 0;
};

std::unique_ptr<Buffer> make_buffer(const Context& context, Reads& reads, Index bytes, Memory memory);
std::unique_ptr<Driver> make_driver(std::unique_ptr<Context> context, KernelLibrary library);

}  // namespace opcts::gpu::gles
