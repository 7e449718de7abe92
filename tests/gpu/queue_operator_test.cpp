#include "opcts/gpu/opencl/queue_operator.hpp"

#include "harness.hpp"

namespace opcts::testing {
namespace {

namespace opencl = gpu::opencl;
using Bytes = std::vector<std::uint8_t>;

/// What a user's program has: its own context, queue and buffers, on the first device.
class OwnQueue {
 public:
  explicit OwnQueue(cl_command_queue_properties properties = 0) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    REQUIRE(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context_, device, properties, nullptr);
    REQUIRE(queue != nullptr);
  }
  OwnQueue(const OwnQueue&) = delete;
  OwnQueue& operator=(const OwnQueue&) = delete;

  ~OwnQueue() {
    clFinish(queue);
    for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context_);
  }

  /// The bytes before `offset` are never touched.
  cl_mem buffer(const Bytes& bytes, std::size_t offset = 0) {
    cl_mem made = clCreateBuffer(context_, CL_MEM_READ_WRITE, offset + bytes.size(), nullptr, nullptr);
    REQUIRE(clEnqueueWriteBuffer(queue, made, CL_TRUE, offset, bytes.size(), bytes.data(), 0, nullptr,
                                 nullptr) == CL_SUCCESS);
    return buffers_.emplace_back(made);
  }

  Bytes read(cl_mem buffer, std::size_t count) const {
    Bytes bytes(count);
    REQUIRE(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count, bytes.data(), 0, nullptr, nullptr) ==
            CL_SUCCESS);
    return bytes;
  }

  cl_command_queue queue;

 private:
  cl_context context_;
  std::vector<cl_mem> buffers_;
};

Case shuffle() { return Case::parse("channel_shuffle:shape=1x6x1x1:groups=2:dtype=u8:variant=portable"); }

TEST_CASE("validate needs no device, and names what is wrong") {
  CHECK_FALSE(opencl::validate(shuffle()));
  check_contains(opencl::validate(shuffle().set("groups", 4)).value_or(""), "C must be a multiple of groups");
  const Operands wrong_output{.outputs = {{.info = TensorInfo{{1, 6, 1, 2}, DType::u8}}}};
  check_contains(opencl::validate(shuffle(), wrong_output).value_or(""), "'output' must be u8 1x6x1x1");
  const Operands dense{.inputs = {{.placement = Placement::padded({1, 6, 1, 1})}}};
  check_contains(opencl::validate(shuffle().set_text("variant", "block"), dense).value_or(""),
                 "insufficient padding");
}

TEST_CASE("operators run one after another on the user's queue, with scratch and tables of their own") {
  OwnQueue own;
  const opencl::Queue queue(own.queue);
  const auto first = queue.configure(shuffle());
  const auto second =
      queue.configure(Case::parse("deconv:shape=1x1x1x6:kernel=1:dtype=qu8:out_scale=0.5:variant=upsample"));
  cl_mem middle = own.buffer(Bytes(6));
  cl_mem result = own.buffer(Bytes(6));
  first->run(std::vector{own.buffer({0, 1, 2, 3, 4, 5}), middle});
  second->run(std::vector{middle, own.buffer({5}), result});
  CHECK(own.read(result, 6) == Bytes{0, 30, 10, 40, 20, 50});
}

TEST_CASE("an operator reaches elements past 2^31 in the user's buffer") {
  constexpr Index offset = (Index{1} << 31) + 3;
  OwnQueue own;
  const Operands far{.inputs = {{.placement = Placement{{6, 1, 1, 1}, offset, offset + 6}}}};
  cl_mem result = own.buffer(Bytes(6));
  opencl::Queue(own.queue)
      .configure(shuffle(), far)
      ->run(std::vector{own.buffer({0, 1, 2, 3, 4, 5}, offset), result});
  CHECK(own.read(result, 6) == Bytes{0, 3, 1, 4, 2, 5});
}

TEST_CASE("an operator refuses buffers and queues that it cannot use") {
  OwnQueue own;
  OwnQueue other(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const opencl::Queue queue(own.queue);
  const auto configured = queue.configure(shuffle());
  cl_mem input = own.buffer(Bytes(6));
  check_refused([&] { configured->run(std::vector{input}); }, "1 buffers were given");
  check_refused(
      [&] {
        configured->run(std::vector{input, own.buffer(Bytes(5))});
      },
      "'output' needs a buffer of 6 bytes, not 5");
  check_refused([&] { configured->run(std::vector{input, input}); }, "shares its buffer");
  check_refused([&] { configured->run(std::vector{input, other.buffer(Bytes(6))}); }, "another context");
  const auto unpool =
      queue.configure(Case::parse("max_unpool:shape=1x1x1x1:kernel=1x6:dtype=u8:variant=portable"));
  check_refused(
      [&] {
        unpool->run(std::vector{input, input, own.buffer(Bytes(6))});
      },
      "needs a buffer of 8 bytes, not 6");
  check_refused([&] { queue.configure(shuffle().set_text("memory", "mapped")); }, "means nothing");
  check_refused([&] { opencl::Queue{other.queue}; }, "must be in-order");
  check_refused([] { opencl::Queue{nullptr}; }, "null");
}

}  // namespace
}  // namespace opcts::testing
