// A scene's names and script follow its world through rollback and files.
#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("a scene can be rolled back across additions and removals") {
  Scene scene = parsed(read_text(data_folder / "every_key.json"));
  run_to(scene, 5);
  const BodyId first_ghost = scene.body("ghost");
  Snapshot snapshot;
  scene.world().save(snapshot);
  run_to(scene, 60);
  const std::uint64_t hash = scene.world().hash();

  scene.world().restore(snapshot);
  CHECK(scene.body("ghost") == first_ghost);
  CHECK(!scene.shape("knob"));
  run_to(scene, 60);
  CHECK(scene.world().hash() == hash);
}

TEST_CASE("a saved scene continues exactly, and does no action twice") {
  const std::uint64_t step = GENERATE(0, 10, 20, 35);
  Scene scene = parsed(read_text(data_folder / "every_key.json"));
  run_to(scene, step);
  REQUIRE(scene.run_script());
  Scene copy = strict_scene();
  REQUIRE_THAT(copy.resume(scene.save()).error, Catch::Equals(""));
  run_to(scene, 60);
  run_to(copy, 60);
  CHECK(copy.world().hash() == scene.world().hash());
  CHECK(copy.body("ghost") == scene.body("ghost"));
}

TEST_CASE("a saved scene that is cut short or damaged is refused") {
  Scene scene = parsed(R"({"version": 1, "bodies": [{"name": "ball", "shapes": [{"circle": 1}]}]})");
  const std::vector<std::byte> saved = scene.save();
  run_to(scene, 3);
  for (std::size_t size = 0; size < saved.size(); size += 1 + size / 16) CHECK(!scene.resume({saved.data(), size}));
  // Every byte up to the world's, and a sample of those.
  for (std::size_t at = 0; at < saved.size(); at += at < 150 ? 1 : 37) {
    std::vector<std::byte> damaged = saved;
    damaged[at] ^= std::byte{1} << at % 8;
    REQUIRE(!scene.resume(damaged));
  }
  CHECK(scene.world().step_count() == 3);
}

TEST_CASE("a scene is not replaced from inside its own world") {
  const std::string level = R"({"version": 1, "bodies": []})";
  std::vector<std::string> errors;
  std::optional<Scene> scene;
  const auto go_to_next_level = [&](auto&& /*argument*/) { errors.push_back(scene->parse(level).error); };
  scene.emplace(WorldDef{.on_error = go_to_next_level});
  REQUIRE(scene->parse(level));
  scene->world().on_after_step(go_to_next_level);
  REQUIRE(scene->step());
  scene->world().destroy(BodyId{});
  REQUIRE(errors.size() == 2);
  for (const std::string& error : errors) CHECK_THAT(error, Catch::Contains("inside a hook"));
  CHECK(scene->parse(level));
}

TEST_CASE("the script skips what the game has destroyed") {
  Scene scene = parsed(R"({"version": 1, "bodies": [{"name": "a"}, {"name": "b"}],
    "script": [{"step": 1, "body": "a", "impulse": [1, 0]}, {"step": 1, "remove": ["a", "b"]}]})");
  scene.world().destroy(scene.body("a"));
  run_to(scene, 2);
  CHECK(!scene.body("b"));
}

TEST_CASE("the game's own errors go to its handler") {
  int errors = 0;
  Scene scene({.on_error = [&](const Error& /*error*/) { ++errors; }});
  REQUIRE(scene.parse(R"({"version": 1, "bodies": []})"));
  scene.world().destroy(BodyId{});
  CHECK(errors == 1);
}

}  // namespace
}  // namespace ledge::test
