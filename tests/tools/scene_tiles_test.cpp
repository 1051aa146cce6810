// Tile maps and changes of geometry in scene files.
#include <ledge/scene.hpp>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

std::string scene_with(const std::string& map, const std::string& rest = "") {
  return R"({"version": 1, "bodies": [{"type": "static", "tile_maps": [)" + map + "]}]" + rest + "}";
}

TEST_CASE("a scene's tile map has its kinds, flips and names, and the script edits it") {
  Scene scene;
  const Status status = scene.parse(scene_with(
      R"({"size": [16, 8], "origin": [0, 100], "rows": ["é/L", "#."], "kinds": {
        "L": {"like": "/", "flip_x": true}, "#": {"name": "plank", "one_way": true}, "é": {"name": "coin", "sensor": true},
        "/": {"name": "slope", "friction": 0, "outlines": [{"polygon": [[0, 8], [16, 8], [16, 0]]}]}}})",
      R"(, "world": {"gravity": [0, 10]},
      "script": [{"step": 0, "shape": "slope", "fill": [[0, 0]], "flip_y": true, "clear": [[1, 0], [0, 1]]}])"));
  REQUIRE(status.error.empty());
  const ConstShape slope = scene.world().shape(scene.shape("slope"));
  const ConstTileMap map = scene.world().tile_map(slope.tile_map());
  CHECK(slope.material().friction == 0);
  CHECK(scene.world().find<OneWays>()->contains(scene.shape("plank")));
  CHECK(map.center_of({0, 1}) == Vec2{8, 112});
  TileGrid grid;
  map.tiles(grid);
  CHECK((grid.tiles == std::vector<Tile>{{2}, {3}, {3, Tile::flip_x}, {1}, {}, {}}));
  REQUIRE(scene.step());
  map.tiles(grid);
  CHECK((grid.tiles == std::vector<Tile>{{3, Tile::flip_y}, {}, {3, Tile::flip_x}, {1}, {}, {}}));
}

TEST_CASE("the script changes a shape's geometry") {
  Scene scene;
  REQUIRE(scene.parse(R"({"version": 1, "bodies": [{"name": "ball", "shapes": [{"name": "skin", "circle": 1}]}],
    "script": [{"step": 0, "shape": "skin", "box": [2, 3]}]})"));
  REQUIRE(scene.step());
  CHECK(scene.world().body(scene.body("ball")).mass().mass == near(6, 1e-5));
}

TEST_CASE("a fault in a tile map names its place and cause") {
  const auto [map, words] = GENERATE(table<std::string, std::string>({
      {R"({"rows": ["#x"], "kinds": {"#": {}}})", R"(rows[0]: "x" in column 1 is not in "kinds")"},
      {R"({"rows": ["#"], "kinds": {"##": {}}})", "one character"},
      {R"({"rows": ["#"], "kinds": {".": {}}})", "empty cell"},
      {R"({"rows": ["#"], "kinds": {"#": {}, "#": {}}})", "repeated"},
      {R"({"rows": ["#"], "kinds": {"#": {"like": "#"}}})", "the character of a kind"},
      {R"({"rows": ["#"], "kinds": {"#": {"fiction": 1}}})", "fiction"},
      {R"({"rows": ["#"], "kinds": {"#": {"outlines": [{"circle": 0}]}}})", "outlines[0]: radius"},
      {R"({"rows": [], "kinds": {"#": {}}})", "a row and a column"},
      {R"({"rows": ["."], "kinds": {}})", "kinds is empty"},
  }));
  CHECK_THAT(Scene().parse(scene_with(map)).error, Catch::Contains(words));
}

}  // namespace
}  // namespace ledge::test
