#include "drawing.hpp"

#include <ledge/tile_map.hpp>

namespace ledge::importer {

Affine Affine::turn(Point origin, double radians) {
  if (radians == 0) return {origin};
  // The engine's sine and cosine, so that every machine imports the same scene.
  const Rotation rotation = Rotation::of(wrap_angle(static_cast<float>(radians)));
  return {origin, {rotation.cos, rotation.sin}, {-rotation.sin, rotation.cos}};
}

Affine Affine::flip(Point size, unsigned flips) {
  Affine map;
  if ((flips & Tile::transpose) != 0) {
    map = {{0, 0}, {0, 1}, {1, 0}};
    size = {size.y, size.x};
  }
  if ((flips & Tile::flip_x) != 0) map = box({size.x, 0}, {-1, 1}) * map;
  if ((flips & Tile::flip_y) != 0) map = box({0, size.y}, {1, -1}) * map;
  return map;
}

std::size_t weight_of(const Traits& traits) {
  std::size_t weight = traits.name.size() + weight_of(traits.properties);
  for (const std::string& name : traits.classes) weight += sizeof(std::string) + name.size();
  return weight;
}

std::size_t weight_of(const Figure& figure) {
  return sizeof figure + figure.points.size() * 4 * sizeof(Json) + weight_of(figure.traits);
}

std::size_t weight_of(const Thing& thing) {
  std::size_t weight =
      weight_of(thing.traits) + weight_of(thing.tileset) + weight_of(thing.outline) + thing.text.size();
  for (const Figure& figure : thing.collision) weight += weight_of(figure);
  return weight;
}

}  // namespace ledge::importer
