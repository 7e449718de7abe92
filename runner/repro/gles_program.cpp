#include "opcts/runner/repro/program.hpp"

namespace opcts::runner {
namespace {

constexpr std::string_view includes = R"(#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
)";

// As gpu/gles has it. The caller defines IS_SUBBUFFER and IS_MAPPED.
constexpr std::string_view functions = R"(
static GLuint built[PROGRAMS + 1];
static GLuint memory[BUFFERS];
static GLint origin;

static void require_no_error(const char *doing) {
  const GLenum code = glGetError();
  if (code == GL_NO_ERROR) return;
  fprintf(stderr, "GL error 0x%x", code);
  stop(1, " from ", doing);
}

/* Makes a GLES 3.1 context current, and says whether its renderer is the wanted one. */
static int takes(EGLDisplay display, const char *part_of_name) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
  const EGLint one_pixel[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count) return 0;
  const EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  const EGLSurface surface = eglCreatePbufferSurface(display, config, one_pixel);
  if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, surface, surface, context)) return 0;
  const char *name = (const char *)glGetString(GL_RENDERER);
  printf("%s: %s\n", strstr(name, part_of_name) ? "device" : "other device", name);
  return strstr(name, part_of_name) != NULL;
}

static void find_device(const char *part_of_name) {
  const PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  const PFNEGLGETPLATFORMDISPLAYEXTPROC display_of =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
  EGLDeviceEXT devices[64];
  EGLint count = 0;
  if (query && display_of) query(64, devices, &count);
  for (EGLint i = 0; i < count; ++i) {
    if (takes(display_of(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), part_of_name)) return;
  }
  if (count == 0 && takes(eglGetDisplay(EGL_DEFAULT_DISPLAY), part_of_name)) return;
  stop(2, "pass part of a device's name; none is called ", part_of_name);
}

static void open_device(const char *part_of_name) {
  static char build_log[1 << 16];
  find_device(part_of_name);
  if (IS_SUBBUFFER) glGetIntegerv(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, &origin);
  for (int i = 0; i < PROGRAMS; ++i) {
    size_t size;
    GLint linked = GL_FALSE;
    char *source = load(programs[i].file, &size);
    built[i] = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char **)&source);
    free(source);
    glGetProgramiv(built[i], GL_LINK_STATUS, &linked);
    if (linked) continue;
    glGetProgramInfoLog(built[i], sizeof build_log, NULL, build_log);
    stop(1, "the kernel did not build:\n", build_log);
  }
}

static void launch(const struct launch *it) {
  GLint scalars[256];
  int scalar_count = 0, binding = 0;
  glUseProgram(built[it->program]);
  for (int i = 0; i < it->argument_count; ++i) {
    const uint64_t value = it->arguments[i].value;
    if (it->arguments[i].kind == BUFFER) {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding++, memory[value], origin, buffers[value].bytes);
    } else {
      scalars[scalar_count++] = (GLint)value;
    }
  }
  glUniform1iv(0, scalar_count, scalars);
  glDispatchCompute(it->global[0] / it->local[0], it->global[1] / it->local[1], it->global[2] / it->local[2]);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
  require_no_error("a dispatch");
}

static void *map(int i, GLbitfield access) {
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, memory[i]);
  void *mapped = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, origin, buffers[i].bytes, access);
  require_no_error("glMapBufferRange");
  return mapped;
}

static void upload(int i, const void *data) {
  const int is_new = !memory[i];
  if (is_new) glGenBuffers(1, &memory[i]);
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, memory[i]);
  if (is_new) glBufferData(GL_SHADER_STORAGE_BUFFER, origin + buffers[i].bytes, NULL, GL_DYNAMIC_COPY);
  if (IS_MAPPED) {
    memcpy(map(i, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT), data, buffers[i].bytes);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
  } else {
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, origin, buffers[i].bytes, data);
  }
  require_no_error("an upload");
}

static void download(int i, void *data) {
  memcpy(data, map(i, GL_MAP_READ_BIT), buffers[i].bytes);
  glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}
)";

}  // namespace

ApiProgram gles_program(const Replay& replay) {
  const std::string memory = fmt::format("\nenum {{ IS_SUBBUFFER = {:d}, IS_MAPPED = {:d} }};",
                                         replay.memory == "subbuffer", replay.memory == "mapped");
  return {"comp", "-lEGL -lGLESv2", std::string(includes), memory + std::string(functions)};
}

}  // namespace opcts::runner
