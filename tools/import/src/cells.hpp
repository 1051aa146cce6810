// Unpacks the cells of a layer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sources.hpp"

namespace ledge::importer {

/// Exactly `count` numbers, from a list, or from text in one of Tiled's encodings. It never unpacks more than that.
std::vector<std::uint32_t> unpack_cells(const Json& data, std::size_t count, std::string_view encoding = {},
                                        std::string_view compression = {});

}  // namespace ledge::importer
