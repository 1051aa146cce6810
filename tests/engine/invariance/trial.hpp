// A random scene that can be built in many ways, and a check that two of them move alike.
#pragma once

#include "support/fixture.hpp"

#include <array>
#include <functional>
#include <vector>

namespace ledge::test::invariance {

/// A strip of ground with a body thrown on to it, in metres with y up.
struct Trial {
  static constexpr int columns = 12;  // Each a metre wide, from x = 0.
  static constexpr int steps = 45;

  explicit Trial(Random& random);

  bool stepped;                       ///< All its heights are whole, so tiles can make it.
  std::array<Vec2, columns> heights;  ///< Of each column's left and right ends, over a base at y = 0.
  float friction;
  Geometry shape;
  BodyDef body;
  ShapeDef material;
  Vec2 push;  ///< An acceleration that acts throughout, beside gravity.
};

/// One way to build a trial. None of these should matter.
struct Build {
  enum class Cut { outline, chain, parts, tiles };

  Cut cut = Cut::outline;
  bool many_bodies = false;
  float kinematic_share = 0;
  Vec2 drift{0, 0};  ///< A velocity that everything has. It needs every body of the ground to be kinematic.
  float hooked_share = 0;
  bool idle_module = false;
  bool mixed_filters = false;
  bool by_setters = false;    ///< In a random order, instead of in definitions.
  bool idle_setters = false;  ///< Before every step, each is given the present value.
  bool mirrored = false;
  float turn = 0;
  float units_per_meter = 1;
  Vec2 origin{0, 0};
};

constexpr float tolerance = 0.01f;  // Metres.
// A scene counts as predictable while a nudge, or more substeps, move it by no more than this.
constexpr float nudge = 0.003f;
constexpr float max_spread = 0.002f;
// Metres a second. A body that bounces, or tumbles on its corners, is chaotic from its first blow that is harder.
constexpr float max_blow = 0.6f;

// Exact in a float 20 km from the origin.
inline float on_grid(float value) { return std::round(256 * value) / 256; }

struct Moment {
  Vec2 position;
  float angle;
  bool touching, sensed;
  bool skimming;  // Nothing bears it, yet it counts as touching, as it does up to twice the slop once it has touched.
  float blow;  // The change of speed in this step, at the centre or half a metre from it, that forces do not explain.
};
using Track = std::vector<Moment>;

struct Idle final : Module {
  explicit Idle(World& /*world*/) {}
  std::string_view name() const override { return "idle"; }
};

class Run {
 public:
  Run(const Trial& trial, const Build& build, Random& random, int substeps)
      : trial_(trial),
        build_(build),
        random_(random),
        meter_(build.units_per_meter),
        world_({.units_per_meter = meter_, .gravity = vector({0, -10}), .substeps = substeps}) {
    if (build.hooked_share > 0) {
      world_.on_pre_solve([](Contact&) {});
      world_.on_accept_hit([](const PendingHit&) { return true; });
    }
    if (build.idle_module) idle_ = &world_.add<Idle>();
    add_ground();
    world_.create_shape(new_ground_body(), Box{meter_ * Vec2{0.4f, 20}, local({7.45f, 10})}, {.sensor = true});
    add_visitor();
  }

  Track track() {
    Track track;
    std::vector<Touch> contacts;
    int touches = 0, visits = 0;
    const Body body = world_.body(visitor_);
    for (int step = 1; step <= Trial::steps; ++step) {
      body.apply_force(body.mass().mass * vector(trial_.push));
      if (build_.idle_setters) repeat_settings();
      const Vec2 unhindered = body.velocity() + tick * (body.gravity() + vector(trial_.push));
      const float spin = body.angular_velocity();
      world_.step(tick);
      const float blow =
          std::max(glm::length(body.velocity() - unhindered) / meter_, 0.5f * std::abs(body.angular_velocity() - spin));
      const Events events = world_.events();
      touches += static_cast<int>(events.contact_begin.size()) - static_cast<int>(events.contact_end.size());
      for (const auto& event : events.sensor_begin) visits += event.visitor.body == visitor_ ? 1 : 0;
      for (const auto& event : events.sensor_end) visits -= event.visitor.body == visitor_ ? 1 : 0;
      body.contacts(contacts);
      const bool skimming =
          touches > 0 && std::ranges::none_of(contacts, [](const Touch& touch) { return touch.impulse > 0; });
      const Vec2 place = Rotation::of(-build_.turn) * (body.position() - build_.origin) / meter_;
      track.push_back({Vec2{side() * place.x, place.y} - static_cast<float>(step) * tick * build_.drift,
                       side() * (body.angle() - build_.turn), touches > 0, visits > 0, skimming, blow});
    }
    return track;
  }

 private:
  float side() const { return build_.mirrored ? -1 : 1; }
  Vec2 local(Vec2 point) const { return meter_ * Vec2{side() * point.x, point.y}; }
  Vec2 vector(Vec2 value) const { return Rotation::of(build_.turn) * local(value); }

  BodyId new_ground_body() {
    const bool kinematic = random_.chance(build_.kinematic_share);
    return world_.create_body({.type = kinematic ? BodyType::kinematic : BodyType::static_,
                               .position = build_.origin,
                               .angle = build_.turn,
                               .velocity = vector(build_.drift)});
  }

  ShapeId add_shape(BodyId body, const Geometry& geometry, ShapeDef def) {
    def.pre_solve = random_.chance(build_.hooked_share);
    if (build_.mixed_filters) def.filter = {.category = random_.pick({1u, 2u, 5u}), .mask = random_.pick({7u, 15u})};
    const ShapeId shape = world_.create_shape(body, geometry, def);
    if (idle_ != nullptr && random_.chance()) world_.shape(shape).set_hooked(*idle_, true);
    return shape;
  }

  std::vector<Vec2> outline(int first, int end, float base) const {
    std::vector<Vec2> points{local({end, base}), local({first, base})};
    for (int column = first; column < end; ++column) {
      const Vec2 heights = trial_.heights[static_cast<std::size_t>(column)];
      if (local({column, heights.x}) != points.back()) points.push_back(local({column, heights.x}));
      points.push_back(local({column + 1, heights.y}));
    }
    return points;
  }

  Tiles tiles(int first, int end) const {
    Tiles map{.size = meter_};
    for (float level = 4; level >= 1; --level) {
      std::string& row = map.rows.emplace_back(first, '.');
      for (int column = first; column < end; ++column)
        row += trial_.heights[static_cast<std::size_t>(column)].x >= level ? '#' : '.';
    }
    return map;
  }

  void add_ground() {
    BodyId body = new_ground_body();
    const auto add = [&](const Geometry& geometry) {
      add_shape(body, geometry, {.friction = trial_.friction});
      if (build_.many_bodies) body = new_ground_body();
    };
    if (build_.cut == Build::Cut::outline) return add(Polygon{outline(0, Trial::columns, 0)});
    if (build_.cut == Build::Cut::chain) return add(Chain{outline(0, Trial::columns, 0), true});
    const bool tileable = trial_.stepped && !build_.mirrored;
    if (build_.cut == Build::Cut::tiles && tileable) return add(tiles(0, Trial::columns));
    for (int first = 0, end = 0; first < Trial::columns; first = end) {
      end = std::min(first + random_.pick({1, 1, 1, 2, 3}), Trial::columns);
      const std::vector<Vec2> points = outline(first, end, 0);
      const int way = random_.integer(0, 3);
      if (way == 0 && tileable) {
        add(tiles(first, end));
      } else if (way == 1) {
        add(Chain{points, true});
      } else if (way == 2) {
        add(Box{meter_ * Vec2{end - first, 0.5f}, local({0.5f * static_cast<float>(first + end), 0.25f})});
        add(Polygon{outline(first, end, 0.5f)});
      } else {
        add(Polygon{points});
      }
    }
  }

  Geometry visitor_geometry() const {
    if (const auto* box = std::get_if<Box>(&trial_.shape)) return Box{.size = meter_ * box->size};
    if (const auto* circle = std::get_if<Circle>(&trial_.shape)) return Circle{.radius = meter_ * circle->radius};
    if (const auto* capsule = std::get_if<Capsule>(&trial_.shape))
      return Capsule{local(capsule->a), local(capsule->b), meter_ * capsule->radius};
    Polygon polygon = std::get<Polygon>(trial_.shape);
    for (Vec2& point : polygon.points) point = local(point);
    return polygon;
  }

  void add_visitor() {
    BodyDef def = trial_.body;
    def.position = build_.origin + vector(def.position);
    def.angle = build_.turn + side() * def.angle;
    def.velocity = vector(def.velocity + build_.drift);
    def.angular_velocity *= side();
    const ShapeDef& material = trial_.material;
    visitor_ = world_.create_body(build_.by_setters ? BodyDef{.type = BodyType::kinematic} : def);
    shape_ = add_shape(visitor_, visitor_geometry(), build_.by_setters ? ShapeDef{} : material);
    if (!build_.by_setters) return;

    const Body body = world_.body(visitor_);
    const Shape shape = world_.shape(shape_);
    std::vector<std::function<void()>> setters{[&] { body.set_type(BodyType::dynamic); },
                                               [&] { body.set_position(def.position); },
                                               [&] { body.set_angle(def.angle); },
                                               [&] { body.set_velocity(def.velocity); },
                                               [&] { body.set_angular_velocity(def.angular_velocity); },
                                               [&] { body.set_locks(def.locks); },
                                               [&] { body.set_bullet(def.bullet); },
                                               [&] { body.set_gravity_scale(def.gravity_scale); },
                                               [&] { body.set_angular_damping(def.angular_damping); },
                                               [&] { shape.set_density(material.density); },
                                               [&] {
                                                 shape.set_material({material.friction, material.restitution});
                                               }};
    for (int left = static_cast<int>(setters.size()); left > 0; --left) {
      const auto next = setters.begin() + random_.integer(0, left - 1);
      (*next)();
      setters.erase(next);
    }
  }

  void repeat_settings() {
    const Body body = world_.body(visitor_);
    const Shape shape = world_.shape(shape_);
    body.set_pose(body.pose());
    body.set_velocity(body.velocity());
    body.set_angular_velocity(body.angular_velocity());
    body.set_type(body.type());
    body.set_locks(body.locks());
    body.set_bullet(!body.is_bullet());
    body.set_bullet(!body.is_bullet());
    body.set_enabled(true);
    body.set_gravity_scale(body.gravity_scale());
    body.set_mass(body.mass());
    shape.set_density(shape.density());
    shape.set_material(shape.material());
    shape.set_filter(shape.filter());
    shape.set_reports(shape.reports());
    world_.set_gravity(world_.gravity());
  }

  const Trial& trial_;
  const Build& build_;
  Random& random_;
  float meter_;
  TestWorld world_;
  const Module* idle_ = nullptr;
  BodyId visitor_{};
  ShapeId shape_{};
};

// The most that a point of the visitor, which reaches half a metre, may be apart in the two.
inline float apart(const Moment& a, const Moment& b, Vec2 offset = {0, 0}) {
  return std::max(glm::length(a.position + offset - b.position), 0.5f * std::abs(wrap_angle(a.angle - b.angle)));
}

// How many steps of the plain build owe nothing to a graze or to chaos.
inline std::size_t horizon_of(const Trial& trial, const Track& plain, Random& random) {
  const bool tumbles = !trial.body.locks.rotation && !std::holds_alternative<Circle>(trial.shape);
  std::size_t horizon = 0;
  while (horizon < plain.size() && !((tumbles || trial.material.restitution > 0) && plain[horizon].blow > max_blow))
    ++horizon;
  const auto compare = [&](Vec2 offset, int substeps) {
    Trial nudged = trial;
    if (tumbles) nudged.body.angle += offset.x;
    nudged.body.position += offset;
    const Track other = Run(nudged, {}, random, substeps).track();
    std::size_t step = 0;
    while (step < horizon && apart(plain[step], other[step]) <= glm::length(offset) + max_spread) ++step;
    horizon = step;
  };
  for (const Vec2 offset : {Vec2{nudge, 0}, Vec2{-nudge, 0}, Vec2{0, nudge}}) compare(offset, 4);
  compare({0, 0}, 7);
  return horizon;
}

inline Trial::Trial(Random& random) : stepped(random.chance()), friction(random.pick({0.f, 0.f, 0.3f, 0.8f})) {
  float height = 2, slope = 0;
  for (Vec2& column : heights) {
    if (stepped && random.chance(0.2f)) height = static_cast<float>(random.integer(1, 3));
    if (!stepped && random.chance(0.4f)) slope = on_grid(random.uniform(-0.3f, 0.3f));
    if (height + slope < 1) slope = 0;
    column = {height, height + slope};
    height += slope;
  }
  const bool upright = random.chance();
  const float reach = on_grid(random.uniform(0.2f, 0.5f));
  shape = upright ? random.upright_shape(reach) : random.loose_shape(reach);
  const float x = on_grid(random.uniform(4.5f, 7.5f));
  float top = 0;
  for (int column = static_cast<int>(x - 0.6f); column <= static_cast<int>(x + 0.6f); ++column)
    top = std::max({top, heights[static_cast<std::size_t>(column)].x, heights[static_cast<std::size_t>(column)].y});
  const float drop = random.pick({0.f, 0.f, 0.25f, 1.f});
  body.position = {x, top + reach + drop};
  body.velocity = {random.uniform(-5, 5), drop == 0 ? 0 : -random.uniform(0, 15)};
  body.locks.rotation = upright && random.chance();
  body.angle = upright ? 0 : random.angle();
  body.angular_velocity = upright ? 0 : random.uniform(-5, 5);
  body.bullet = random.chance(0.2f);
  body.gravity_scale = random.pick({1.f, 3.f});
  body.angular_damping = random.pick({0.f, 0.5f});
  material.density = random.uniform(0.5f, 5);
  material.restitution = random.pick({0.f, 0.f, 0.5f});
  push = {random.pick({0.f, 0.f, -3.f, 3.f}), 0};
}

/// Requires a plain build and this one to agree within 1 cm, and in their events within a step, for as long as the
/// plain one is predictable. Returns how many steps they agreed for after the first touch.
inline int check_alike(const Trial& trial, const Build& build, Random& random) {
  const Track plain = Run(trial, {}, random, 4).track();
  const Track other = Run(trial, build, random, 4).track();
  const auto agree = [&](std::size_t step, bool Moment::*state) {
    const auto same = [&](std::size_t at) { return at >= plain.size() || plain[at].*state == other[step].*state; };
    return same(step) || same(step + 1) || same(step - 1);
  };
  std::size_t alike = 0;
  while (alike < plain.size() && apart(plain[alike], other[alike]) <= tolerance &&
         (agree(alike, &Moment::touching) || plain[alike].skimming || other[alike].skimming) &&
         agree(alike, &Moment::sensed))
    ++alike;
  if (alike < plain.size()) {
    CAPTURE(plain[alike].position, other[alike].position, plain[alike].touching, other[alike].touching);
    CHECK(alike >= horizon_of(trial, plain, random));
  }
  const auto first_touch = static_cast<std::size_t>(std::ranges::find(plain, true, &Moment::touching) - plain.begin());
  return alike > first_touch ? static_cast<int>(alike - first_touch) : 0;
}

}  // namespace ledge::test::invariance
