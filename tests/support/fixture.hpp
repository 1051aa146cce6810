// What most tests need: a world that fails the test on an error, and short ways to fill and run it.
#pragma once

#include <ledge/engine.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/random.hpp"

template <>
struct Catch::StringMaker<ledge::Vec2> {
  static std::string convert(ledge::Vec2 v) { return "(" + std::to_string(v.x) + ", " + std::to_string(v.y) + ")"; }
};

template <class Tag>
struct Catch::StringMaker<ledge::Id<Tag>> {
  static std::string convert(ledge::Id<Tag> id) {
    return std::to_string(id.index) + "#" + std::to_string(id.generation);
  }
};

namespace ledge::test {

/// The usual step, in seconds.
inline constexpr float tick = 1 / 60.f;

/// `CHECK(value == near(2, 0.01))`.
inline Approx near(double value, double margin) { return Approx(value).epsilon(0).margin(margin); }

/// `CHECK(position == near({0, 2}, 0.01))`.
struct NearPoint {
  Vec2 point;
  double margin;

  friend bool operator==(Vec2 actual, const NearPoint& wanted) {
    return glm::distance(actual, wanted.point) <= wanted.margin;
  }
  friend std::ostream& operator<<(std::ostream& out, const NearPoint& wanted) {
    return out << "within " << wanted.margin << " of " << Catch::StringMaker<Vec2>::convert(wanted.point);
  }
};
inline NearPoint near(Vec2 point, double margin) { return {point, margin}; }

/// The vector of that length and angle.
inline Vec2 polar(float length, float angle) { return Rotation::of(angle) * Vec2{length, 0}; }

/// Runs `body(random)` for seeds from 0 to `count - 1`, and names the seed in any failure.
template <class Body>
void for_seeds(int count, Body body) {
  for (int seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    Random random(static_cast<std::uint64_t>(seed));
    body(random);
  }
}

/// An `Error` that owns its texts.
struct RecordedError {
  ErrorKind kind;
  std::string call;
  std::string cause;
};

/// A base of `TestWorld`, so that it is ready before the world.
struct ErrorLog {
  std::vector<RecordedError>* recording = nullptr;
  bool may_blow_up = false;
};

/// A world whose errors fail the test, except within `errors_of`.
class TestWorld : private ErrorLog, public World {
 public:
  explicit TestWorld(WorldDef def = {}) : World(reporting_to(*this, std::move(def))) {}

  /// For worlds with random joints, some of which no solver could hold.
  void allow_blow_ups() { may_blow_up = true; }

  /// The errors that `action` raises.
  template <class Action>
  std::vector<RecordedError> errors_of(Action action) {
    std::vector<RecordedError> errors;
    std::vector<RecordedError>* const outer = std::exchange(recording, &errors);
    action();
    recording = outer;
    return errors;
  }
  /// Whether `action` raises just one error, of that kind, with `words` in its call or cause.
  template <class Action>
  bool refuses(ErrorKind kind, std::string_view words, Action action) {
    const std::vector<RecordedError> errors = errors_of(action);
    if (errors.size() == 1 && errors[0].kind == kind &&
        (errors[0].call + ": " + errors[0].cause).find(words) != std::string::npos) {
      return true;
    }
    for (const RecordedError& error : errors) UNSCOPED_INFO(error.call << ": " << error.cause);
    return false;
  }

  /// A body with one shape.
  BodyId add_body(const BodyDef& def, const Geometry& geometry, const ShapeDef& shape = {}) {
    const BodyId id = create_body(def);
    create_shape(id, geometry, shape);
    return id;
  }
  /// A static body with one shape.
  BodyId add_static(Vec2 position, const Geometry& geometry, const ShapeDef& shape = {}) {
    return add_body({.type = BodyType::static_, .position = position}, geometry, shape);
  }
  /// A dynamic box.
  BodyId add_box(Vec2 position, Vec2 size = {1, 1}, const ShapeDef& shape = {}) {
    return add_body({.position = position}, Box{.size = size}, shape);
  }
  /// A dynamic circle.
  BodyId add_ball(Vec2 position, float radius = 0.5f, const ShapeDef& shape = {}) {
    return add_body({.position = position}, Circle{.radius = radius}, shape);
  }
  /// A static slab, 200 wide and 2 deep, whose top is y = 0.
  BodyId add_floor(const ShapeDef& shape = {}) { return add_static({0, -1}, Box{.size = {200, 2}}, shape); }

  /// A body's oldest shape.
  ShapeId shape_of(BodyId id) const {
    std::vector<ShapeId> shapes;
    body(id).shapes(shapes);
    return shapes.at(0);
  }

  /// Takes that many steps.
  void run(int steps, float dt = tick) {
    run(
        steps, [] {}, dt);
  }
  /// Takes that many steps, and calls `after_each()` after each.
  template <std::invocable AfterEach>
  void run(int steps, AfterEach after_each, float dt = tick) {
    for (int i = 0; i < steps; ++i) {
      step(dt);
      after_each();
    }
  }

 private:
  static WorldDef reporting_to(ErrorLog& log, WorldDef def) {
    def.on_error = [&log](const Error& error) {
      if (log.may_blow_up && error.kind == ErrorKind::blown_up) return;
      if (log.recording == nullptr) {
        FAIL_CHECK("unexpected error from " << error.call << ": " << error.cause);
      } else {
        log.recording->push_back({error.kind, std::string(error.call), std::string(error.cause)});
      }
    };
    return def;
  }
};

}  // namespace ledge::test
