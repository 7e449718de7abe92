#include <cstring>

#include "opcts/gpu/gles/context.hpp"

namespace opcts::gpu::gles {
namespace {

constexpr GLenum storage = GL_SHADER_STORAGE_BUFFER;

/// memory=subbuffer binds a range that starts inside the buffer; memory=mapped writes through a mapping.
class StorageBuffer final : public Buffer {
 public:
  StorageBuffer(const Context& context, Index bytes, Memory memory)
      : context_(context), bytes_(round_up(bytes, 4)), writes_by_mapping_(memory == Memory::mapped) {
    context_.checked("allocating a buffer", [&] {
      if (memory == Memory::subbuffer) start_ = limit_of(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
      GL(glGenBuffers)(1, &name_);
      GL(glBindBuffer)(storage, name_);
      GL(glBufferData)(storage, start_ + bytes_, nullptr, GL_DYNAMIC_COPY);
    });
  }
  StorageBuffer(const StorageBuffer&) = delete;
  StorageBuffer& operator=(const StorageBuffer&) = delete;

  ~StorageBuffer() override {
    try {
      if (context_.make_current()) GL(glDeleteBuffers)(1, &name_);
    } catch (...) {
      // The driver lacks the entry point, so the buffer goes with its context.
    }
  }

  void bind(GLuint binding) const override { GL(glBindBufferRange)(storage, binding, name_, start_, bytes_); }

  void write(std::span<const std::byte> bytes) override {
    if (writes_by_mapping_) {
      return with_mapping(std::ssize(bytes), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT,
                          [&](void* mapped) { std::memcpy(mapped, bytes.data(), bytes.size()); });
    }
    context_.checked("glBufferSubData", [&] {
      GL(glBindBuffer)(storage, name_);
      GL(glBufferSubData)(storage, start_, std::ssize(bytes), bytes.data());
    });
  }

  void read(std::span<std::byte> bytes) override {
    with_mapping(std::ssize(bytes), GL_MAP_READ_BIT,
                 [&](void* mapped) { std::memcpy(bytes.data(), mapped, bytes.size()); });
  }

 private:
  template <class Use>
  void with_mapping(Index bytes, GLbitfield access, const Use& use) {
    bool succeeded = false;
    context_.checked("glMapBufferRange", [&] {
      GL(glBindBuffer)(storage, name_);
      void* mapped = GL(glMapBufferRange)(storage, start_, bytes, access);
      if (mapped == nullptr) return;
      use(mapped);
      succeeded = GL(glUnmapBuffer)(storage) == GL_TRUE;
    });
    if (!succeeded) throw DeviceError("the driver lost a mapped buffer's contents");
  }

  const Context& context_;
  Index bytes_;
  bool writes_by_mapping_;
  Index start_ = 0;
  GLuint name_ = 0;
};

}  // namespace

std::unique_ptr<Buffer> make_buffer(const Context& context, Index bytes, Memory memory) {
  return std::make_unique<StorageBuffer>(context, bytes, memory);
}

}  // namespace opcts::gpu::gles
