// Taking a lambda out of the step again.
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("A hook that is removed is not called again, and the others are") {
  TestWorld world;
  world.add_floor({.pre_solve = true});
  const Body box = world.body(world.add_body({.position = {0, 0.5f}, .can_sleep = false}, Box{}));
  int solves = 0;
  const HookId opener = world.on_pre_solve([](Contact& contact) { contact.disable(); });
  world.on_pre_solve([&](Contact&) { ++solves; });
  world.remove_hook(opener);
  world.run(30);
  CHECK(solves == 30);
  CHECK(box.position().y == near(0.5, 0.005));

  CHECK(world.refuses(ErrorKind::bad_id, "removed already", [&] { world.remove_hook(opener); }));
  CHECK(world.refuses(ErrorKind::bad_id, "remove_hook", [&] { world.remove_hook({}); }));
  TestWorld other;
  other.on_after_step([](float) {});
  CHECK(other.refuses(ErrorKind::bad_id, "this world's", [&] { other.remove_hook(opener); }));
}

TEST_CASE("A hook may remove itself and the next one while it runs") {
  TestWorld world;
  std::string calls;
  HookId first, second;
  first = world.on_before_step([&, word = std::string(40, 'a')](float) {
    world.remove_hook(first);
    world.remove_hook(second);
    calls += word.front();
  });
  second = world.on_before_step([&](float) { calls += 'b'; });
  world.on_after_step([&](float) { calls += 'c'; });
  world.run(2);
  CHECK(calls == "acc");
}

}  // namespace
}  // namespace ledge::test
