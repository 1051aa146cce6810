// All four mechanics in one level: rollback, step lengths, units and the order of the modules.
#include "platform_scenes.hpp"

#include <array>
#include <numeric>

using namespace ledge;
using namespace ledge::test;

namespace {

struct Setup {
  int rate = 60;
  Vec2 scale{1, 1};  // From metres with y up.
  std::array<int, 4> order{0, 1, 2, 3};
};

// A hero jumps on to a one-way lift, rides it to a ceiling, drops off, and runs through a portal. Elsewhere a pusher
// feeds crates into a second portal, and other platforms reverse, phase and spin.
class Story : public TestWorld {
 public:
  static constexpr int seconds = 8;

  explicit Story(const Setup& setup = {})
      : TestWorld({.units_per_meter = setup.scale.x, .gravity = {0, -10 * setup.scale.y}, .id_seed = 1}),
        setup_(setup) {
    for (const int module : setup.order) {
      if (module == 0) add<Platforms>();
      if (module == 1) add<OneWays>();
      if (module == 2) add<Portals>();
      if (module == 3) add<Characters>();
    }
    const float meter = setup.scale.x;
    wall({40, -1}, {120, 2});

    hero = add_body({.position = to({0, 0.9f})}, Capsule{to({0, -0.5f}), to({0, 0.5f}), 0.4f * meter});
    add<Characters>().add(hero);
    lift = mover({3, 0.2f}, {0, 1.4f}, {0, 9}, {.speed = 2 * meter, .mode = PathMode::once, .delay = 1.5f});
    add<OneWays>().add(shape_of(lift));
    wall({0, 5.5f}, {1.2f, 1});
    wall({7, 3}, {2, 6});
    wall({19, 3}, {2, 6});
    add<Portals>().add({.a = {to({6, 1.5f}), pi}, .b = {to({20, 1.5f}), 0}, .width = 3.2f * meter});

    wall({41, 3}, {2, 6});
    wall({49, 3}, {2, 6});
    wall({54, 3}, {2, 6});
    add<Portals>().add({.a = {to({40, 1}), pi}, .b = {to({50, 1}), 0}, .width = 2.2f * meter});
    pusher =
        mover({1, 0.9f}, {34, 0.5f}, {39.4f, 0.5f}, {.speed = 1.5f * meter, .mode = PathMode::once, .delay = 0.5f});
    for (float x = 35; x < 39; ++x) crates.push_back(crate({x, 0.5f}));

    for (const OnCrush policy : {OnCrush::reverse, OnCrush::phase}) {
      const float x = policy == OnCrush::reverse ? 60 : 66;
      others.push_back(
          mover({3, 0.5f}, {x, 1}, {x, 7},
                {.speed = 2 * meter, .mode = PathMode::once, .easing = Easing::smooth, .on_crush = policy}));
      others.push_back(crate({x, 1.75f}));
      wall({x, 5.5f}, {3, 1});
    }
    const BodyId door = add_body({.type = BodyType::kinematic, .position = to({72, 0.3f})},
                                 Box{.size = meter * Vec2{0.3f, 4}, .center = to({0, 2})});
    add<Platforms>().add(door, {.spin = setup.scale.y > 0 ? -0.5f : 0.5f});
    others.push_back(add_ball(to({75, 0.5f}), 0.5f * meter));
  }

  // One step, with the player's input for it.
  void play() {
    const auto now = [&](float time) { return step_count() == static_cast<std::uint64_t>(time * setup_.rate); };
    if (now(0.5f)) add<Characters>().jump(hero);
    if (now(3.5f)) add<OneWays>().drop(hero);
    if (now(5)) add<Characters>().move(hero, 1);
    if (now(6.5f)) add<Characters>().move(hero, 0);
    step(1 / static_cast<float>(setup_.rate));
  }
  void play_until(float time) {
    while (step_count() < static_cast<std::uint64_t>(time * setup_.rate)) play();
  }
  // In metres, with y up.
  Vec2 at(BodyId id) const { return body(id).position() / setup_.scale; }
  // The state, and the number of each kind of event.
  std::array<std::uint64_t, 7> outcome() {
    const PlatformEvents platforms = add<Platforms>().events();
    return {hash(),
            events().contact_begin.size(),
            events().contact_end.size(),
            platforms.pinch_begin.size(),
            platforms.pinch_end.size(),
            platforms.arrivals.size(),
            add<Portals>().crossings().size()};
  }

  BodyId hero;
  BodyId lift;
  BodyId pusher;
  std::vector<BodyId> crates;
  std::vector<BodyId> others;

 private:
  Vec2 to(Vec2 point) const { return point * setup_.scale; }
  void wall(Vec2 place, Vec2 size) { add_static(to(place), Box{.size = size * setup_.scale.x}); }
  BodyId crate(Vec2 place) { return add_box(to(place), Vec2(setup_.scale.x)); }
  BodyId mover(Vec2 size, Vec2 from, Vec2 end, PlatformDef def) {
    const BodyId id = add_body({.type = BodyType::kinematic}, Box{.size = size * setup_.scale.x});
    def.path = {to(from), to(end)};
    add<Platforms>().add(id, def);
    return id;
  }

  Setup setup_;
};

void check_story(const Setup& setup) {
  Story story(setup);
  story.play_until(3.5f);
  CHECK(story.at(story.hero) == near({0, 5 - 0.02f - 0.9f}, 0.01));
  CHECK(story.at(story.lift).y == near(5 - 0.02 - 1.8 - 0.1, 0.01));
  story.play_until(5);
  CHECK(story.at(story.hero) == near({0, 0.9f}, 0.01));
  story.play_until(Story::seconds);
  CHECK(story.at(story.hero) == near({23, 0.9f}, 0.15));
  CHECK(story.at(story.lift).y == near(9, 1e-3));

  // Three metres beyond the second portal there is a wall, so the fourth crate stays on this side.
  CHECK(story.at(story.crates[3]) == near({52.48f, 0.5f}, 0.025));
  CHECK(story.at(story.crates[0]) == near({39.48f, 0.5f}, 0.025));
  CHECK(story.at(story.pusher).x == near(38.48, 0.01));

  CHECK(story.at(story.others[0]) == near({60, 1}, 1e-3));
  CHECK(story.at(story.others[1]) == near({60, 1.75f}, 0.01));
  CHECK(story.at(story.others[2]) == near({66, 7}, 1e-3));
  CHECK(story.at(story.others[3]) == near({66, 0.5f}, 0.02));
  CHECK(story.at(story.others[4]) == near({75, 0.5f}, 0.01));
}

}  // namespace

TEST_CASE("a level behaves the same at any step length, in metres and in pixels with y down") {
  const int rate = GENERATE(30, 60, 144);
  const Vec2 scale = GENERATE(Vec2{1, 1}, Vec2{32, -32});
  CAPTURE(rate, scale);
  check_story({rate, scale});
}

TEST_CASE("a level behaves the same in any order of adding the modules") {
  Setup setup;
  while (std::ranges::next_permutation(setup.order).found) {
    CAPTURE(setup.order);
    check_story(setup);
  }
}

TEST_CASE("a level that is saved and restored at every step runs as one that is not") {
  Story plain;
  Story rewound;
  Story loaded;
  Snapshot snapshot;
  for (int step = 0; step < 60 * Story::seconds; ++step) {
    CAPTURE(step);
    plain.play();
    rewound.save(snapshot);
    for (int ahead = 0; ahead < 1 + step % 7; ++ahead) rewound.play();
    rewound.restore(snapshot);
    rewound.play();
    REQUIRE(rewound.outcome() == plain.outcome());

    // This world is never at the right step until it has loaded it.
    REQUIRE(loaded.load(snapshot.bytes()));
    loaded.play();
    REQUIRE(loaded.outcome() == plain.outcome());
    loaded.play();
  }
}

TEST_CASE("damaged states of platforms and one-way shapes are refused, or are safe to step") {
  Story story;
  story.play_until(GENERATE(1.75f, 3.52f));
  Snapshot whole;
  story.save(whole);
  Random random(0);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    Module& module = round % 4 != 0 ? static_cast<Module&>(story.add<Platforms>()) : story.add<OneWays>();
    std::vector<std::byte> bytes;
    Writer writer(bytes);
    module.save(writer);
    for (int i = random.integer(1, 4); i > 0; --i) {
      const std::size_t place = random.bits() % bytes.size();
      bytes[place] = static_cast<std::byte>(random.bits());
    }
    Reader reader(bytes);
    if (module.restore(reader)) {
      story.errors_of([&] { story.run(3); });
      REQUIRE(is_finite(story.at(story.lift)));
    } else {
      ++refused;
    }
    story.restore(whole);
  }
  CHECK(refused > 40);
}
