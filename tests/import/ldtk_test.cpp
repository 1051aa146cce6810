// Projects of LDtk's.
#include "import/fixture.hpp"

namespace ledge::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Importing, "an IntGrid value is solid unless its name says otherwise") {
  load("cave.ldtk");
  CHECK(scene.world().gravity() == Vec2{0, 400});
  CHECK(at({8, 56}) == "rock");
  CHECK(at({56, 40}) == "?Rope_ladder");
  CHECK(scene.world().find<Areas>()->contains(scene.shape("deepWater")));
  CHECK(scene.world().find<OneWays>()->direction(scene.shape("one_way_planks")) == Vec2{0, -1});
  CHECK(at({152, 24}) == "Terrain");
  CHECK(scene.properties(scene.shape("Terrain"))["@value"].number() == 5);
  load("cave.ldtk", {.kinds = {{"Terrain", "solid"}, {"Terrain:5", "none"}, {"deepwater", "solid"}}});
  CHECK(at({152, 24}).empty());
  CHECK(at({88, 56}) == "deepWater");
  CHECK(at({56, 40}) == "?Rope_ladder");
}

TEST_CASE_METHOD(Importing, "entities keep their pivots, and their fields set keys or are the game's") {
  load("cave.ldtk");
  CHECK(report.warnings.empty());
  CHECK(body("Player").bounds().lower == near({18, 28}, 1e-3));
  CHECK(scene.world().find<Characters>()->def(scene.body("Player")).speed == 80.f);
  std::vector<Property> keys;
  scene.properties(scene.body("Player"))["Keys"].items(keys);
  CHECK(keys.at(1).text() == "blue");
  CHECK(at({8, 44}) == "?Lever");
  CHECK(scene.properties(scene.body("Lever"))["Moves"].text() == "Platform");
  run(60);
  CHECK(body("Platform").position() == near({96, 28}, 0.3));
}

TEST_CASE_METHOD(Importing, "the top of a ladder holds the player, and nothing else") {
  load("cave.ldtk", {.player = Vec2{56, 10}});
  const Body stone = scene.world().body(scene.world().create_body({.position = {50, 8}}));
  scene.world().create_shape(stone.id(), Circle{1});
  run(60);
  CHECK(body("player").bounds().upper.y == near(16, 0.2));
  CHECK(stone.position().y == near(47, 0.2));
}

TEST_CASE_METHOD(Importing, "the levels of one world share a scene, and an option picks another") {
  load("cave.ldtk");
  CHECK(body("Hall/Terrain").position() == Vec2{128, 16});
  CHECK(!scene.body("Cellar"));
  CHECK(!scene.body("Dusk"));
  CHECK_THAT(report.layers.at(3) + report.layers.at(4), Contains("Cellar") && Contains("Night/Dusk"));
  load("cave.ldtk", {.level = "Cellar"});
  CHECK(at({40, 24}) == "rock");
  load("cave.ldtk", {.level = "Night"});
  CHECK(body("Dusk").position() == Vec2{0, 0});
  CHECK(!scene.body("Dawn"));
  CHECK_THAT(fault_of("cave.ldtk", {.level = "Noon"}), Contains("Noon") && Contains("Night/Dawn"));
}

TEST_CASE_METHOD(Importing, "a level file needs its project, and the project its level files") {
  CHECK_THAT(fault_of("parts/hall.ldtkl"), Contains("project \"../parts.ldtk\" is missing"));
  std::filesystem::copy(folder / "cave.ldtk", folder / "parts.ldtk");
  load("parts/hall.ldtkl");
  CHECK(at({136, 24}) == "rock");
  std::filesystem::remove(folder / "parts/hall.ldtkl");
  CHECK_THAT(fault_of("cave.ldtk"), Contains("level file \"parts/hall.ldtkl\" is missing"));
}

}  // namespace
}  // namespace ledge::test
