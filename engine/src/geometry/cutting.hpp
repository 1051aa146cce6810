// Turns a user's geometry into convex pieces, or says what is wrong with it.
#pragma once

#include <ledge/geometry.hpp>

#include <string_view>
#include <vector>

#include "base/tuning.hpp"

namespace ledge {

// Replaces `pieces`. Returns an error whose `cause` is empty on success.
Error cut_into_pieces(const Geometry& geometry, const Tuning& tuning, std::vector<Convex>& pieces);

// The piece for tiles `first` up to `last` of one row, counted from y = 0.
Convex tile_run(int first, int last, int level, float size);

// The longest row.
std::size_t column_count(const Tiles& tiles);

// Why a piece given to a query cannot be used, or an empty text.
std::string_view fault_of(const Convex& piece, const Tuning& tuning);

}  // namespace ledge
