// Shortens an array by leaving out each 32-bit word that repeats the same word of an earlier row. A world's rows
// mostly share their shapes, materials and defaults, and unpacking is about as quick as copying.
#pragma once

#include <ledge/snapshot.hpp>

#include "simd/target.hpp"

namespace ledge {

void pack_rows(Target target, std::span<const std::byte> rows, std::size_t row_bytes, Writer& out);
// Fills `rows`. False if the data runs out.
bool unpack_rows(Target target, Reader& in, std::span<std::byte> rows, std::size_t row_bytes);

}  // namespace ledge
