// Saves outlive changes to a game's modules, and show where two runs part.
#include <future>
#include <thread>

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

std::vector<std::byte> file_of(const World& world) {
  Snapshot snapshot;
  world.save(snapshot);
  const std::size_t size = snapshot.size();
  const std::span<const std::byte> bytes = snapshot.bytes();
  CHECK(bytes.size() == size);
  return {bytes.begin(), bytes.end()};
}

// Counts the steps of each contact that it has hooked, in the contact's word.
template <char letter>
struct Tally final : Module {
  explicit Tally(World& /*world*/) {}
  std::string_view name() const override { return {&initial, 1}; }
  void pre_solve(Contact& contact) override { contact.set_word(latest = contact.word() + 1); }
  void save(Writer& out) const override { out.write(latest); }
  bool restore(Reader& in) override { return in.read(latest); }

  static constexpr char initial = letter;
  std::uint32_t latest = 1000;
};

struct Coin {
  bool taken = false;
  BodyId body{};
  double worth = 1;

  friend void list_columns(Columns& column, Coin& coin) {
    column("taken", coin.taken);
    column("body", coin.body);
    column("worth", coin.worth);
  }
};

struct Purse final : Module {
  Purse(World& /*world*/, std::uint32_t writes) : version(writes) {}
  std::string_view name() const override { return "purse"; }
  std::uint32_t save_version() const override { return version; }
  void save(Writer& out) const override { out.write_rows("coins", coins); }
  bool restore(Reader& in) override {
    read_version = in.version();
    return in.read_rows("coins", coins);
  }

  std::uint32_t version, read_version = 0;
  std::vector<Coin> coins;
};

TEST_CASE("Modules are matched by name, with their hooks and words, and a new one starts fresh") {
  TestWorld old({.sleep = false}), patched;
  auto& a = old.add<Tally<'a'>>();
  auto& b = old.add<Tally<'b'>>();
  old.add_floor();
  old.shape(old.shape_of(old.add_box({0, 0.5f}))).set_hooked(a, true);
  old.run(5);
  old.shape(old.shape_of(old.add_box({3, 0.5f}))).set_hooked(b, true);
  old.run(2);
  Snapshot snapshot;
  old.save(snapshot);

  auto& added = patched.add<Tally<'c'>>();
  const auto& new_b = patched.add<Tally<'b'>>();
  const auto& new_a = patched.add<Tally<'a'>>();
  patched.shape(patched.shape_of(patched.add_floor())).set_hooked(added, true);
  patched.add_box({0, 0.5f});
  patched.run(3);
  REQUIRE(added.latest == 3);
  if (GENERATE(true, false)) {
    REQUIRE(patched.load(snapshot.bytes()));
  } else {
    patched.restore(snapshot);
  }
  patched.run(1);
  CHECK(new_a.latest == 8);
  CHECK(new_b.latest == 3);
  CHECK(added.latest == 1000);
}

TEST_CASE("A module reads the version of its part, and a later version is refused by name") {
  TestWorld old, patched;
  Purse& purse = old.add<Purse>(3);
  purse.coins = {{true, old.add_ball({0, 0}), 2.5}, {}, {}};
  const Purse& new_purse = patched.add<Purse>(4);
  REQUIRE(patched.load(file_of(old)));
  CHECK(new_purse.read_version == 3);
  REQUIRE(new_purse.coins.size() == 3);
  CHECK((new_purse.coins[0].taken && !new_purse.coins[1].taken && new_purse.coins[0].worth == 2.5));
  CHECK(patched.contains(new_purse.coins[0].body));
  CHECK_THAT(old.load(file_of(patched)).error, Catch::Contains("version 4 of the module \"purse\""));
}

TEST_CASE("The checksum sees the whole state, and the first difference names it") {
  // Their ids have different seeds, and their modules different orders.
  TestWorld a({.max_simd = Simd::scalar, .id_seed = 1}), b({.threads = 2, .id_seed = 0x8765'4321});
  a.add<Tally<'t'>>();
  BodyId ball, map;
  for (TestWorld* world : {&a, &b}) {
    Purse& purse = world->add<Purse>(1);
    const auto& tally = world->add<Tally<'t'>>();
    map = world->add_static({-500, 0}, Tiles{{"##.", "###"}});
    ball = world->add_ball({0, 9});
    world->shape(world->shape_of(ball)).set_hooked(tally, true);
    add_busy_scene(*world, 60);
    purse.coins = {{}, {.body = ball}};
    world->run(60);
  }
  REQUIRE_THAT(first_difference(file_of(a), file_of(b)), Catch::Equals(""));
  REQUIRE(a.checksum() == b.checksum());

  Snapshot agreed;
  b.save(agreed);
  const auto difference_after = [&](auto change) {
    b.restore(agreed);
    change();
    CHECK(a.checksum() != b.checksum());
    return first_difference(file_of(a), file_of(b));
  };
  CHECK(difference_after([&] { b.body(ball).set_user_data(7); }) ==
        "bodies[2].user_data is 0 in the first save and 7 in the second");
  CHECK(difference_after([&] { b.find<Purse>()->coins[1].worth = 0.5; }) ==
        "in the module \"purse\", coins[1].worth is 1 in the first save and 0.5 in the second");
  CHECK_THAT(difference_after([&] { ++b.find<Tally<'t'>>()->latest; }),
             Catch::StartsWith("in the module \"t\", byte 0"));
  CHECK_THAT(difference_after([&] { b.shape(b.shape_of(map)).set_tile(2, 0, true); }), Catch::Contains("pieces"));
  CHECK_THAT(difference_after([&] { b.set_gravity({1, -10}); }), Catch::StartsWith("world[0].gravity.x"));
  CHECK(difference_after([&] { b.add<Tally<'u'>>(); }) == "the module \"u\" is only in the second save");
  CHECK_THAT(first_difference(file_of(a), {}), Catch::StartsWith("the second save cannot be read"));
}

TEST_CASE("A world can be saved beside other const calls, and not in the middle of a change", "[threads]") {
  struct Stalled final : DebugDraw {
    void piece(const Convex& /*piece*/, DrawRole /*role*/, ShapeId /*shape*/) override {
      begun.set_value();
      released.get_future().wait();
    }
    void line(Vec2 /*from*/, Vec2 /*to*/, DrawRole /*role*/) override {}
    void point(Vec2 /*at*/, DrawRole /*role*/) override {}
    std::promise<void> begun, released;
  } stalled;
  TestWorld world;
  world.add_floor({.pre_solve = true});
  const std::uint64_t checksum = world.checksum();
  std::thread painter([&] { world.draw(stalled); });
  stalled.begun.get_future().wait();
  CHECK(!file_of(world).empty());
  CHECK(world.checksum() == checksum);
  stalled.released.set_value();
  painter.join();

  Snapshot snapshot;
  world.add_box({0, 0.5f});
  world.on_pre_solve([&](Contact& /*contact*/) { world.save(snapshot); });
  CHECK(world.refuses(ErrorKind::wrong_moment, "World::save", [&] { world.step(tick); }));
}

}  // namespace
}  // namespace ledge::test
