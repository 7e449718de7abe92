#include "opcts/core/pool_index.hpp"

namespace opcts {

Key index_scope_key() {
  return word_key("index", {"image", "tensor", "plane"}, "what an index counts within");
}

IndexScope index_scope_of(const Case& test) {
  const std::string& word = test.word("index");
  if (word == "image") return IndexScope::image;
  return word == "tensor" ? IndexScope::tensor : IndexScope::plane;
}

Index index_count(IndexScope scope, const TensorInfo& indexed) {
  const auto [n, c, h, w] = indexed.image();
  const Index count =
      Dims{scope == IndexScope::tensor ? n : 1, scope == IndexScope::plane ? 1 : c, h, w}.product();
  require(count <= Index{1} << 32, rules::indices_fit, "they would count {} elements", count);
  return count;
}

Dims index_strides(IndexScope scope, const TensorInfo& indexed) {
  if (scope == IndexScope::plane) return {0, 0, indexed.image().w, 1};
  Dims strides = to_nchw(dense_strides(indexed.shape), indexed.layout);
  if (scope == IndexScope::image) strides[0] = 0;
  return strides;
}

}  // namespace opcts
