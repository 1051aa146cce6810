// Files that releases wrote, each beside a list of what its world held. None of them is ever made again.
// The .ledge files are the bundled scenes in mid-run, with fewer copies in avalanche and pyramid, and a script.
#include <set>

#include "inventory.hpp"
#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

const std::filesystem::path saves_folder = data_folder / "saves";

struct KeptWorld : TestWorld {
  explicit KeptWorld(const std::string& name) {
    const std::string bytes = read_text(saves_folder / (name + ".bin"));
    REQUIRE_THAT(load(std::as_bytes(std::span(bytes))).error, Catch::Equals(""));
  }

  // By the order of creation, from 1.
  BodyId nth(std::uint32_t index) const {
    std::vector<BodyId> all;
    bodies(all);
    const auto found = std::ranges::find(all, index, &BodyId::index);
    return found != all.end() ? *found : BodyId{};
  }

  Platforms& platforms = add<Platforms>();
  OneWays& one_ways = add<OneWays>();
  Portals& portals = add<Portals>();
  Characters& characters = add<Characters>();
  Frost& frost = add<Frost>();
};

// The shapes that touch, and whose touches are reported.
std::set<std::pair<ShapeId, ShapeId>> touches_of(const World& world) {
  std::set<std::pair<ShapeId, ShapeId>> pairs;
  std::vector<BodyId> bodies;
  std::vector<Touch> touches;
  world.bodies(bodies);
  for (const BodyId body : bodies) {
    world.body(body).contacts(touches);
    for (const Touch& touch : touches) {
      if (world.shape(touch.shape_a).reports().touch) pairs.emplace(touch.shape_a, touch.shape_b);
    }
  }
  return pairs;
}

void check_whole(World& world, const std::filesystem::path& file) {
  REQUIRE(Inventory(world).text() == read_text(std::filesystem::path(file).replace_extension(".txt")));
  const auto touches = touches_of(world);
  world.step(tick);
  for (const ContactBegin& begin : world.events().contact_begin)
    CHECK(!touches.contains({begin.a.shape, begin.b.shape}));
  for (int step = 0; step < 60; ++step) world.step(tick);
}

TEST_CASE("every kept save opens whole, and no touch begins again") {
  int opened = 0;
  for (const auto& entry : std::filesystem::directory_iterator(saves_folder)) {
    const std::filesystem::path& file = entry.path();
    CAPTURE(file);
    if (file.extension() == ".bin") {
      KeptWorld world(file.stem().string());
      check_whole(world, file);
      ++opened;
    } else if (file.extension() == Scene::saved_extension) {
      Scene scene = strict_scene();
      REQUIRE_THAT(scene.load(file).error, Catch::Equals(""));
      check_whole(scene.world(), file);
      ++opened;
    }
  }
  CHECK(opened >= 19);
}

TEST_CASE("a kept scene knows its names, and goes on with its script") {
  Scene scene = strict_scene();
  REQUIRE(scene.load(saves_folder / "v1_script.ledge"));
  CHECK(!scene.body("gone"));
  CHECK(!scene.joint("pin"));
  CHECK(scene.portal("door"));
  CHECK(scene.world().joint(scene.joint("rod")).body_b() == scene.body("second"));
  CHECK(scene.number(scene.body("second")) == 4);
  CHECK(scene.color(scene.shape("skin")) == 0x102030);
  CHECK(scene.color(scene.shape("hat")) == 0x708090);
  run_to(scene, 30);
  CHECK(scene.world().body(scene.body("first")).velocity() == near({2, 0}, 1e-4));
  CHECK(scene.world().stats().shapes == 5 + 4);  // With the portal's rims.
}

TEST_CASE("what slept in a kept save sleeps on, and still wakes and lands") {
  KeptWorld world("v1_sleepers");
  const std::uint64_t hash = world.hash();
  world.step(tick);
  CHECK(world.events().contact_end.size() == 2);  // Of two bodies that were destroyed just before the save.
  world.run(60, [&] { REQUIRE(world.events().contact_begin.size() + world.events().sensor_begin.size() == 0); });
  CHECK(world.hash() == hash);

  const Body top = world.body(world.nth(6)), unpaired = world.body(world.nth(14));
  top.wake();
  unpaired.wake();
  world.run(90, [&] { REQUIRE(world.events().contact_end.size() + world.events().sensor_end.size() == 0); });
  CHECK(top.position() == near({0, 3.5f}, 0.02));
  CHECK(unpaired.position() == near({-15, 1.5f}, 0.02));
  CHECK(world.stats().awake_bodies == 0);
}

TEST_CASE("a kept body that was half through a portal comes out") {
  KeptWorld world("v1_half_through_portal");
  std::vector<Passage> passages;
  world.portals.passages(passages);
  const Body crate = world.body(passages.at(0).body);
  std::size_t crossings = 0;
  world.run(60, [&] { crossings += world.portals.crossings().size(); });
  CHECK(crossings == 1);
  CHECK(crate.position() == near({52.8f, 0}, 0.01));
}

TEST_CASE("a kept pinch holds, and ends once") {
  KeptWorld world("v1_pinched_platform");
  const BodyId lift = world.nth(2);
  const Vec2 held = world.body(lift).position();
  world.run(10, [&] { REQUIRE(world.platforms.events().pinch_begin.empty()); });
  CHECK(world.body(lift).position() == near(held, 0.01));
  world.destroy(world.nth(3));
  int ends = 0;
  world.run(30, [&] {
    for (const Pinch& pinch : world.platforms.events().pinch_end) ends += pinch.platform == lift ? 1 : 0;
  });
  CHECK(ends == 1);
  CHECK(world.body(lift).position().y > held.y + 0.5f);
}

TEST_CASE("a kept game module has its state, its hooks and its words") {
  KeptWorld world("v1_game_module");
  const Body slider = world.body(world.frost.chilled.at(0));
  world.run(5);
  CHECK(world.frost.oldest == 20);
  const float speed = slider.velocity().x;
  world.run(20);
  CHECK(slider.velocity().x == near(speed, 1e-3));
}

TEST_CASE("kept tiles can be read and edited") {
  KeptWorld world("v1_pixels");
  const Shape tiles = world.shape(world.shape_of(world.nth(1)));
  CHECK(tiles.tile(10, 1));
  CHECK(!tiles.tile(9, 1));
  tiles.set_tile(9, 1, true);
  CHECK(tiles.tile(9, 1));
}

}  // namespace
}  // namespace ledge::test
