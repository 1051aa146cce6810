// A step's events, in words.
#pragma once

#include <ledge/scene.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ledge::tools {

/// `text` with a space in place of each control character, so that it cannot steer a terminal or break a page.
std::string printable(std::string_view text);

/// What a person would want to hear about the last step: pinches, crossings, jumps, breaks and the like.
std::vector<std::string> tell(const Scene& scene);

}  // namespace ledge::tools
