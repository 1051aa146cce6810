// Turns a user's geometry into convex pieces, or says what is wrong with it.
#pragma once

#include <ledge/geometry.hpp>

#include <string_view>
#include <vector>

#include "base/tuning.hpp"

namespace ledge {

// Replaces `pieces`. Returns an error whose `cause` is empty on success.
Error cut_into_pieces(const Geometry& geometry, const Tuning& tuning, std::vector<Convex>& pieces);

// Why a piece given to a query cannot be used, or an empty text.
std::string_view fault_of(const Convex& piece, const Tuning& tuning);

}  // namespace ledge
