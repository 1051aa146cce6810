// Any outline is refused, or becomes convex pieces of the same area, on a body that can be stepped.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "playground.hpp"
#include "support/oracle.hpp"

namespace ledge::test {
namespace {

// The first byte picks between raw floats and grids of several sizes, which are full of coincidences.
std::vector<Vec2> read_outline(std::span<const std::uint8_t> input) {
  std::vector<Vec2> points;
  const int form = input[0] % 8;
  input = input.subspan(1);
  if (form == 0) {
    points.resize(input.size() / sizeof(Vec2));
    if (!points.empty()) std::memcpy(static_cast<void*>(points.data()), input.data(), points.size() * sizeof(Vec2));
    return points;
  }
  const Transform frame = form % 2 == 0 ? Pose{{300, 0.1f}, 0.3f}.transform() : Transform{};
  const float cell = std::array{1.f, 0.0007f, 0.1f, 1000.f}[form / 2];
  for (std::size_t i = 0; i + 1 < input.size(); i += 2) points.push_back(frame * (cell * Vec2{input[i], input[i + 1]}));
  return points;
}

void check(const std::vector<Vec2>& outline) {
  World world(quiet_world());
  const BodyId body = world.create_body();
  const ShapeId shape = world.create_shape(body, Polygon{outline});
  if (!shape) return;
  std::vector<Convex> pieces;
  world.shape(shape).local_pieces(pieces);
  double covered = 0, perimeter = 0;
  for (const Convex& piece : pieces) {
    require(piece.count >= 3 && piece.count <= Convex::max_points, "a piece has three to eight points");
    for (int i = 0; i < piece.count; ++i) {
      const glm::dvec2 a = piece.points[i], b = piece.points[(i + 1) % piece.count],
                       c = piece.points[(i + 2) % piece.count];
      require((b - a).x * (c - a).y >= (b - a).y * (c - a).x - 1e-12 * glm::dot(c - a, c - a), "a piece is convex");
    }
    covered += area(piece.corners());
  }
  for (std::size_t i = 0; i < outline.size(); ++i)
    perimeter += glm::distance(outline[i], outline[(i + 1) % outline.size()]);
  require(std::abs(covered - std::abs(area(outline))) <= perimeter * world.slop(),
          "the pieces have the outline's area");

  world.create_shape(world.create_body({.position = outline[0]}), Box{});
  world.step(1 / 60.f);
  require_finite(world);
}

}  // namespace
}  // namespace ledge::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) ledge::test::check(ledge::test::read_outline({data, size}));
  return 0;
}
