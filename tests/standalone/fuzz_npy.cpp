#include "fuzzing.hpp"
#include "opcts/runner/npy/reader.hpp"

using namespace opcts;

void fuzz(std::string_view input) {
  npy::Reader file(file_holding(input));
  const Dims& shape = file.header().shape;
  for (const DType dtype : {file.header().type.dtype().value_or(DType::f32), DType::f16, DType::s64})
    file.read({shape, dtype}, npy::Rounding::allowed);
}
