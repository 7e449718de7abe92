#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/registry.hpp"
#include "opcts/gpu/portable.hpp"

namespace opcts::gpu {

enum class Serves : std::uint8_t {
  /// Written in the portable dialect, and so takes every driver key.
  both,
  /// Plain OpenCL C. Takes `memory` and build=unoptimized.
  opencl,
  /// In the portable dialect, but of use to GLES alone.
  gles,
};

/// Why a variant cannot run a case, as a literal that follows its name: "needs layout=nchw". Empty if it can.
using Objection = std::string_view;

/// One way to run an operator. Each file gpu/variants/FILE.cpp defines `add_FILE(Registry<Variant>&)`.
/// Only `op` and `launches` are required. The hooks are called in the order that they stand here.
struct Variant {
  std::string op;
  std::string name = "portable";
  Serves serves = Serves::both;
  /// One of Target::capabilities. Where the device lacks it, a case that names the variant is a skip.
  std::string capability;
  /// Whether its kernel adds in sum_t, which build=half turns into native half.
  bool takes_half = false;

  /// Datasets call the next three for every candidate case, with no device: keep them cheap, never throw.
  std::function<Objection(const Case&, const Signature&)> objection;
  /// The memory padding that a tensor needs. `tensor` counts the inputs, then the outputs.
  std::function<Border(const Case&, const TensorInfo&, int tensor)> padding;
  /// An objection to strides or alignment, once the padding is settled.
  std::function<Objection(const Job&)> placement_objection;

  /// variant=auto takes the highest that can run, and never a negative one. Without a rule it is 0.
  std::function<int(const Job&)> preference;
  /// Dense work space, with any contents.
  std::function<std::vector<TensorInfo>(const Job&)> scratch;
  /// Constants that the back end uploads, such as one multiplier for each channel.
  std::function<std::vector<Tensor>(const Job&)> tables;
  /// Where the window can be cut; anywhere without it.
  std::function<Dims(const Job&)> window_step;
  /// What the variant declares, given what the device does.
  std::function<Accuracy(const Job&, Accuracy)> accuracy;

  /// The launches, in order, that write a part of the window and nothing else. The part is not empty.
  std::function<Launches(const Job&, const Box& part)> launches;
};

/// By "operator/name".
Registry<Variant>& variants();

void add_variant(Registry<Variant>& registry, Variant variant);

/// An operator's variants: the portable ones first, then by name. Empty for an operator with no kernel.
const std::vector<const Variant*>& variants_of(std::string_view op);

}  // namespace opcts::gpu
