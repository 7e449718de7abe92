#include <sstream>

#include "numpy.hpp"
#include "opcts/runner/npy/reader.hpp"
#include "opcts/runner/npy/writer.hpp"

namespace opcts::testing {
namespace {

npy::Header header_of(const std::string& dictionary) {
  std::istringstream file(std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size()) + '\0' +
                          dictionary);
  return npy::read_header(file);
}

}  // namespace

TEST_CASE("every way that NumPy saves an array reads as the plain file does") {
  const Workspace here;
  numpy(here, R"(
a = np.arange(2 * 3 * 4 * 5, dtype='<f4').reshape(2, 3, 4, 5) - 7.5
np.save('plain', a)
np.save('fortran', np.asfortranarray(a))
np.save('big', a.astype('>f4'))
np.save('big_fortran_half', np.asfortranarray(a.astype('>f2')))
np.save('double', a.astype('>f8'))
np.save('view', np.repeat(a, 2, axis=3)[..., ::2])
for major in 1, 2, 3:
    with open(f'version{major}.npy', 'wb') as file:
        np.lib.format.write_array(file, a, version=(major, 0))
)");
  const TensorInfo info{{2, 3, 4, 5}};
  const Tensor plain = npy::Reader(here.path("plain.npy")).read(info);
  CHECK(plain.values()[0] == -7.5);
  CHECK(plain.values()[119] == 111.5);
  for (const std::string name :
       {"fortran", "big", "big_fortran_half", "double", "view", "version1", "version2", "version3"}) {
    CAPTURE(name);
    CHECK(npy::Reader(here.path(name + ".npy")).read(info) == plain);
  }
}

TEST_CASE("NumPy loads what is written, in every dtype and at ranks 0 and 1") {
  const Workspace here;
  for (const DType dtype : all_dtypes()) {
    const TensorInfo info{
        {2, 2}, dtype, Layout::nchw, is_quantized(dtype) ? Quantization{{1}} : Quantization{}};
    const auto path = here.path(std::string(to_string(dtype)) + ".npy");
    const Tensor tensor(info, {1, 2, 3, 100});
    npy::write(path, tensor);
    CHECK(npy::Reader(path).read(info) == tensor);
  }
  npy::write(here.path("scalar.npy"), Tensor({{}}, {2.5}));
  npy::write(here.path("empty.npy"), Tensor(TensorInfo{{0}}));
  numpy(here, R"(
types = dict(u8='u1', s8='i1', u16='u2', s16='i2', u32='u4', s32='i4', s64='i8', f16='f2', f32='f4',
             qu8='u1', qs8='i1', qs16='i2')
for name, code in types.items():
    a = np.load(name + '.npy')
    assert a.dtype == code and a.tolist() == [[1, 2], [3, 100]], name
assert (np.load('bf16.npy').astype('u4') << 16).view('f4').tolist() == [[1, 2], [3, 100]]
assert np.load('scalar.npy').shape == () and np.load('scalar.npy') == 2.5
assert np.load('empty.npy').shape == (0,)
)");
}

TEST_CASE("a value is converted only if the dtype can hold it") {
  const Workspace here;
  numpy(here, R"(
np.save('third', np.array([1 / 3]))
np.save('huge', np.array([1e300]))
np.save('negative', np.array([-1]))
np.save('wide', np.array([2**63 - 1], 'u8'))
np.save('wider', np.array([2**63], 'u8'))
np.save('true', np.array([True]))
np.save('bfloat', np.array([0x3fc0], 'u2').view('V2'))
)");
  const auto read = [&](const std::string& name, DType dtype,
                        npy::Rounding rounding = npy::Rounding::allowed) {
    return npy::Reader(here.path(name + ".npy")).read({{1}, dtype}, rounding).bits(0);
  };
  CHECK(read("third", DType::f16) == 0x3555);
  CHECK(read("wide", DType::s64) == 0x7fff'ffff'ffff'ffff);
  CHECK(read("true", DType::u8) == 1);
  CHECK(read("bfloat", DType::f32) == 0x3fc0'0000);
  check_refused([&] { read("third", DType::f32, npy::Rounding::refused); }, "which f32 would round");
  check_refused([&] { read("third", DType::s32); }, "which s32 cannot hold");
  check_refused([&] { read("huge", DType::f32); }, "which f32 cannot hold");
  check_refused([&] { read("negative", DType::u32); }, "int64 value -1, which u32 cannot hold");
  check_refused([&] { read("wider", DType::s64); }, "which s64 cannot hold");
  check_refused([&] { read("third", DType::qu8); }, "stored as its integers");
}

TEST_CASE("headers by other writers are read, and malformed ones are refused") {
  CHECK(header_of("{'descr': '<f4', 'fortran_order': False, 'shape': (3L, 4L), }").shape == Dims{3, 4});
  CHECK(header_of(R"({"shape":(7,),"fortran_order":True,"descr":"=i2"})").fortran_order);
  const auto refused = [](const std::string& shape, std::string_view cause) {
    check_refused([&] { header_of("{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + "}"); },
                  cause);
  };
  refused("(-1,)", "malformed shape");
  refused("(1.5,)", "malformed shape");
  refused("(1, 1, 1, 1, 1, 1, 1)", "rank of 7");
  refused("(4294967296, 4294967296)", "");
  refused("3", "not a dictionary");
  check_refused([] { header_of("[1, 2]"); }, "not a dictionary");
}

// ASan reserves far more address space than the cap.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a bad file is refused with its cause, under a memory cap") {
  const Workspace here;
  numpy(here, R"(
import pickle
a = np.zeros((1, 2, 3, 4), 'f4')
np.save('good', a)
good = open('good.npy', 'rb').read()
def put(name, data):
    open(name + '.npy', 'wb').write(data)
def claim(name, shape, size=0):
    with open(name + '.npy', 'wb') as file:
        np.lib.format.write_array_header_1_0(file, dict(descr='<f4', fortran_order=False, shape=shape))
        file.truncate(file.tell() + size)
put('empty', b'')
put('cut_header', good[:40])
put('cut_data', good[:-1])
put('twice', good + good)
put('text', b'1,2,3\n')
put('pickle', pickle.dumps(a))
put('version', good[:6] + b'\x09' + good[7:])
put('long_header', b'\x93NUMPY\x02\x00\xff\xff\xff\xff')
np.save('objects', np.array([{}]))
np.save('complex', a.astype('c8'))
np.save('fields', np.zeros(2, 'f4,i4'))
np.savez(open('archive.npy', 'wb'), a)
claim('liar', (1, 2, 30000, 30000))
claim('past_limit', (1, 2, 10**6, 10**6))
claim('sparse', (1, 2, 30000, 30000), 8 * 30000**2)
)");
  const std::map<std::string, std::string> causes{
      {"empty", "it is empty"},    {"cut_header", "truncated"},  {"cut_data", "truncated"},
      {"twice", "more than one"},  {"text", "not a .npy file"},  {"pickle", "pickle"},
      {"version", "version is 9"}, {"long_header", "the limit"}, {"objects", "pickled objects"},
      {"complex", "'<c8'"},        {"fields", "structured"},     {"archive", "zip archive"},
      {"liar", "truncated"},       {"past_limit", "the limit"},  {"sparse", "does not fit in memory"},
      {"absent", "No such file"}};
  for (const auto& [name, cause] : causes) {
    const Outcome outcome =
        here.execute({"prlimit", "--as=500000000", Workspace::program(), "eval", "channel_shuffle", "--in",
                      "input=" + name + ".npy", "--out", "out"});
    check_could_not_run(outcome, cause);
    check_contains(outcome.err, name + ".npy");
  }
  CHECK_FALSE(here.exists("out"));
}
#endif

}  // namespace opcts::testing
