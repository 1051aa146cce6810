// The keys of tile maps, at creation and in the script.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "site.hpp"

namespace ledge::scene {
namespace {

// The first character of some UTF-8, however many bytes it has.
std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) ++size;
  return text.substr(0, size);
}

// Which tile each character of a map's rows stands for.
class Legend {
 public:
  Legend() { ascii_['.'] = ascii_[' '] = Tile{}; }

  void add(Value kind, Tile tile) {
    const std::string_view symbol = kind.key();
    if (const Tile* taken = find(symbol)) {
      kind.fail(taken->kind == 0 ? "this character stands for an empty cell" : "this key is repeated");
    }
    if (symbol.size() == 1) {
      ascii_[static_cast<unsigned char>(symbol[0])] = tile;
    } else {
      others_[symbol] = tile;
    }
  }

  const Tile* find(std::string_view symbol) const {
    if (symbol.size() == 1) {
      const std::optional<Tile>& tile = ascii_[static_cast<unsigned char>(symbol[0])];
      return tile ? &*tile : nullptr;
    }
    const auto found = others_.find(symbol);
    return found == others_.end() ? nullptr : &found->second;
  }

 private:
  std::array<std::optional<Tile>, 256> ascii_{};
  std::unordered_map<std::string_view, Tile> others_;
};

std::uint16_t read_flips(Object& object) {
  std::uint16_t flips = 0;
  object.with<bool>("flip_x", [&](bool on) { flips |= on ? Tile::flip_x : 0; });
  object.with<bool>("flip_y", [&](bool on) { flips |= on ? Tile::flip_y : 0; });
  object.with<bool>("transpose", [&](bool on) { flips |= on ? Tile::transpose : 0; });
  return flips;
}

std::vector<Geometry> read_outlines(Value list) {
  std::vector<Geometry> outlines;
  for (const Value item : list.list()) {
    Object object(item);
    outlines.push_back(
        read_geometry(object.need_one_of({"box", "circle", "capsule", "polygon", "segment", "chain"}), object));
    object.finish();
  }
  return outlines;
}

// A character that stands for another's kind, flipped.
Tile read_likeness(Value value, const Legend& legend) {
  Object object(value);
  const Value like = object.need("like");
  const Tile* original = legend.find(like.string());
  if (original == nullptr || original->kind == 0) like.expected("the character of a kind");
  const Tile tile{original->kind, read_flips(object)};
  object.finish();
  return tile;
}

TileGrid read_grid(Value rows, const Legend& legend) {
  std::size_t columns = 0, count = 0;
  for (const Value row : rows.list()) {
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    columns = std::max<std::size_t>(columns, std::ranges::count_if(row.string(), starts_character));
    ++count;
  }
  if (std::uint64_t{columns} * count > limits::tiles) rows.fail("it has more than limits::tiles tiles");
  TileGrid grid{static_cast<int>(columns), std::vector<Tile>(columns * count)};
  Cell cell{0, 0};
  for (const Value row : rows) {
    for (std::string_view rest = row.string(); !rest.empty(); ++cell.column) {
      const std::string_view symbol = first_character(rest);
      const Tile* tile = legend.find(symbol);
      if (tile == nullptr) {
        row.fail(quote(symbol) + " in column " + std::to_string(cell.column) +
                 " is not in \"kinds\"; an empty cell is \".\"");
      }
      grid[cell] = *tile;
      rest.remove_prefix(symbol.size());
    }
    cell = {0, cell.row + 1};
  }
  return grid;
}

}  // namespace

void add_tile_map(Site& site, BodyId body, Value value) {
  Object object(value);
  TileMapDef def;
  if (const std::optional<Value> size = object.find("size")) {
    def.cell_size = size->is(Value::Kind::list) ? size->as<Vec2>() : Vec2(size->as<float>());
  }
  object.read("origin", def.origin);
  object.read("y_down", def.y_down);
  const Value kinds = Object(object.need("kinds")).value();
  const Value rows = object.need("rows");
  object.finish();

  Legend legend;
  std::vector<Object> objects;
  for (const Value item : kinds) {
    if (item.key().empty() || first_character(item.key()) != item.key())
      item.fail("unknown key; a kind's is one character");
    if (Object(item).find("like")) continue;
    if (objects.size() == limits::tile_kinds) kinds.fail("it has more than limits::tile_kinds kinds");
    Object& keys = objects.emplace_back(item);
    TileKind& kind = def.kinds.emplace_back(TileKind{.shape = read_shape_def(keys)});
    keys.read("per_cell", kind.per_cell);
    if (const std::optional<Value> outlines = keys.find("outlines")) kind.outlines = read_outlines(*outlines);
    legend.add(item, {static_cast<std::uint16_t>(objects.size())});
  }
  const Legend originals = legend;
  for (const Value item : kinds) {
    if (item.member("like")) legend.add(item, read_likeness(item, originals));
  }
  def.grid = read_grid(rows, legend);

  site.blame(value, [&] { site.world.create_tile_map(body, def); });
  std::vector<ShapeId> shapes;
  site.world.body(body).shapes(shapes);
  for (std::size_t i = 0; i < objects.size(); ++i)
    finish_shape(site, shapes[shapes.size() - objects.size() + i], objects[i]);
}

void change_tiles(Site& site, ShapeId id, Object& action) {
  const Shape shape = site.world.shape(id);
  const auto map_for = [&](Value key) {
    if (!shape.tile_map()) key.fail("the shape is not a tile map");
    return site.world.tile_map(shape.tile_map());
  };
  const auto cell_of = [](Value cell) {
    const auto [column, row] = cell.two("[column, row]");
    return Cell{column.as<int>(), row.as<int>()};
  };
  if (const std::optional<Value> outlines = action.find("outlines")) {
    site.blame(*outlines, [&] { map_for(*outlines).set_outlines(shape.tile_kind(), read_outlines(*outlines)); });
  }
  if (const std::optional<Value> cells = action.find("clear")) {
    site.blame(*cells, [&] {
      for (const Value cell : cells->list()) shape.set_tile(cell_of(cell).column, cell_of(cell).row, false);
    });
  }
  if (const std::optional<Value> cells = action.find("fill")) {
    const Tile tile{static_cast<std::uint16_t>(shape.tile_kind()), read_flips(action)};
    site.blame(*cells, [&] {
      for (const Value cell : cells->list()) map_for(*cells).set_tile(cell_of(cell), tile);
    });
  }
}

}  // namespace ledge::scene
