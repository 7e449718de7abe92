#include <cstring>

#include "opcts/gpu/gles/context.hpp"

namespace opcts::gpu::gles {
namespace {

constexpr GLenum storage = GL_SHADER_STORAGE_BUFFER;

template <class Use>
void with_mapping(const Context& context, GLuint buffer, Index start, Index bytes, GLbitfield access,
                  const Use& use) {
  bool succeeded = false;
  context.checked("glMapBufferRange", [&] {
    GL(glBindBuffer)(storage, buffer);
    void* mapped = GL(glMapBufferRange)(storage, start, bytes, access);
    if (mapped == nullptr) return;
    use(static_cast<std::byte*>(mapped));
    succeeded = GL(glUnmapBuffer)(storage) == GL_TRUE;
  });
  if (!succeeded) throw DeviceError("the driver lost a mapped buffer's contents");
}

/// memory=subbuffer binds a range that starts inside the buffer; memory=mapped is written and read through
/// mappings of its own.
class StorageBuffer final : public Buffer {
 public:
  StorageBuffer(const Context& context, Reads& reads, Index bytes, Memory memory)
      : context_(context), reads_(reads), bytes_(round_up(bytes, 4)), is_mapped_(memory == Memory::mapped) {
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
    if (is_mapped_) {
      return with_mapping(std::ssize(bytes), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT,
                          [&](void* mapped) { std::memcpy(mapped, bytes.data(), bytes.size()); });
    }
    context_.checked("glBufferSubData", [&] {
      GL(glBindBuffer)(storage, name_);
      GL(glBufferSubData)(storage, start_, std::ssize(bytes), bytes.data());
    });
  }

  void read(std::span<std::byte> bytes) override {
    if (!is_mapped_ && reads_.enqueue(name_, start_, bytes)) return;
    with_mapping(std::ssize(bytes), GL_MAP_READ_BIT,
                 [&](void* mapped) { std::memcpy(bytes.data(), mapped, bytes.size()); });
  }

 private:
  template <class Use>
  void with_mapping(Index bytes, GLbitfield access, const Use& use) {
    gles::with_mapping(context_, name_, start_, bytes, access, use);
  }

  const Context& context_;
  Reads& reads_;
  Index bytes_;
  bool is_mapped_;
  Index start_ = 0;
  GLuint name_ = 0;
};

}  // namespace

bool Reads::enqueue(GLuint buffer, Index start, std::span<std::byte> bytes) {
  const std::optional<Index> place = relay_.reserve_for(bytes);
  if (!place) return false;
  context_.checked("glCopyBufferSubData", [&] {
    if (block_ == 0) {
      GL(glGenBuffers)(1, &block_);
      GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, block_);
      GL(glBufferData)(GL_COPY_WRITE_BUFFER, Relay::capacity, nullptr, GL_STREAM_READ);
    }
    GL(glBindBuffer)(GL_COPY_READ_BUFFER, buffer);
    GL(glCopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, *place, std::ssize(bytes));
  });
  return true;
}

void Reads::deliver() {
  // Also after an error, since the destinations are then freed.
  const Relay finished = std::exchange(relay_, {});
  if (finished.used_bytes() == 0) return;
  with_mapping(context_, block_, 0, finished.used_bytes(), GL_MAP_READ_BIT | GL_MAP_WRITE_BIT,
               [&](std::byte* block) { finished.deliver(block); });
}

std::unique_ptr<Buffer> make_buffer(const Context& context, Reads& reads, Index bytes, Memory memory) {
  return std::make_unique<StorageBuffer>(context, reads, bytes, memory);
}

}  // namespace opcts::gpu::gles
