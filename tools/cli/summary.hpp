// What `ledge run` says to people.
#pragma once

#include <cstddef>
#include <ledge/scene.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "cli/measures.hpp"

namespace ledge::tools {

/// `World::hash`, as 16 hexadecimal digits.
std::string hash_text(const World& world);

/// Follows a run, and then tells of it on about one screen.
class Summary {
 public:
  /// Call it after each step.
  void record(const Scene& scene);
  void write(std::ostream& out, const Scene& scene, const Measures& measures) const;

 private:
  struct Line {
    double seconds;
    std::string text;
    std::size_t repeats;
  };

  std::vector<Line> lines_;
  std::size_t left_out_ = 0;
};

}  // namespace ledge::tools
