// Where a world's memory comes from, and when.
#include <atomic>
#include <memory_resource>

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

class CountingResource final : public std::pmr::memory_resource {
 public:
  std::atomic<std::size_t> calls = 0, held = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    ++calls;
    held += bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    held -= bytes;
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

TEST_CASE("A world takes its memory from its allocator, counts it, and gives it all back") {
  CountingResource memory;
  {
    TestWorld world({.allocator = &memory});
    add_busy_scene(world, 500);
    world.run(60);
    CHECK(memory.held > 50'000);
    CHECK(static_cast<double>(world.stats().memory_bytes) == near(static_cast<double>(memory.held), 20'000));
  }
  CHECK(memory.held == 0);
}

TEST_CASE("A steady step allocates nothing", "[threads]") {
  CountingResource memory;
  TestWorld world({.sleep = false, .threads = GENERATE(1, 3), .allocator = &memory, .adaptive_threads = false});
  world.add_floor({.pre_solve = true, .reports = {.impulse = true}});
  world.add_static({0, 0}, Box{.size = {50, 3}}, {.sensor = true});
  for (int i = 0; i < 1500; ++i) world.add_box({1.5 * (i % 100) - 75, 0.5 + i / 100 % 15 * 1.0});
  world.create_joint({}, world.add_box({0, 30}), Revolute{.anchor = {0, 35}, .motor = {3, 1000}});
  world.on_pre_solve([](Contact& contact) { contact.set_word(contact.word() + 1); });
  world.run(200);
  const std::size_t before = memory.calls;
  world.run(200);
  CHECK(memory.calls == before);
}

TEST_CASE("The room that one burst of pairs took is given back") {
  TestWorld world({.gravity = {0, 0}, .sleep = false});
  for (int i = 0; i < 400; ++i) world.add_body({}, Box{}, {.filter = {.group = -1}});  // 80,000 pairs, all refused.
  const BodyId drifter = world.add_body({.position = {0, 10}, .velocity = {10, 0}}, Box{});
  world.run(2);
  const std::size_t burst = world.stats().memory_bytes;
  world.run(600);
  REQUIRE(world.body(drifter).is_awake());
  CHECK(world.stats().memory_bytes < burst - 500'000);
}

TEST_CASE("Creating and destroying without end takes bounded memory") {
  const bool stepping = GENERATE(false, true);
  TestWorld world;
  world.add_floor();
  const auto cycle = [&](int times) {
    for (int i = 0; i < times; ++i) {
      const BodyId a = world.add_box({i % 50, 0.5f}),
                   b = world.add_body({.position = {i % 50, 1}}, Tiles{{"#.#", "###"}});
      world.create_joint(a, b, Weld{});
      if (stepping) world.step(tick);
      world.destroy(a);
      world.destroy(b);
    }
    return world.stats().memory_bytes;
  };
  const std::size_t early = cycle(2000);
  CHECK(cycle(20'000) <= early + early / 4);
}

}  // namespace
}  // namespace ledge::test
