// The recipes in tools/examples/recipes and the contact events, against what Matter.js and Planck.js give.
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "../../../tools/examples/recipes/elevator.hpp"
#include "../../../tools/examples/recipes/one_way.hpp"
#include "../../../tools/examples/recipes/portal.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

using nlohmann::json;

json golden(const std::string& name) {
  return json::parse(std::ifstream(LEDGE_TEST_DIR "/data/golden/" + name + ".json"));
}
Vec2 vec(const json& pair) { return {pair[0].get<float>(), pair[1].get<float>()}; }
Pose pose(const json& spec) { return {vec(spec["position"]), spec["angle"].get<float>()}; }

// Compares with a case's value for `key`, if it has one.
void check_near(double actual, const json& expected, const std::string& key, const json& margin) {
  CAPTURE(key);
  if (expected.contains(key)) CHECK(actual == near(expected[key].get<double>(), margin.get<double>()));
}

TEST_CASE("The elevator recipe matches Matter.js in every variant") {
  using recipes::Safety;
  const std::map<std::string, Safety> safeties{{"halt", Safety::halt},
                                               {"reverse", Safety::reverse},
                                               {"headroom_ray", Safety::headroom_ray},
                                               {"phase_through", Safety::phase_through}};
  const json file = golden("matter_elevator"), &tolerance = file["tolerance"];
  for (const json& expected : file["cases"]) {
    const std::string variant = expected["variant"];
    const float speed = 60 * expected["speed"].get<float>();
    CAPTURE(variant, speed);
    TestWorld world({.units_per_meter = 100, .gravity = {0, 1000}});
    world.add_static({0, 70}, Box{.size = {800, 100}});
    world.add_static({0, -250}, Box{.size = {800, 100}});
    const BodyId cabin = world.add_body({.type = BodyType::kinematic}, Box{.size = {200, 20}, .center = {0, 10}});
    const BodyId rider = world.add_body({.position = {0, -30}, .locks = {.rotation = true}}, Box{.size = {30, 60}});
    recipes::Elevator elevator{.cabin = cabin,
                               .deck = world.shape_of(cabin),
                               .rider = rider,
                               .safety = safeties.at(variant),
                               .up = {0, -1},
                               .top = 200,
                               .speed = speed,
                               .headroom = 4};
    world.on_before_step([&](float dt) { elevator.before_step(world, dt); });

    std::vector<float> tops{0}, gaps{140};
    int intervention = 0;
    world.run(expected["steps"], [&] {
      if (elevator.blocked && intervention == 0) intervention = static_cast<int>(tops.size());
      tops.push_back(world.body(cabin).position().y);
      gaps.push_back(world.body(rider).position().y + 170);
    });

    check_near(intervention, expected, "intervention_step", tolerance["intervention_step"]);
    check_near(std::ranges::min(gaps), expected, "min_gap", tolerance["min_gap"]);
    check_near(gaps.back(), expected, "final_gap", tolerance["final_gap"]);
    for (const json& sample : expected["platform_top_y_by_step"]) {
      const json& margin = sample[0] < intervention ? tolerance["platform_top_y_before_intervention"]
                                                    : tolerance["platform_top_y_after_intervention"][variant];
      CHECK(tops[sample[0]] == near(sample[1].get<double>(), margin));
    }
    for (const json& sample : expected["riding_gap_by_step"]) {
      CHECK(gaps[sample[0]] == near(sample[1].get<double>(), tolerance["riding_gap"]));
    }
  }
}

TEST_CASE("The one-way recipe matches Planck.js") {
  const json file = golden("planck_one_way"), &tolerance = file["tolerance"];
  for (const json& expected : file["cases"]) {
    const float launch = expected["launch_speed"];
    CAPTURE(launch);
    TestWorld world;
    recipes::make_one_way(world, world.shape_of(world.add_static({0, 5}, Segment{{-2, 0}, {2, 0}})), 0.1f);
    const Body player = world.body(world.add_body(
        {.position = {0, 2}, .velocity = {0, launch}, .locks = {.rotation = true}}, Box{.size = {1, 2}}));
    int step = 1, first_enabled = 0, landing = 0;
    world.on_pre_solve([&](const Contact& contact) {
      if (contact.is_enabled() && first_enabled == 0) first_enabled = step;
      if (contact.is_enabled() && landing == 0 && player.velocity().y <= 0) landing = step;
    });
    float apex = 0;
    world.run(300, [&] {
      ++step;
      apex = std::max(apex, player.position().y);
    });

    const bool lands = expected["ends_on_platform"];
    check_near(player.position().y, expected, "final_y",
               tolerance[lands ? "final_y_on_platform" : "final_y_free_fall"]);
    check_near(apex, expected, "apex_y", tolerance["apex_y"]);
    if (lands) {
      check_near(first_enabled, expected, "first_enabled_step", tolerance["first_enabled_step"]);
      check_near(landing, expected, "landing_step", tolerance["landing_step"]);
    } else {
      CHECK(first_enabled == 0);
    }
  }
}

TEST_CASE("The portal recipe matches Matter.js") {
  const json file = golden("matter_portal"), &tolerance = file["tolerance"];
  for (const json& expected : file["cases"]) {
    const json &in = expected["in"], &out = expected["out"];
    INFO(in.dump());
    TestWorld world({.units_per_meter = 100});
    const Body body = world.body(world.add_body({.position = vec(in["position"]),
                                                 .angle = in["angle"],
                                                 .velocity = 60.f * vec(in["velocity"]),
                                                 .angular_velocity = 60 * in["angular_velocity"].get<float>()},
                                                Circle{.radius = 5}));
    recipes::teleport(body, pose(expected["entry"]), pose(expected["exit"]), 10);
    CHECK(body.position() == near(vec(out["position"]), tolerance["position"]));
    CHECK(wrap_angle(body.angle() - out["angle"].get<float>()) == near(0, tolerance["angle"]));
    CHECK(body.velocity() / 60.f == near(vec(out["velocity"]), tolerance["velocity"]));
    check_near(body.angular_velocity() / 60, out, "angular_velocity", tolerance["angular_velocity"]);
  }
}

TEST_CASE("The portal recipe's sensor catches a body at any speed") {
  const float speed = GENERATE(2.f, 200.f);
  TestWorld world({.gravity = {0, 0}});
  recipes::add_teleporter(world, {{2, 0}, pi}, {{50, 0}, pi / 2}, 2, 1);
  const Body ball = world.body(world.add_body({.velocity = {speed, 0}}, Circle{.radius = 0.1f}));
  world.run(90);
  CHECK(ball.position().x == near(50, 0.01));
  CHECK(ball.velocity() == near({0, speed}, 1e-4 * speed));
}

// What one step raised, in Planck's order. Planck has no speculative contacts, so it calls pre-solve only in a touch.
std::vector<std::string> planck_events(const Events& events, int pre_solves, int& touches) {
  const std::size_t begins = events.contact_begin.size() + events.sensor_begin.size();
  const std::size_t ends = events.contact_end.size() + events.sensor_end.size();
  touches += static_cast<int>(begins) - static_cast<int>(ends);
  std::vector<std::string> names(begins, "begin");
  names.insert(names.end(), touches > 0 ? pre_solves : 0, "pre");
  names.insert(names.end(), events.contact_impulse.size(), "post");
  names.insert(names.end(), ends, "end");
  return names;
}

TEST_CASE("Contact events match Planck.js") {
  const json file = golden("planck_contact_events"), &tolerance = file["tolerance"];
  for (const json& expected : file["cases"]) {
    const std::string name = expected["name"];
    CAPTURE(name);
    TestWorld world({.sleep = false});
    world.add_static({0, -0.5f}, Box{.size = {20, 1}}, {.sensor = name == "ground_is_sensor"});
    const Body body = world.body(world.add_body({.position = {0, expected["start_y"].get<float>()}},
                                                expected["shape"] == "box" ? Geometry(Box{}) : Circle{},
                                                {.density = expected["density"],
                                                 .restitution = expected["restitution"],
                                                 .pre_solve = true,
                                                 .reports = {.impulse = true}}));
    int pre_solves = 0, touches = 0, step = 0;
    world.on_pre_solve([&](Contact& contact) {
      ++pre_solves;
      if (name == "disabled_in_every_pre_solve") contact.disable();
    });

    std::vector<std::string> last;
    std::string history;
    std::map<std::string, int> counts, first_step;
    float apex = 0;
    const auto record = [&] {
      ++step;
      last = planck_events(world.events(), std::exchange(pre_solves, 0), touches);
      for (const std::string& event : last) {
        history += event + " ";
        if (counts[event]++ == 0) first_step[event] = step;
      }
      if (counts["end"] > 0) apex = std::max(apex, body.position().y);
    };
    world.run(expected["steps"], record, 1 / expected.value("steps_per_second", 60.f));

    const std::map<std::string, std::string> patterns{{"begin (pre+ post)+ end", "begin ((pre )+post )+end "},
                                                      {"begin (pre+ post)+", "begin ((pre )+post )+"},
                                                      {"begin pre+ end", "begin (pre )+end "},
                                                      {"begin end", "begin end "}};
    if (expected.contains("pattern")) CHECK_THAT(history, Catch::Matches(patterns.at(expected["pattern"])));
    for (const auto& [event, count] : expected.value("counts", std::map<std::string, int>()))
      CHECK(counts[event] == count);
    CHECK(last == expected.value("events_in_last_step", last));
    check_near(touches, expected, "begin_minus_end", 0);
    check_near(first_step["begin"], expected, "begin_step", tolerance["begin_step"]);
    check_near(first_step["end"], expected, "end_step", tolerance["end_step"]);
    check_near(apex, expected, "rebound_apex_y", tolerance["rebound_apex_y"]);
    check_near(body.position().y, expected, "final_y", tolerance["final_y"]);
    if (!expected.contains("mass")) continue;
    REQUIRE(world.events().contact_impulse.size() == 1);
    CHECK(body.mass().mass / expected["mass"].get<double>() == near(1, tolerance["mass_relative"]));
    CHECK(world.events().contact_impulse[0].normal_impulse / expected["normal_impulse"].get<double>() ==
          near(1, tolerance["normal_impulse_relative"]));
  }
}

}  // namespace
}  // namespace ledge::test
