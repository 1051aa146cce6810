// Hooks, modules and images.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

// Writes each call in a shared log, and keeps a count in each contact's word and in snapshots.
template <char letter>
struct Probe final : Module {
  Probe(World&, std::string& shared) : log(&shared) {}

  std::string_view name() const override { return own_name; }
  void before_step(float) override { note("before"); }
  void pre_solve(Contact& contact) override {
    note("pre");
    word = contact.word();
    contact.set_word(word + letter);
  }
  void after_step(float) override { note("after"); }
  void body_destroyed(BodyId) override { note("gone"); }
  void origin_shifted(Vec2) override { note("shift"); }
  void note(const std::string& hook) const { *log += own_name + ":" + hook + " "; }

  std::string own_name{letter};
  std::string* log;
  std::uint32_t word = 0;
};

TEST_CASE("Hooks run in their stated order") {
  TestWorld world;
  std::string log;
  world.on_before_step([&](float) { log += "before "; });
  world.on_pre_solve([&](Contact&) { log += "pre "; });
  world.on_after_step([&](float) { log += "after "; });
  CHECK(world.find<Probe<'a'>>() == nullptr);
  const auto& a = world.add<Probe<'a'>>(log);
  const auto& b = world.add<Probe<'b'>>(log);
  CHECK(&world.add<Probe<'a'>>(log) == &a);
  const Shape floor = world.shape(world.shape_of(world.add_floor({.pre_solve = true})));
  floor.set_hooked(b, true);
  floor.set_hooked(a, true);
  const BodyId crate = world.add_box({0, 0.5f});
  world.step(tick);
  CHECK(std::exchange(log, "") == "before a:before b:before a:pre b:pre pre a:after b:after after ");

  world.run(3);
  CHECK(a.word == 3 * 'a');
  CHECK(b.word == 3 * 'b');
  floor.set_hooked(a, false);
  floor.set_pre_solve(false);
  log.clear();
  world.step(tick);
  world.shift_origin({1, 0});
  CHECK(std::exchange(log, "") == "before a:before b:before b:pre a:after b:after after a:shift b:shift ");

  world.body(crate).set_position({0, 0.8f});
  world.run(2);
  world.body(crate).set_position({0, 0.5f});
  world.step(tick);
  CHECK(b.word == 0);
  log.clear();
  world.destroy(crate);
  CHECK(log == "a:gone b:gone ");
}

// A crate of mass 1 that rests on a hooked floor.
struct Hooked {
  explicit Hooked(const std::function<void(Contact&)>& hook) {
    world.add_floor({.pre_solve = true});
    world.on_pre_solve(hook);
  }
  TestWorld world{{.sleep = false}};
  Body crate = world.body(world.add_box({0, 0.25f}, {2, 0.5f}));
};

TEST_CASE("pre_solve is called in every step of a resting contact, and disabling lasts for one") {
  int calls = 0;
  Hooked scene([&](Contact& contact) {
    CHECK(contact.is_enabled());
    CHECK(contact.was_touching() == (calls > 0));
    if (++calls == 30) contact.disable();
  });
  scene.world.run(30);
  CHECK(calls == 30);
  CHECK(scene.crate.velocity().y == near(-10 * tick, 0.01));
  std::vector<Touch> touches;
  scene.crate.contacts(touches);
  CHECK(touches.empty());
  scene.world.run(30);
  CHECK(scene.crate.position().y == near(0.25, 0.005));
}

TEST_CASE("pre_solve sees the contact in the world") {
  BodyId crate;
  Hooked scene([&](const Contact& contact) {
    const float side = contact.body_b() == crate ? 1 : -1;
    CHECK(contact.normal() == near({0, side}, 1e-5));
    CHECK(contact.relative_velocity() == near({3 * side, 0}, 1e-5));
    CHECK(contact.separation() == near(0, 1e-4));
    CHECK(contact.friction() == near(0.6, 1e-5));
    CHECK((side > 0 ? contact.piece_b() : contact.piece_a()).bounds().upper == near({8, 0.5f}, 1e-5));
    for (const Manifold manifold = contact.manifold(); const ManifoldPoint& point : manifold.used()) {
      CHECK(std::abs(point.position.x - 7) == near(1, 1e-4));
    }
    crate = {};
  });
  crate = scene.crate.id();
  scene.crate.set_position({7, 0.25f});
  scene.crate.set_velocity({3, 0});
  scene.world.step(tick);
  CHECK(!crate);
}

TEST_CASE("pre_solve can edit a contact, for one step") {
  bool editing = true;
  SECTION("friction") {
    Hooked scene([&](Contact& contact) {
      if (editing) contact.set_friction(0);
    });
    scene.crate.set_velocity({3, 0});
    scene.world.run(60);
    CHECK(scene.crate.velocity().x == near(3, 1e-3));
    editing = false;
    scene.world.run(60);
    CHECK(scene.crate.velocity().x == near(0, 1e-3));
  }
  SECTION("surface speed, with a cap on the force") {
    Hooked scene([](Contact& contact) {
      contact.set_surface_speed(5);
      contact.set_max_friction_force(2);
    });
    scene.world.run(60);
    CHECK(scene.crate.velocity().x == near(2, 0.05));
    scene.world.run(120);
    CHECK(scene.crate.velocity().x == near(5, 0.01));
  }
  SECTION("restitution") {
    Hooked scene([](Contact& contact) { contact.set_restitution(0.5f); });
    scene.crate.set_velocity({0, -10});
    scene.world.run(2);
    CHECK(scene.crate.velocity().y == near(4.8, 0.3));
  }
  SECTION("points") {
    Hooked scene([](Contact& contact) {
      Manifold manifold = contact.manifold();
      for (ManifoldPoint& point : manifold.points) point.separation += 0.1f;
      contact.set_manifold(manifold);
    });
    scene.world.run(60);
    CHECK(scene.crate.position().y == near(0.15, 0.005));
  }
}

TEST_CASE("before_step and after_step may change anything, even add hooks") {
  TestWorld world;
  BodyId made;
  int later_calls = 0;
  world.on_before_step([&](float dt) {
    CHECK(dt == world.time_step());
    made = world.add_box({0, 0});
    for (int i = 0; i < 10; ++i) world.on_before_step([&](float) { ++later_calls; });
  });
  world.on_after_step([&](float) {
    CHECK(world.body(made).velocity().y == near(-10 * tick, 1e-5));
    world.destroy(made);
  });
  world.run(3);
  CHECK(later_calls >= 30);
  CHECK(world.stats().bodies == 0);
}

TEST_CASE("An image stands where its map says, and passes its contacts back") {
  TestWorld world;
  // The image falls towards +x, on to a wall.
  const BodyId wall = world.add_static({103, 0}, Box{.size = {1, 20}});
  const Body source = world.body(world.add_body({.user_data = 4}, Box{}));
  const Body image = world.body(world.create_image(source.id(), {.to = {.pose = {{100, 0}, pi / 2}}}));
  CHECK(image.source() == source.id());
  CHECK(world.shape(world.shape_of(image.id())).source() == world.shape_of(source.id()));
  CHECK(world.cast_ray({{100, 5}, {100, 0}}).value().body == image.id());
  int begins = 0;
  world.run(120, [&] {
    REQUIRE(image.position() == near(Vec2{100, 0} + perp(source.position()), 1e-3));
    for (const ContactBegin& event : world.events().contact_begin) {
      ++begins;
      CHECK((event.a.body == wall ? event.b : event.a).body == source.id());
    }
  });
  CHECK(begins == 1);
  CHECK(source.position() == near({0, -2}, 0.01));
  CHECK(world.errors_of([&] { image.set_velocity({1, 0}); }).size() == 1);

  image.set_image_map({.to = {.pose = {{99, 0}, pi / 2}}});
  world.run(120);
  CHECK(source.position() == near({0, -3}, 0.01));
  world.destroy(source.id());
  CHECK(!world.contains(image.id()));
}

TEST_CASE("A body and its image on one floor are one touch") {
  TestWorld world;
  world.add_floor();
  const BodyId crate = world.add_box({0, 0.5f});
  const BodyId image = world.create_image(crate, {.to = {.pose = {{10, 0}}}});
  world.step(tick);
  CHECK(world.events().contact_begin.size() == 1);
  world.destroy(image);
  world.step(tick);
  CHECK(world.events().contact_end.empty());
}

TEST_CASE("A blow to an image gives its source the momentum") {
  TestWorld world({.gravity = {0, 0}});
  const Body source = world.body(world.add_ball({0, 0}));
  world.create_image(source.id(), {.to = {.pose = {{50, 0}, pi / 2}}});
  const Body cue = world.body(world.add_body({.position = {50, -3}, .velocity = {0, 4}}, Circle{}, {.restitution = 1}));
  world.run(60);
  CHECK(source.velocity() == near({4, 0}, 0.05));
  CHECK(cue.velocity() == near({0, 0}, 0.05));
}

TEST_CASE("Ahead of an impact a hook sees the right place and speed, and can hand the points back") {
  // A wall with fewer corners than the body is side b of the contact, and otherwise side a.
  const Geometry wall = GENERATE(as<Geometry>(), Segment{{-9, 0}, {9, 0}}, Box{.size = {18, 2}, .center = {0, -1}});
  const auto velocity_after = [&](bool hands_back) {
    TestWorld world({.gravity = {0, 0}});
    world.add_static({0, 0}, wall, {.pre_solve = true});
    const BodyId body = world.add_body({.position = {0, 1}, .velocity = {60, -60}, .angular_velocity = 10},
                                       Box{.size = {0.02f, 0.02f}, .radius = 0.2f}, {.reports = {.hit = true}});
    int calls = 0;
    world.on_pre_solve([&](Contact& contact) {
      ++calls;
      CHECK(contact.manifold().points[0].position == near({0.79f, 0}, 0.03));
      CHECK(glm::dot(contact.relative_velocity(), contact.normal()) == near(-60, 0.3));
      if (hands_back) contact.set_manifold(contact.manifold());
    });
    world.step(tick);
    CHECK(calls == 1);
    REQUIRE(world.events().contact_hit.size() == 1);
    CHECK(world.events().contact_hit[0].speed == near(60, 0.3));
    return world.body(body).velocity();
  };
  CHECK(velocity_after(true) == near(velocity_after(false), 0.01));
}

}  // namespace
}  // namespace ledge::test
