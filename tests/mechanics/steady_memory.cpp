// A steady step takes no memory from anywhere, with every module at work. This counts the program's own `new`.
#include "platform_scenes.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<std::size_t> news = 0;
}  // namespace

void* operator new(std::size_t size) {
  ++news;
  if (void* block = std::malloc(std::max<std::size_t>(size, 1))) return block;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++news;
  return std::malloc(std::max<std::size_t>(size, 1));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

using namespace ledge;
using namespace ledge::test;

TEST_CASE("a steady step with every module allocates nothing") {
  TestWorld world({.sleep = false});
  world.add_floor();
  const BodyId lift = world.add_body({.type = BodyType::kinematic}, Box{.size = {3, 0.2f}});
  world.add<Platforms>().add(lift, {.path = {{10, 1}, {10, 3}}, .speed = 2});
  world.add_box({10, 1.6f});
  world.add<OneWays>().add(world.shape_of(world.add_static({0, 1.2f}, Box{.size = {4, 0.2f}})));
  world.add<Areas>().add(world.shape_of(world.add_static({20, 2}, Box{.size = {4, 4}}, {.sensor = true})),
                         {.density = 2});
  world.add_box({20, 3});
  world.add<Portals>().add({.a = {{-20, 0}, pi / 2}, .b = {{-30, 0}, pi / 2}, .width = 3});
  world.add_ball({-20, 2}, 0.3f);
  const BodyId hero = world.add_body({.position = {0, 0.5f}}, Capsule{{0, -0.2f}, {0, 0.2f}, 0.3f});
  Characters& characters = world.add<Characters>();
  characters.add(hero, {.jump_height = 2});

  std::size_t crossings = 0;
  const auto play = [&] {
    for (int step = 0; step < 600; ++step) {
      if (step % 120 == 0) characters.jump(hero);
      if (step % 120 == 80) world.add<OneWays>().drop(hero);
      world.step(tick);
      crossings += world.add<Portals>().crossings().size();
    }
  };
  play();
  const std::size_t before = news, held = world.stats().memory_bytes;
  crossings = 0;
  play();
  const std::size_t after = news;
  CHECK(before > 0);
  CHECK(after == before);
  CHECK(world.stats().memory_bytes == held);
  CHECK(crossings > 4);
}
