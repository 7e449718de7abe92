#include "opcts/core/ops/binary.hpp"

#include <algorithm>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/number_fills.hpp"
#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

// A shape that broadcasts to `whole`: it keeps some of the extents, and may drop leading axes.
Dims reduced_shape(const Dims& whole, std::string_view kind, Layout layout) {
  const int rank = whole.rank();
  const int channel = rank == 4 && layout == Layout::nhwc ? 3 : std::min(1, rank - 1);
  const auto from = [&](const Dims& shape, int first) {
    return Dims(std::span(shape.begin() + std::max(first, 0), shape.end()));
  };
  if (kind == "scalar") return {};
  if (kind == "row") return from(whole, rank - 1);
  if (kind == "tail") return from(whole, rank - 2);
  Dims shape = whole;
  for (int axis = 0; axis < rank; ++axis) {
    if ((kind == "channel" && axis != channel) || (kind == "column" && axis == rank - 1) || kind == "ones" ||
        (kind == "even" && axis % 2 == 1) || (kind == "odd" && axis % 2 == 0))
      shape[axis] = 1;
  }
  return kind == "channel" ? from(shape, channel) : shape;
}

// The variables `first`, `second` and `last` say what each input keeps of the row's shape.
void finish(Case& test, const Row& row) {
  const Dims whole = ranked_shape(test, row);
  const Dims first = reduced_shape(whole, row.word("first"), test.layout());
  test.set("shape", first);
  for (const auto& [key, variable] : {std::pair("other", "second"), std::pair("third", "last")}) {
    if (row.word(variable).empty()) continue;
    const Dims shape = reduced_shape(whole, row.word(variable), test.layout());
    shape == first ? test.set_text(key, "same") : test.set(key, shape);
  }
}

std::vector<Tensor> inputs(const FillRequest& request) {
  std::vector<Tensor> tensors;
  for (const TensorInfo& info : request.signature.inputs)
    tensors.push_back(number_fill(info, request.fill, request.random));
  if (request.test.op() == "div" && !is_float(request.test.dtype())) {
    for (Index i = 0; i < tensors[1].size(); ++i) {
      if (tensors[1].bits(i) == 0) tensors[1].set_bits(i, 3);
    }
  }
  return tensors;
}

}  // namespace

void add_binary(Registry<Dataset>& registry) {
  for (std::size_t i = 0; i < binary_operators().size(); ++i) {
    const Binary params{static_cast<Binary::Function>(i)};
    const bool is_prelu = params.function == Binary::Function::prelu;
    std::string shapes =
        "second=whole*4 second=channel*2 second=scalar second=row second=tail second=column second=ones "
        "second=odd";
    if (!is_prelu)
      shapes +=
          " first=even:second=odd first=column:second=row first=scalar:second=whole first=tail:second=whole";
    if (params.is_variadic())
      shapes +=
          " other=none second=whole:last=whole first=even:second=row:last=odd second=scalar:last=channel";
    // ResNet-50's last and first shortcut, a squeeze-and-excitation gate, and a bias in BERT-base.
    const std::string layers =
        "c=2048:h=7:w=7 c=256:h=56:w=56 second=channel:c=672:h=14:w=14 second=row:rank=3:h=128:w=768";
    std::vector<Table> tables = ranked_tables(
        {{"shapes", shapes}}, layers,
        large_tensors(is_prelu ? "fill=real:second=channel" : "fill=real:second=channel:dtype=u8"));
    tables.push_back(tuned_ranked_table("vector", 20, {{"shapes", shapes}}));
    registry.add(binary_operators()[i], {std::move(tables), finish, inputs});
  }
}

}  // namespace opcts::datasets
