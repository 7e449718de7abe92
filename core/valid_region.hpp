#pragma once

#include <functional>

#include "opcts/core/box.hpp"

// Two ways for a contract to find an output's valid region. Both give exactly the untainted elements
// wherever those form a box.
namespace opcts {

/// What the output positions with one coordinate read, along that axis.
enum class Reads : std::uint8_t { nothing, valid, invalid };

inline Reads reads_if(bool is_valid) { return is_valid ? Reads::valid : Reads::invalid; }

/// The largest untainted box of an operator whose axes act independently: an element reads the product of
/// what each of its coordinates reads. Of equal runs along an axis, the first wins.
Box largest_valid_box(const Dims& shape, const std::function<Reads(int axis, Index position)>& reads);

/// For any other operator: starts at the first untainted element from the centre on, in row-major order,
/// and grows the box as far as it can along each axis in turn, last axis first.
Box grown_valid_box(const Dims& shape, const std::function<bool(const Dims&)>& is_untainted);

}  // namespace opcts
