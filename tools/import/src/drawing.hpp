// A level as it was drawn, whichever editor drew it. Lengths are in pixels, with y down.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "sources.hpp"

namespace ledge::importer {

using Point = glm::dvec2;

/// Maps (0, 0), (1, 0) and (0, 1) to `origin`, `origin + x` and `origin + y`.
struct Affine {
  Point origin{0, 0};
  Point x{1, 0};
  Point y{0, 1};

  static Affine box(Point corner, Point size) { return {corner, {size.x, 0}, {0, size.y}}; }
  /// A turn by `radians` from +x towards +y, then a move.
  static Affine turn(Point origin, double radians);
  /// Maps a box of that size at (0, 0) on to itself, or on to its transpose, by bits of `Tile::Flip`.
  static Affine flip(Point size, unsigned flips);

  Point operator*(Point p) const { return origin + p.x * x + p.y * y; }
  Affine operator*(const Affine& first) const {
    return {*this * first.origin, first.x.x * x + first.x.y * y, first.y.x * x + first.y.y * y};
  }
};

// In properties, an object with one of these keys stands for another thing, by its id, or for a point in the world.
inline constexpr const char* reference_key = "$reference";
inline constexpr const char* point_key = "$point";

/// What a designer has said about something.
struct Traits {
  std::string name{};
  std::vector<std::string> classes{};  ///< Its class, then any tags or groups.
  Json properties = Json::object();
};

struct Figure {
  enum class Form : std::uint8_t { box, ellipse, capsule, polygon, polyline, point };

  Form form = Form::box;
  Affine place{};  ///< Of the unit square, or else of `points`.
  std::vector<Point> points{};
  Traits traits{};  ///< Only for a tile's collision shape.
};

/// An object or an entity.
struct Thing {
  Traits traits{};
  std::string id{};    ///< Unique in the import, or empty.
  Point center{0, 0};  ///< In the world.
  Point anchor{0, 0};  ///< The point of it that goes to each point of a path of cells.
  double angle = 0;    ///< Radians.
  Point size{0, 0};
  Figure outline{};                 ///< From its centre, before it is turned.
  std::vector<Figure> collision{};  ///< Likewise: its tile's collision shapes.
  Traits tileset{};
  bool is_sprite = false;   ///< Its outline is the frame of a picture.
  bool is_scenery = false;  ///< It is no more than a picture or some text, unless something says so.
  std::string text{};
};

/// What one value of a grid stands for.
struct Stamp {
  Traits traits{};
  Traits tileset{};
  std::uint32_t number = 0;  ///< The IntGrid value, or the tile's id.
  bool is_int_grid = false;
  bool is_missing = false;          ///< Its tileset has no such tile.
  std::vector<Figure> collision{};  ///< From the cell's corner.
  unsigned flips = 0;               ///< Bits of `Tile::Flip` that are still to be applied.
};

/// A rectangle of a layer's cells.
struct Patch {
  std::int64_t column = 0, row = 0;  ///< Of its first cell.
  std::size_t columns = 0, rows = 0;
  std::function<std::vector<std::uint32_t>()> unpack{};  ///< Row by row. Zero is empty.
};

struct Layer {
  enum class Type : std::uint8_t { grid, things, image, group };

  Type type = Type::grid;
  Traits traits{};
  Point origin{0, 0};  ///< In the world.
  bool has_parallax = false;
  Point cell_size{1, 1};
  std::vector<Patch> patches{};
  std::function<Stamp(std::uint32_t value)> stamp{};
  std::vector<Thing> things{};
  std::vector<Layer> layers{};
};

struct Level {
  Traits traits{};
  std::string id_prefix{};  ///< Makes one of its editor's numbers the id of a thing.
  Point origin{0, 0};
  Point size{0, 0};
  double cell_height = 1;
  std::vector<Layer> layers{};
};

/// It refers to the `Sources` that it was read from.
struct Drawing {
  std::vector<Level> levels{};
  std::vector<std::string> left_out{};  ///< Lines for the report.
};

/// One map of Tiled's, with its corner at `origin`.
Level read_tiled_map(Sources& sources, const fs::path& file, Point origin, const std::string& id_prefix);
// `wanted` names one level, or is empty.
Drawing read_tiled_world(Sources& sources, const fs::path& file, const std::string& wanted);
Drawing read_ldtk(Sources& sources, const fs::path& file, const std::string& wanted);

/// For `Sources::spend_bytes`.
std::size_t weight_of(const Traits& traits);
std::size_t weight_of(const Figure& figure);
std::size_t weight_of(const Thing& thing);

}  // namespace ledge::importer
