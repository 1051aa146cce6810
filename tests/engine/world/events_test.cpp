// Contact and sensor events, and a body's list of contacts.

#include "support/fixture.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

// Steps until `happened(events)`, for at most five seconds.
template <class Happened>
void run_until(TestWorld& world, Happened happened) {
  for (int i = 0; i < 300; ++i) {
    world.step(tick);
    if (happened(world.events())) return;
  }
  FAIL("it never happened");
}

bool has_begin(const Events& events) { return !events.contact_begin.empty(); }

TEST_CASE("A body that is destroyed just after its begin gets one end, which still says who it was") {
  TestWorld world;
  world.add_floor();
  const BodyId crate = world.add_body({.position = {0, 1}, .user_data = 5}, Box{}, {.user_data = 6});
  const Party expected{world.shape_of(crate), crate, 6, 5};
  run_until(world, has_begin);
  const ContactBegin begin = world.events().contact_begin[0];
  CHECK(begin.normal == near({0, begin.a == expected ? -1 : 1}, 1e-5));
  world.destroy(crate);
  world.add_box({30, 30});
  CHECK(world.events().contact_begin.size() == 1);
  CHECK(world.events().contact_end.empty());
  world.step(GENERATE(0.f, tick));
  REQUIRE(world.events().contact_end.size() == 1);
  CHECK((world.events().contact_end[0].a == expected || world.events().contact_end[0].b == expected));
  world.step(tick);
  CHECK(world.events().contact_end.empty());
}

TEST_CASE("While one removal is handled another can be made, and both go once") {
  TestWorld world;
  world.add_floor();
  const BodyId first = world.add_box({0, 0.5f}), second = world.add_box({5, 0.5f});
  world.run(5);
  world.destroy(first);
  std::size_t ends = 0;
  world.on_after_step([&](float) {
    ends += world.events().contact_end.size();
    if (ends > 0 && world.contains(second)) world.destroy(second);
  });
  world.run(5);
  CHECK(ends == 2);
  CHECK(world.stats().bodies == 1);
}

TEST_CASE("A teleport into a body, and out of a sensor, raises each event once in the next step") {
  TestWorld world({.gravity = {0, 0}});
  world.add_static({0, 0}, Circle{.radius = 2}, {.sensor = true});
  const Body mover = world.body(world.add_box({0, 0})), left = world.body(world.add_box({1, 0})),
             met = world.body(world.add_box({10, 0}));
  world.run(90);
  REQUIRE(world.stats().awake_bodies == 0);
  mover.set_position({9.2f, 0});
  CHECK(mover.previous_pose().position == mover.position());
  world.step(tick);
  const Events events = world.events();
  CHECK(events.contact_begin.size() == 1);
  CHECK(events.contact_end.size() == 1);
  CHECK(events.sensor_end.size() == 1);
  CHECK(left.is_awake());
  CHECK(met.is_awake());
  world.run(2, [&] { CHECK(world.events().contact_begin.size() + world.events().sensor_end.size() == 0); });
}

TEST_CASE("A slide over many pieces of one shape is one touch, which lasts through sleep") {
  TestWorld world;
  Chain ground;
  for (int x = -2; x < 40; ++x) ground.points.emplace_back(0.5 * x, 0);
  const Shape floor = world.shape(world.shape_of(world.add_static({0, 0}, ground)));
  const Body crate = world.body(world.add_body({.position = {0, 0.25f}, .velocity = {10, 0}}, Box{.size = {1, 0.5f}}));
  Ledger ledger;
  const auto record = [&] { ledger.record(world); };
  world.run(240, record);
  REQUIRE(!crate.is_awake());
  floor.set_filter({.category = 2});
  world.run(5, record);
  world.body(floor.body()).set_type(BodyType::kinematic);
  world.run(5, record);
  CHECK(ledger.begins == 1);
  CHECK(ledger.touching(floor.id(), world.shape_of(crate.id())));
}

TEST_CASE("Editing tiles under a body does not end its touch") {
  TestWorld world;
  const Shape map = world.shape(world.shape_of(world.add_static({0, -1}, Tiles{{"########"}})));
  world.add_box({2, 0.5f});
  run_until(world, has_begin);
  map.set_tile(6, 0, false);
  world.run(3, [&] { CHECK(world.events().contact_begin.size() + world.events().contact_end.size() == 0); });
}

TEST_CASE("A near miss is no touch") {
  TestWorld world({.gravity = {0, 0}});
  world.add_floor();
  const Body crate = world.body(world.add_body({.position = {0, 0.512f}, .velocity = {1, 0}}, Box{}));
  world.run(30, [&] { REQUIRE(!has_begin(world.events())); });
  std::vector<Touch> touches;
  crate.contacts(touches);
  CHECK(touches.empty());
}

TEST_CASE("Events come only on request, but a reported begin always gets its end") {
  const Reports quiet{.touch = false};
  TestWorld world;
  world.add_floor({.reports = quiet});
  const BodyId loud = world.add_box({0, 2}), silent = world.add_box({5, 2}, {1, 1}, {.reports = quiet});
  Ledger ledger;
  const auto record = [&] {
    ledger.record(world);
    REQUIRE(world.events().contact_hit.size() + world.events().contact_impulse.size() == 0);
  };
  world.run(50, record);
  CHECK(ledger.begins == 1);
  world.shape(world.shape_of(loud)).set_reports(quiet);
  world.shape(world.shape_of(silent)).set_reports({});
  for (const BodyId body : {loud, silent}) world.body(body).set_velocity({0, 10});
  world.run(10, record);
  CHECK(ledger.touches.empty());
  CHECK(ledger.unpaired == 0);
}

TEST_CASE("Impulse events add up to the change of momentum") {
  TestWorld world;
  world.add_floor();
  const Body ball = world.body(world.add_body({.position = {0, 2}, .velocity = {4, 0}}, Circle{},
                                              {.restitution = GENERATE(0.f, 0.6f), .reports = {.impulse = true}}));
  Vec2 sum{0, 0};
  world.run(60, [&] {
    for (const ContactImpulse& event : world.events().contact_impulse) {
      const Vec2 on_b = event.normal_impulse * event.normal - event.friction_impulse * perp(event.normal);
      sum += event.b.body == ball.id() ? on_b : -on_b;
    }
  });
  CHECK(sum / ball.mass().mass == near(ball.velocity() - Vec2{4, -10}, 0.2));
}

TEST_CASE("A body lists its contacts from its own side, asleep or not") {
  TestWorld world;
  const BodyId floor = world.add_floor(), lower = world.add_box({0, 0.5f}), upper = world.add_box({0, 1.5f});
  world.run(GENERATE(25, 120));
  std::vector<Touch> touches;
  world.body(lower).contacts(touches);
  REQUIRE(touches.size() == 2);
  for (const Touch& touch : touches) {
    const bool below = touch.body_b == floor;
    CHECK(touch.body_a == lower);
    CHECK(touch.shape_b == world.shape_of(below ? floor : upper));
    CHECK(touch.manifold.normal == near({0, below ? -1 : 1}, 1e-3));
    CHECK(touch.manifold.points[0].position.y == near(below ? 0 : 1, 0.01));
    CHECK(touch.impulse == near((below ? 20 : 10) * tick, 0.01));
  }
  world.body(floor).contacts(touches);
  CHECK(touches.size() == 1);
}

TEST_CASE("A crossing within one step is one begin and one end, whichever of the two moves") {
  for_seeds(60, [](Random& random) {
    const bool sensor_moves = random.chance();
    TestWorld world({.gravity = {0, 0}});
    world.add_static({random.uniform(2, 3), 0}, Box{.size = {0.02f, 4}}, {.sensor = !sensor_moves});
    const BodyDef def{.type = random.pick({BodyType::dynamic, BodyType::kinematic}),
                      .velocity = {random.pick({20.f, 300.f}), 0}};
    world.add_body(def, random.loose_shape(0.05f), {.sensor = sensor_moves});
    std::size_t begins = 0, ends = 0;
    world.run(20, [&] {
      begins += world.events().sensor_begin.size();
      ends += world.events().sensor_end.size();
    });
    CHECK(begins == 1);
    CHECK(ends == 1);
  });
}

TEST_CASE("A teleport across a sensor is no crossing, and sleep in one is no exit") {
  TestWorld world({.gravity = {0, 0}});
  const Shape sensor = world.shape(world.shape_of(world.add_static({0, 0}, Box{}, {.sensor = true})));
  const Body ball = world.body(world.add_ball({-3, 0}));
  Ledger ledger;
  const auto record = [&] { ledger.record(world); };
  world.run(2, record);
  ball.set_position({3, 0});
  world.run(2, record);
  CHECK(ledger.begins == 0);
  ball.set_position({0, 0});
  world.run(90, record);
  CHECK(!ball.is_awake());
  CHECK(ledger.overlaps.size() == 1);
  world.destroy(sensor.id());
  world.run(1, record);
  CHECK(ledger.begins == 1);
  CHECK(ledger.overlaps.empty());
}

}  // namespace
}  // namespace ledge::test
