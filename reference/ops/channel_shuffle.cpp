#include "opcts/reference/ops/channel_shuffle.hpp"

#include "opcts/reference/reference.hpp"
#include "opcts/reference/views.hpp"

namespace opcts::reference {

Tensor channel_shuffle(const Tensor& input, const ChannelShuffle& params) {
  Tensor output(params.output(input.info()));
  const Image image = input.info().image();
  const Index groups = params.groups;
  const Index group_size = image.c / groups;
  visit_width(input.dtype(), [&]<class T>(T) {
    const auto by_group = factored<5>(input.as<T>().data(), input.info(),
                                      {{image.n}, {groups, group_size}, {image.h}, {image.w}});
    assign(factored<5>(output.as<T>().data(), output.info(),
                       {{image.n}, {group_size, groups}, {image.h}, {image.w}}),
           xt::transpose(by_group, {0, 2, 1, 3, 4}));
  });
  return output;
}

void add_channel_shuffle(Registry<Reference>& registry) {
  registry.add("channel_shuffle", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(channel_shuffle(inputs[0], ChannelShuffle::from(test)));
  });
}

}  // namespace opcts::reference
