#include "opcts/core/ops/resize.hpp"

#include <algorithm>

#include "opcts/datasets/patterns.hpp"
#include "opcts/datasets/ranked_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// An image's height and width, or else the last two axes; then the one before them.
std::array<int, 3> resized_axes(const Case& test, int rank) {
  const int last = test.layout() == Layout::nhwc && rank == 4 ? 2 : rank - 1;
  return {last, last - 1, last - 2};
}

// The variables wider, taller and deeper are factors in percent.
void finish(Case& test, const Row& row, Dims& shape) {
  const int rank = shape.rank();
  if (rank == 0) return;
  const std::string_view by = row.word("by");
  const std::array percents{row.number("wider"), row.number("taller"), row.number("deeper")};
  Reals factor(rank, 1);
  Dims size = shape;
  Reals roi(2 * rank, 1);
  std::fill_n(roi.begin(), rank, 0);
  for (int i = 0; i < std::min(rank, 3); ++i) {
    const int axis = resized_axes(test, rank)[i];
    if (percents[i] == 100 || shape[axis] == 0) continue;
    shape[axis] = std::max(shape[axis], ceil_div(100, percents[i]));
    factor[axis] = static_cast<float>(percents[i]) / 100;
    size[axis] = (shape[axis] * percents[i] + (by == "longer" ? 99 : 50)) / 100;
    // Corners then lie a power of two apart, so that their ties must round the right way.
    if (by == "corners") size[axis] = (shape[axis] - 1) * (i == 0 ? 4 : 2) + 1;
    roi[axis] = static_cast<float>(row.number("from", 0) + 5 * i * row.number("skew", 0)) / 100;
    roi[rank + axis] = static_cast<float>(row.number("to", 100)) / 100;
  }
  if (by != "factor") test.set("size", size);
  if (by == "factor" || by == "both" || by == "longer") test.set("factor", factor);
  if (!row.word("from").empty()) test.set("roi", roi);
}

// A filter blends its taps, so it gets full-mantissa values. As its special data they stand far apart, and an
// output then shows one weight.
std::vector<Tensor> inputs(const FillRequest& request) {
  const TensorInfo& info = request.signature.inputs[0];
  const bool interpolates = !request.test.is_default("mode");
  std::vector<Tensor> tensors;
  tensors.push_back(interpolates ? SumFill(request, 1).factor(info)
                                 : pattern_fill(info, request.fill, request.random));
  for (Index i = 0; interpolates && request.fill == "special" && i < tensors[0].size(); ++i) {
    if (!request.random.one_in(8)) tensors[0].set_bits(i, 0);
  }
  return tensors;
}

}  // namespace

void add_resize(Registry<Dataset>& registry) {
  Dataset dataset = moving_dataset(
      {
          .axes =
              {{"filter",
                "mode=nearest*2 rounding=prefer_ceil*2 rounding=floor*2 rounding=ceil*2 mode=linear*9 "
                "mode=linear:exclude_outside=1*2 mode=linear:antialias=1*3 mode=cubic*7 "
                "mode=cubic:cubic_a=-0.5*2 "
                "mode=cubic:cubic_a=-0.5:exclude_outside=1*4 mode=cubic:antialias=1*2 "
                "mode=cubic:antialias=1:exclude_outside=1"},
               {"mapping",
                "coordinates=half_pixel*4 coordinates=half_pixel_symmetric coordinates=pytorch_half_pixel*2 "
                "coordinates=tf_half_pixel coordinates=align_corners*3 coordinates=align_corners_fractional "
                "coordinates=asymmetric*3 coordinates=crop coordinates=crop:from=20:to=85:skew=1 "
                "coordinates=crop:from=110:to=-15:skew=1:extrapolation=9"},
               {"wider", "200*3 100 50*2 300 150 170 60 25"},
               {"taller", "200*2 100*2 50 300 130 40"},
               {"deeper", "100*8 200 70"},
               {"by", "factor*4 size*4 both corners"}},
          // YOLOv3's first upsampling, DeepLabv3+'s decoder, and a ViT's position embedding at a larger
          // image.
          .layers = "shape=1x256x13x13:factor=1x1x2x2:coordinates=asymmetric:rounding=floor "
                    "shape=1x256x33x33:size=1x256x129x129:mode=linear:coordinates=align_corners:dtype=f32:"
                    "scale=1:zero=0 "
                    "shape=1x768x14x14:size=1x768x24x24:mode=cubic:dtype=f32:scale=1:zero=0",
          .large = "dtype=u8:fill=distinct:shape=1x3x13381x13392:factor=1x1x2x2 "
                   "dtype=u8:fill=distinct:shape=3x9466x9458x16:layout=nhwc:factor=1x0.25x0.25x1",
      },
      finish);
  std::vector<Axis> images = dataset.tables[0].axes;
  images.insert(images.begin(),
                {{"c", "3 8 12 19"}, {"rank", "4"}, {"deeper", "100"}, {"layout", "nchw nhwc"}});
  dataset.tables.push_back(tuned_table("pixels", 32, images));
  // A size that is rounded up, and keeps its factor, puts the last sample past the input's end.
  images.insert(images.begin(),
                {{"filter", "mode=linear*3 mode=nearest mode=cubic mode=cubic:exclude_outside=1"},
                 {"by", "longer"},
                 {"mapping", "coordinates=tf_half_pixel*3 coordinates=half_pixel"},
                 {"wider", "110 30"},
                 {"taller", "105 30"}});
  dataset.tables.push_back(side_table("past the end", 40, {16e3, 8e4}, std::move(images)));
  dataset.inputs = inputs;
  registry.add("resize", std::move(dataset));
}

}  // namespace opcts::datasets
