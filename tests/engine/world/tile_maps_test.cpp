// Tile maps with kinds: where their cells lie, what reports say, and that edits leave what a fresh map would have.
#include <array>
#include <limits>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

constexpr std::string_view symbols = "#/-o~";

// A block, a slope, a plank, a tall overhanging post with a knob, and water.
std::vector<TileKind> some_kinds(Vec2 cell = {1, 1}) {
  return {
      {},
      {.outlines = {Polygon{{{0, 0}, {cell.x, 0}, cell}}}},
      {.outlines = {Box{.size = {cell.x, cell.y / 2}, .center = {cell.x / 2, cell.y / 4}}}, .shape = {.density = 3}},
      {.outlines = {Box{.size = {0.2f, 3}, .center = {0.5f, 2.5f}}, Circle{0.3f, {0.5f, 4}}}},
      {.shape = {.sensor = true}}};
}

TileMap add_map(TestWorld& world, const TileMapDef& def, const BodyDef& body = {.type = BodyType::static_}) {
  return world.tile_map(world.create_tile_map(world.create_body(body), def));
}

TileGrid random_grid(Random& random, int columns, int rows) {
  TileGrid grid{columns};
  Tile tile;
  while (std::ssize(grid.tiles) < columns * rows) {
    if (random.chance(0.4f)) {
      tile.kind = static_cast<std::uint16_t>(random.integer(0, 5));
      tile.flips = static_cast<std::uint16_t>(tile.kind != 0 && random.chance() ? random.integer(0, 7) : 0);
    }
    grid.tiles.push_back(tile);
  }
  return grid;
}

// The corners of every piece of a map, in an order that does not depend on its history.
std::vector<std::vector<float>> corners_of(const World& world, const ConstTileMap& map) {
  std::vector<std::vector<float>> all;
  std::vector<Convex> pieces;
  for (int kind = 1; kind <= map.kind_count(); ++kind) {
    world.shape(map.shape(kind)).local_pieces(pieces);
    for (const Convex& piece : pieces) {
      std::vector<float>& row = all.emplace_back(1, static_cast<float>(kind));
      for (const Vec2 corner : piece.corners()) row.insert(row.end(), {corner.x, corner.y});
    }
  }
  std::ranges::sort(all);
  return all;
}

TEST_CASE("Rows are given top first, whichever way y points") {
  const bool y_down = GENERATE(false, true);
  TestWorld world({.gravity = {0, y_down ? 10 : -10}});
  const TileMap map = add_map(world, {{{}}, TileGrid::of({"#..", "..#"}), {16, 8}, {100, 200}});
  CHECK(map.is_y_down() == y_down);
  CHECK(map.center_of({0, 0}) == Vec2{108, y_down ? 204 : 212});
  CHECK(map.cell_at({140, y_down ? 212 : 204}) == Cell{2, 1});
  CHECK(!map.cell_at({99, 204}));
  const std::optional<Hit> hit = world.cast_ray({{120, y_down ? 212 : 204}, {200, y_down ? 212 : 204}});
  REQUIRE(hit);
  CHECK(hit->point.x == near(132, 1e-4));
  CHECK(hit->cell == Cell{2, 1});
}

TEST_CASE("Flips transpose first, and map an oblong cell on to itself") {
  const auto flips = static_cast<std::uint16_t>(GENERATE(range(0, 8)));
  TestWorld world;
  const TileKind blob{.outlines = {Polygon{{{0.2f, 0.6f}, {0.6f, 0.6f}, {0.4f, 0.8f}}}}};
  const TileMap map = add_map(world, {{blob}, {1, {{1, flips}}}, {4, 2}});
  Vec2 part = (flips & Tile::transpose) != 0 ? Vec2{0.35f, 0.1f} : Vec2{0.1f, 0.35f};
  if ((flips & Tile::flip_x) != 0) part.x = 1 - part.x;
  if ((flips & Tile::flip_y) != 0) part.y = 1 - part.y;
  std::vector<ShapeId> found;
  world.overlap_point(part * Vec2{4, 2}, found);
  CHECK(found == std::vector{map.shape(1)});
}

TEST_CASE("An edited map is the map that would have been made") {
  for_seeds(30, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const BodyDef body{.type = random.pick({BodyType::static_, BodyType::kinematic, BodyType::dynamic}),
                       .position = random.point(50),
                       .angle = random.angle(),
                       .enabled = random.chance(0.8f)};
    TileMapDef def{some_kinds({2, 1}), random_grid(random, 14, 9), {2, 1}, {-3, 4}, random.chance()};
    const TileMap map = add_map(world, def, body);
    for (int edit = 0; edit < 40; ++edit) {
      const Cell first{random.integer(0, 13), random.integer(0, 8)};
      const int columns = random.chance() ? 1 : random.integer(1, 14 - first.column);
      const TileGrid block = random_grid(random, columns, random.integer(1, std::min(3, 9 - first.row)));
      map.set_tiles(first, block);
      for (int i = 0; i < std::ssize(block.tiles); ++i) {
        def.grid[{first.column + i % columns, first.row + i / columns}] = block[{i % columns, i / columns}];
      }
      TileGrid read;
      map.tiles(first, columns, block.rows(), read);
      REQUIRE((read.tiles == block.tiles));
      if (random.chance(0.1f)) world.step(tick);
    }
    def.kinds[1].outlines = {};
    map.set_outlines(2, {});

    TileGrid read;
    map.tiles(read);
    CHECK((read.tiles == def.grid.tiles));
    for (int kind = 1; kind <= 5; ++kind) def.kinds[static_cast<std::size_t>(kind - 1)] = map.kind(kind);
    const TileMap fresh = add_map(world, def, body);
    CHECK((corners_of(world, map) == corners_of(world, fresh)));
    const Mass mass = world.body(map.body()).mass(), wanted = world.body(fresh.body()).mass();
    CHECK(mass.mass == near(wanted.mass, 1e-4 * wanted.mass));
    CHECK(mass.inertia == near(wanted.inertia, 1e-3 * wanted.inertia));
    CHECK(mass.center == near(wanted.center, 1e-2));
  });
}

TEST_CASE("Hits, contacts and events say which cell") {
  TestWorld world;
  std::vector<TileKind> kinds = some_kinds();
  kinds[0].shape = {.pre_solve = true, .reports = {.hit = true, .impulse = true}};
  const TileMap map = add_map(world, {kinds, TileGrid::of({"~~~~~~o.", "........", "########"}, symbols)});
  const BodyId ball = world.add_ball({3.5f, 4}, 0.3f);
  const auto cell_in = [](const auto& event) { return event.a.cell ? event.a.cell : event.b.cell; };
  std::vector<Cell> floor, water;
  world.on_pre_solve(
      [&](Contact& contact) { floor.push_back(contact.cell_a() ? contact.cell_a() : contact.cell_b()); });
  int begins = 0, hits = 0;
  world.run(90, [&] {
    const Events events = world.events();
    for (const ContactBegin& event : events.contact_begin) floor.push_back(cell_in(event)), ++begins;
    for (const ContactHit& event : events.contact_hit) floor.push_back(cell_in(event)), ++hits;
    for (const ContactImpulse& event : events.contact_impulse) floor.push_back(cell_in(event));
    for (const SensorEvent& event : events.sensor_begin) water.push_back(event.sensor.cell);
    for (const SensorEvent& event : events.sensor_end) water.push_back(event.sensor.cell);
  });
  CHECK(begins + hits == 2);
  CHECK(std::ranges::count(floor, Cell{3, 2}) == std::ssize(floor));
  CHECK((water == std::vector<Cell>{{3, 0}, {3, 0}}));

  std::vector<Touch> touches;
  world.body(ball).contacts(touches);
  REQUIRE(touches.size() == 1);
  CHECK(!touches[0].cell_a);
  CHECK(touches[0].cell_b == Cell{3, 2});
  CHECK(world.cast_ray({{9, 5}, {0, 5}})->cell == Cell{6, 0});  // The post overhangs its cell.
  CHECK(world.nearest({{Vec2{5.5f, -1}}}, 5)->cell == Cell{5, 2});
  std::vector<Cell> cells;
  map.overlap_cells(Convex::of(Box{.size = {1, 2}, .center = {2, 1.5f}}), cells);
  CHECK((cells == std::vector<Cell>{{1, 0}, {2, 0}, {1, 2}, {2, 2}}));
}

TEST_CASE("A kind with per_cell reports each of a row of coins") {
  TestWorld world({.gravity = {0, 0}});
  const TileMap map = add_map(world, {{{.shape = {.sensor = true}, .per_cell = true}}, TileGrid::of({"######"})});
  world.add_body({.position = {-2, 0.5f}, .velocity = {GENERATE(5.f, 200.f), 0}}, Box{.size = {1.5f, 0.5f}});
  std::size_t taken = 0, ended = 0;
  world.run(120, [&] {
    for (const SensorEvent& event : world.events().sensor_begin) {
      taken += map.tile(event.sensor.cell).kind;
      map.set_tile(event.sensor.cell, {});
    }
    ended += world.events().sensor_end.size();
  });
  CHECK(taken == 6);
  CHECK(ended == 6);
}

TEST_CASE("An edit wakes what it affects, and nothing else") {
  TestWorld world;
  const TileMap map = add_map(world, {some_kinds(), TileGrid::of({"###/.###"}, symbols)});
  const Body left = world.body(world.add_box({1.5f, 1.4f}, {0.8f, 0.8f}));
  const Body right = world.body(world.add_box({6.5f, 1.4f}, {0.8f, 0.8f}));
  world.run(90);
  map.set_tiles({0, 0}, TileGrid::of({"###/.#-#"}, symbols));
  CHECK(!left.is_awake());
  world.run(90);
  CHECK(right.position().y == near(0.9, 0.01));
}

TEST_CASE("Kinds come and go with their shapes") {
  TestWorld world;
  const TileMap map = add_map(world, {{{}}, TileGrid::of({"##"})});
  REQUIRE(map.add_kind({.shape = {.user_data = 7}}) == 2);
  map.set_tile({1, 0}, {2});
  CHECK(world.shape(map.shape(2)).user_data() == 7);
  CHECK(world.shape(map.shape(2)).tile_map() == map.id());
  world.destroy(map.shape(1));
  CHECK(map.tile({0, 0}) == Tile{});
  CHECK(!map.shape(1));
  CHECK(world.refuses(ErrorKind::bad_value, "kind", [&] { map.set_tile({0, 0}, {1}); }));
  GENERATE(true, false) ? world.destroy(map.id()) : world.destroy(map.body());
  CHECK(!world.contains(map.id()));
  CHECK(world.stats().shapes == 0);
  CHECK(world.refuses(ErrorKind::bad_id, "stale", [&] { map.set_tile({0, 0}, {}); }));
}

TEST_CASE("A bad map or edit is refused whole") {
  TestWorld world;
  const TileMap map = add_map(world, {{{}}, TileGrid::of({"##"})});
  const auto refuses = [&](std::string_view words, const TileMapDef& def) {
    return world.refuses(ErrorKind::bad_value, words, [&] { world.create_tile_map(map.body(), def); });
  };
  const TileGrid one = TileGrid::of({"#"});
  CHECK(refuses("kinds is empty", {{}, one}));
  CHECK(refuses("whole rows", {{{}}, {2, {{1}}}}));
  CHECK(refuses("not one of the map's", {{{}}, {1, {{2}}}}));
  CHECK(refuses("flips", {{{}}, {1, {{1, 8}}}}));
  CHECK(refuses("size", {{{}}, one, {1, std::numeric_limits<float>::quiet_NaN()}}));
  CHECK(refuses("kinds[1].outlines[0]", {{{}, {.outlines = {Tiles{{"#"}}}}}, one}));
  CHECK(refuses("friction", {{{.shape = {.friction = -1}}}, one}));
  CHECK(refuses("too small", {{{.outlines = {Box{.size = {0.002f, 0.002f}}}}}, one, {1, 1}, {9e5f, 0}}));
  CHECK(world.refuses(ErrorKind::bad_value, "outside", [&] { map.set_tiles({1, 0}, TileGrid::of({".."})); }));
  CHECK(world.refuses(ErrorKind::bad_value, "kind", [&] { map.set_tiles({0, 0}, {2, {{0}, {9}}}); }));
  CHECK(world.stats().shapes == 1);
  CHECK(map.tile({0, 0}).kind + map.tile({1, 0}).kind == 2);
}

TEST_CASE("A map goes on bit for bit after a restore or a load, edits included") {
  Random random(1);
  TestWorld world, loaded;
  const TileMapId id = add_map(world, {some_kinds(), random_grid(random, 20, 8)}).id();
  const BodyId raft = add_map(world, {some_kinds(), TileGrid::of({"#/-"}, symbols)}, {.position = {5, 14}}).body();
  world.create_image(raft, {.to = {{{100, 0}}}});
  for (int i = 0; i < 15; ++i) world.add_body({.position = {i + 2, 12}}, random.loose_shape(0.4f));
  const auto play = [id](TestWorld& played) {
    Random edits(2);
    played.run(60, [&] {
      played.tile_map(id).set_tiles({edits.integer(0, 17), edits.integer(0, 7)}, random_grid(edits, 3, 1));
    });
    return played.hash();
  };
  play(world);
  Snapshot snapshot;
  world.save(snapshot);
  REQUIRE(loaded.load(snapshot.bytes()).error.empty());
  const std::uint64_t hash = play(world);
  CHECK(play(loaded) == hash);
  world.restore(snapshot);
  CHECK(play(world) == hash);
}

}  // namespace
}  // namespace ledge::test
