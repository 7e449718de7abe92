#include "opcts/runner/onnx/spatial.hpp"

namespace opcts::onnx {
namespace {

/// Replaces each index with `moved(index)`.
Translation moving_indices(const std::function<Index(Index)>& moved) {
  return [moved](Tensor& indices) {
    if (indices.dtype() != DType::s64) refuse("indices must be s64, not {}", to_string(indices.dtype()));
    for (Index& index : indices.as<Index>()) {
      if (index < 0 || index > max_elements) refuse("the index {} is out of range", index);
      index = moved(index);
    }
  };
}

Import import_max_pool(const Node& node) {
  const TensorInfo input = image_input(node, 0);
  Case test = case_for("max_pool", input);
  set_sliding(test, padded_sliding_of(node, spatial_pair(node, "kernel_shape", 1)));
  // With auto_pad, ONNX gives the same extents in both rounding modes.
  test.set("ceil", node.flag("ceil_mode") && auto_pad_of(node) == AutoPad::not_set ? 1 : 0);
  test.set_text("index", "tensor");
  Import imported = spatial_import(node, test);
  imported.outputs[1].dtype = DType::s64;
  if (node.flag("storage_order")) {
    // Column-major within each plane.
    imported.outputs[1].translate = moving_indices([image = input.image()](Index index) {
      const Index in_plane = index % (image.h * image.w);
      return index - in_plane + in_plane % image.h * image.w + in_plane / image.h;
    });
  }
  return imported;
}

// ONNX counts indices in the default output even when it is given another shape; we count in the actual one.
Translation recounting_indices(const Sliding& sliding, const Image& pooled, Size2 actual) {
  return moving_indices([=](Index index) {
    if (sliding.pad != Border{}) skip(reasons::ambiguous, "MaxUnpool has both pads and output_shape");
    const Dims usual{pooled.n * pooled.c, sliding.rows().covered_extent(pooled.h),
                     sliding.columns().covered_extent(pooled.w)};
    const Dims at = unravel(index, usual);
    if (index >= usual.product() || at[1] >= actual.h || at[2] >= actual.w)
      skip(reasons::ambiguous, "the index {} of MaxUnpool is outside its default or its actual output",
           index);
    return (at[0] * actual.h + at[1]) * actual.w + at[2];
  });
}

Import import_max_unpool(const Node& node) {
  const TensorInfo input = image_input(node, 0);
  const Image pooled = input.image();
  const Sliding sliding = sliding_of(node, spatial_pair(node, "kernel_shape", 1));
  Case test = case_for("max_unpool", input);
  set_sliding(test, sliding);
  test.set_text("index", "tensor");
  if (image_input(node, 1).shape != input.shape) skip(reasons::bad_input, "the indices differ in shape");
  if (!node.has_input(2)) return spatial_import(node, test);

  const Integers shape = node.constant_integers(2);
  if (std::ssize(shape) != node.input(0).shape.rank() || shape[0] != pooled.n || shape[1] != pooled.c)
    skip(reasons::bad_input, "output_shape of MaxUnpool changes the rank, the batch or the channels");
  const Size2 size{shape.size() == 4 ? shape[2] : 1, shape.back()};
  test.set("size", Dims{size.h, size.w});
  Import imported = spatial_import(node, test);
  imported.inputs[1].translate = recounting_indices(sliding, pooled, size);
  return imported;
}

}  // namespace

void add_max_pool(Registry<Importer>& registry) {
  registry.add("MaxPool", {.attributes = {{"auto_pad"},
                                          {"kernel_shape"},
                                          {"pads"},
                                          {"strides"},
                                          {"storage_order", 8},
                                          {"ceil_mode", 10},
                                          {"dilations", 10}},
                           .import = import_max_pool});
  registry.add("MaxUnpool", {.first_opset = 9,
                             .max_inputs = 3,
                             .attributes = {{"kernel_shape"}, {"pads"}, {"strides"}},
                             .import = import_max_unpool});
}

}  // namespace opcts::onnx
