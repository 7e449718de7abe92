#include "opcts/gpu/gles/context.hpp"

#include <dlfcn.h>

#include <array>

namespace opcts::gpu::gles {

void* find_symbol(const char* name) {
  static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
  if (library == nullptr) return nullptr;
  if (void* exported = dlsym(library, name)) return exported;
  return reinterpret_cast<void*>(GL(eglGetProcAddress)(name));
}

std::unique_ptr<Context> Context::open(EGLDisplay display) {
  constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                         EGL_OPENGL_ES3_BIT, EGL_NONE};
  constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1,
                                          EGL_NONE};
  constexpr std::array<EGLint, 5> one_pixel{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint configs = 0;
  // A display is never terminated: every context on its device shares it.
  if (display == EGL_NO_DISPLAY || GL(eglInitialize)(display, nullptr, nullptr) == EGL_FALSE ||
      GL(eglBindAPI)(EGL_OPENGL_ES_API) == EGL_FALSE ||
      GL(eglChooseConfig)(display, wanted.data(), &config, 1, &configs) == EGL_FALSE || configs == 0) {
    return nullptr;
  }
  auto made = std::make_unique<Context>(display);
  made->context_ = GL(eglCreateContext)(display, config, EGL_NO_CONTEXT, version.data());
  if (made->context_ == EGL_NO_CONTEXT) return nullptr;
  // Nothing is drawn, but not every driver takes a context with no surface.
  made->surface_ = GL(eglCreatePbufferSurface)(display, config, one_pixel.data());
  if (!made->make_current()) return nullptr;
  return made;
}

Context::~Context() {
  if (context_ == EGL_NO_CONTEXT) return;
  try {
    if (GL(eglGetCurrentContext)() == context_) {
      GL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    if (surface_ != EGL_NO_SURFACE) GL(eglDestroySurface)(display_, surface_);
    GL(eglDestroyContext)(display_, context_);
  } catch (...) {
    // The driver lacks an entry point, so the context goes with the process.
  }
}

bool Context::make_current() const {
  return GL(eglGetCurrentContext)() == context_ ||
         GL(eglMakeCurrent)(display_, surface_, surface_, context_) == EGL_TRUE;
}

void Context::require_no_error(std::string_view doing) {
  const GLenum error = GL(glGetError)();
  if (error == GL_NO_ERROR) return;
  constexpr std::array names{"GL_INVALID_ENUM",
                             "GL_INVALID_VALUE",
                             "GL_INVALID_OPERATION",
                             "GL_STACK_OVERFLOW",
                             "GL_STACK_UNDERFLOW",
                             "GL_OUT_OF_MEMORY",
                             "GL_INVALID_FRAMEBUFFER_OPERATION",
                             "GL_CONTEXT_LOST"};
  const GLenum ordinal = error - GL_INVALID_ENUM;
  throw DeviceError(
      fmt::format("{} answered {} ({:#x})", doing, ordinal < names.size() ? names[ordinal] : "error", error));
}

Index limit_of(GLenum name) {
  GLint64 value = 0;
  GL(glGetInteger64v)(name, &value);
  return value;
}

Grid limits_of(GLenum name) {
  Grid limits{};
  for (GLuint axis = 0; axis < 3; ++axis) {
    GLint value = 0;
    GL(glGetIntegeri_v)(name, axis, &value);
    limits[axis] = static_cast<GLuint>(value);
  }
  return limits;
}

bool has_extension(std::string_view name) {
  const auto* extensions = reinterpret_cast<const char*>(GL(glGetString)(GL_EXTENSIONS));
  return extensions != nullptr && std::ranges::count(split(extensions, ' '), name) != 0;
}

}  // namespace opcts::gpu::gles
