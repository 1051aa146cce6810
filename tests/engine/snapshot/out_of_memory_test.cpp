// Memory runs out at every possible moment of a load, a restore and a step.
#include <atomic>
#include <memory_resource>
#include <new>

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

// Grants so many requests, and then none.
struct Rationed final : std::pmr::memory_resource {
  static constexpr long plenty = 1'000'000'000;
  std::atomic<long> left = plenty;

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (left-- <= 0) throw std::bad_alloc();
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

template <char letter>
struct Notes final : Module {
  explicit Notes(World& world) : notes(&world.allocator()) {}
  std::string_view name() const override { return {&initial, 1}; }
  void save(Writer& out) const override { out.write_rows("notes", notes); }
  bool restore(Reader& in) override { return in.read_rows("notes", notes); }

  static constexpr char initial = letter;
  std::pmr::vector<int> notes;
};

void fill(TestWorld& world, int count) {
  world.add<Notes<'a'>>().notes.assign(static_cast<std::size_t>(count), count);
  world.add<Notes<'b'>>().notes.assign(static_cast<std::size_t>(count), count);
  add_busy_scene(world, count);
}

// Whether memory ran out in `work`.
bool runs_out(Rationed& memory, long ration, auto work) {
  memory.left = ration;
  bool ran_out = false;
  try {
    work();
  } catch (const std::bad_alloc&) {
    ran_out = true;
  }
  memory.left = Rationed::plenty;
  return ran_out;
}

TEST_CASE("A load that runs out of memory leaves the world as it was") {
  Rationed memory;
  TestWorld source, world({.allocator = &memory});
  fill(source, 50);
  fill(world, 5);
  source.run(20);
  Snapshot snapshot;
  source.save(snapshot);
  for (long ration = 0;; ++ration) {
    const std::uint64_t before = world.checksum();
    Status status;
    REQUIRE(!runs_out(memory, ration, [&] { status = world.load(snapshot.bytes()); }));
    if (status) break;
    REQUIRE(status.error == "out of memory");
    REQUIRE(world.checksum() == before);
    world.step(tick);
  }
  CHECK(world.step_count() == 20);
  CHECK(world.checksum() == source.checksum());
}

TEST_CASE("After a step or restore runs out of memory, calls are refused until a restore or a load", "[threads]") {
  const int threads = GENERATE(1, 3);
  TestWorld source;
  fill(source, threads == 1 ? 30 : 900);
  std::vector<BodyId> bodies;
  source.bodies(bodies);
  Snapshot start;
  source.save(start);
  source.run(3);

  int failures = 0;
  for (long ration = 0;; ration += threads == 1 ? 1 : 7, ++failures) {
    CAPTURE(ration);
    Rationed memory;
    TestWorld world({.threads = threads, .allocator = &memory});
    world.add<Notes<'a'>>();
    world.add<Notes<'b'>>();
    if (!runs_out(memory, ration, [&] { world.restore(start), world.run(3); })) break;

    const auto is_refused = [&](auto call) { return world.refuses(ErrorKind::wrong_moment, "out of memory", call); };
    Snapshot wreck;
    REQUIRE(is_refused([&] { world.step(tick); }));
    REQUIRE(is_refused([&] { world.create_body(); }));
    REQUIRE(is_refused([&] { world.body(bodies[0]).position(); }));
    REQUIRE(is_refused([&] { world.cast_ray({{0, 10}, {0, -20}}); }));
    REQUIRE(is_refused([&] { world.save(wreck); }));
    REQUIRE(is_refused([&] { world.hash(); }));
    if (failures % 2 == 0) {
      world.restore(start);
    } else {
      REQUIRE(world.load(start.bytes()));
    }
    world.run(3);
    REQUIRE(world.checksum() == source.checksum());
  }
  CHECK(failures > 10);
}

}  // namespace
}  // namespace ledge::test
