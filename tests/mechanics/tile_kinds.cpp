// Nothing catches between any two kinds of tile, whatever their outlines, filters and modules.
#include <ledge/ledge.hpp>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

constexpr int solid_kinds = 5, one_way_kind = 6;

// Slippery kinds of three outlines, and a seventh that is a plain block.
TileMapId add_map(TestWorld& world, TileMapDef def, const std::array<std::vector<Geometry>, 3>& outlines) {
  const ShapeDef ice{.friction = 0};
  def.kinds = {{outlines[0], ice},
               {outlines[1], ice},
               {outlines[2], ice, true},
               {outlines[0], {.friction = 0, .filter = {.category = 2, .mask = 1}}},
               {outlines[1], {.friction = 0, .pre_solve = true}},
               {outlines[2], ice},
               {{}, ice}};
  const TileMapId map = world.create_tile_map(world.create_body({.type = BodyType::static_}), def);
  world.add<OneWays>().add(world.tile_map(map).shape(one_way_kind), {.direction = Vec2{0, 1}});
  return map;
}

Tile any_kind(Random& random, int last, std::uint16_t flips = 0) {
  return {static_cast<std::uint16_t>(random.integer(1, last)), flips};
}

TEST_CASE("a body slides over a floor, ceiling or wall of mixed kinds") {
  for_seeds(120, [](Random& random) {
    const float meter = random.pick({1.f, 16.f});
    // The surface faces +y, -y, +x or -x.
    const int side = random.integer(0, 3);
    const bool wall = side >= 2, reversed = side % 2 == 1;
    const Vec2 cell = meter * Vec2{wall ? 1 : random.pick({0.5f, 1.f, 2.f}), 1};
    const Vec2 up = (reversed ? -1.f : 1.f) * (wall ? Vec2{1, 0} : Vec2{0, 1}), along = wall ? Vec2{0, 1} : Vec2{1, 0};
    TestWorld world({.units_per_meter = meter, .gravity = -10 * meter * up});
    TileMapDef def{.grid = {wall ? 1 : 120}, .cell_size = cell, .origin = reversed ? Vec2{0, 0} : -meter * up};
    const int flips = wall ? Tile::transpose | (reversed ? Tile::flip_x : 0) : reversed ? Tile::flip_y : 0;
    for (int i = 0; i < 120; ++i) {
      const int mirror = random.chance() ? 0 : wall ? Tile::flip_y : Tile::flip_x;
      def.grid.tiles.push_back(
          any_kind(random, side == 0 ? one_way_kind : solid_kinds, static_cast<std::uint16_t>(flips | mirror)));
    }
    const Geometry wedge = Polygon{{{0, cell.y}, {cell.x, 0}, cell}};
    const Geometry overhang = Box{.size = cell * Vec2{1.5f, 0.25f}, .center = cell * Vec2{0.5f, 0.875f}};
    add_map(world, def, {{{}, {wedge}, {overhang}}});

    const float half = meter * random.uniform(0.2f, 0.8f), speed = meter * random.uniform(1, 15);
    const Geometry geometry = random.pick<Geometry>({Box{.size = Vec2(2 * half)}, Circle{half}});
    const Body body =
        world.body(world.add_body({.position = 2 * meter * along + (half + meter * random.pick({0.f, 0.3f})) * up,
                                   .velocity = speed * along,
                                   .locks = {.rotation = true}},
                                  geometry));
    CAPTURE(meter, side, speed, geometry.index());
    world.run(40);
    float bump = 0;
    world.run(140, [&] { bump = std::max(bump, std::abs(dot(body.position(), up) - half)); });
    CHECK(dot(body.velocity(), along) == near(speed, 0.01 * speed));
    CHECK(bump < 0.01f * meter);
  });
}

TEST_CASE("a body slides down triangles of mixed kinds, over the corners of the blocks beneath") {
  for_seeds(40, [](Random& random) {
    TestWorld world;
    constexpr int size = 30;
    const Vec2 cell{random.pick({1.f, 2.f}), 1};
    TileMapDef def{.grid = {size, std::vector<Tile>(size * size)}, .cell_size = cell};
    for (int row = 0; row < size; ++row) {
      def.grid[{row, row}] = any_kind(random, one_way_kind);
      for (int column = 0; column < row; ++column) def.grid[{column, row}] = {7};
    }
    const Geometry slope = Polygon{{{0, 0}, {cell.x, 0}, {0, 1}}};
    add_map(world, def, {{{slope}, {slope}, {slope}}});

    const Vec2 down = normalize(Vec2{cell.x, -1});
    const Geometry geometry = random.pick<Geometry>({Box{}, Circle{}});
    const Body body = world.body(world.add_body(
        {.position = Vec2{0, size} + random.uniform(1, 2) * down + 0.5f * perp(down), .angle = angle_of(down)},
        geometry));
    CAPTURE(cell, geometry.index());
    world.run(120);
    CHECK(body.velocity() == near(-20 * down.y * down, 0.1));
  });
}

}  // namespace
}  // namespace ledge::test
