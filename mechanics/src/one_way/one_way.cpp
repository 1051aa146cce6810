#include <ledge/float_mode.hpp>
#include <ledge/mechanics/one_way.hpp>

#include "common/check.hpp"
#include "one_way/rule.hpp"

#include <algorithm>
#include <cmath>

namespace ledge {

using one_way::Drop;
using one_way::Ledge;
using one_way::Meeting;
using one_way::Verdict;

namespace {

constexpr std::string_view not_one_way = "the shape is not one-way";
constexpr float drop_patience = 0.1f;  // Seconds after which a drop that something else holds up is given up.
constexpr float marker_length = 0.2f;  // Metres, of the line that shows a solid face.

}  // namespace

struct OneWays::State {
  explicit State(const World& in) : world(&in), rule(in) {
    if (const bool down = in.gravity().y > 0; down != in.is_y_down()) rule.defaults.up = down ? -1 : 1;
  }

  Vec2 default_up() const {
    const bool down = rule.defaults.up == 0 ? world->is_y_down() : rule.defaults.up < 0;
    return {0, down ? -1 : 1};
  }

  // The ledge that `shape` is to `other`, or null. An image of a one-way shape is solid: it has another frame.
  const Ledge* ledge_to(ShapeId shape, ShapeId other) const {
    const Ledge* ledge = rule.ledges.find(shape);
    return ledge && rule.applies(*ledge, world->shape(other).body()) ? ledge : nullptr;
  }

  // Wakes what rests on a shape or in it, when its rule changes. Sleepers of a level that is being built sleep on.
  void wake_around(World& changing, ShapeId shape) {
    if (changing.step_count() == 0) return;
    changing.overlap_box(changing.shape(shape).bounds().grown(changing.slop()), shapes,
                         {.statics = false, .kinematics = false});
    for (const ShapeId near : shapes) changing.body(changing.body(changing.shape(near).body()).source()).wake();
  }

  bool is_over(const Drop& drop, float dt) const;
  Verdict judge(Contact& contact, const Ledge& ledge, bool ledge_is_a) const;
  bool accepts(const Ledge& ledge, Meeting meeting) const;

  const World* world;
  one_way::Rule rule;
  PieceWalker walker;
  std::vector<ShapeId> shapes;
};

bool OneWays::State::is_over(const Drop& drop, float dt) const {
  if (!world->contains(drop.ground)) return true;
  const ConstBody body = world->body(drop.id);
  const ConstBody ground = world->body(drop.ground);
  const Vec2 velocity = body.velocity() - ground.velocity_at(body.center());
  const float fall = -dot(velocity, ground.transform().rotation * drop.normal);
  const float slop = world->slop();
  if (drop.age > drop_patience && fall < slop) return true;
  return drop.depth(*world) > (one_way::drop_reach + 1) * slop + drop.tolerance + std::max(fall, 0.f) * dt;
}

Verdict OneWays::State::judge(Contact& contact, const Ledge& ledge, bool ledge_is_a) const {
  const BodyId visitor = ledge_is_a ? contact.body_b() : contact.body_a();
  const Vec2 normal = ledge_is_a ? contact.normal() : -contact.normal();
  const auto before = static_cast<Verdict>(contact.word());
  if (before == Verdict::held && rule.keeps_holding(ledge, visitor, normal)) return Verdict::held;

  Manifold manifold = contact.manifold();
  Meeting meeting{.visitor = visitor,
                  .visitor_shape = ledge_is_a ? contact.shape_b() : contact.shape_a(),
                  .visitor_piece = ledge_is_a ? contact.piece_b() : contact.piece_a(),
                  .ledge_piece = ledge_is_a ? contact.piece_a() : contact.piece_b(),
                  .normal = normal,
                  .point = middle_of(manifold),
                  .separation = manifold.separation(),
                  .before = before};
  const Verdict verdict = rule.judge(ledge, meeting);
  if (verdict != Verdict::held || meeting.normal == normal) return verdict;
  manifold.normal = ledge_is_a ? meeting.normal : -meeting.normal;
  contact.set_manifold(manifold);
  return verdict;
}

bool OneWays::State::accepts(const Ledge& ledge, Meeting meeting) const {
  if (dot(meeting.normal, ledge.up(*world)) < one_way::min_rise) return false;
  meeting.visitor = world->shape(meeting.visitor_shape).body();
  meeting.separation = collide(meeting.ledge_piece, meeting.visitor_piece, world->slop()).separation();
  return rule.judge(ledge, meeting) == Verdict::held;
}

OneWays::OneWays(World& world) : world_(&world), state_(std::make_unique<State>(world)) {}

OneWays::~OneWays() = default;

bool OneWays::add(ShapeId shape, const OneWayDef& def) {
  const FloatMode mode;
  const Vec2 direction = def.direction.value_or(state_->default_up());
  const float size = std::max(std::abs(direction.x), std::abs(direction.y));
  Check check(*world_, "OneWays::add");
  check.unlocked()
      .shape(shape)
      .value(is_finite(direction), "direction is not finite")
      .value(size > 0, "direction is zero")
      .value(within(def.tolerance, 0, limits::coordinate * world_->units_per_meter()),
             "tolerance is negative, too large or not a number");
  if (!check || !check.value(world_->shape(shape).source() == shape, "the shape belongs to an image")) return false;

  const BodyId body = world_->shape(shape).body();
  state_->rule.ledges.put({shape, body, normalize(direction / size), def.tolerance, def.fixed_in_world});
  world_->shape(shape).set_hooked(*this, true);
  state_->wake_around(*world_, shape);
  return true;
}

void OneWays::remove(ShapeId shape) {
  if (!Check(*world_, "OneWays::remove").unlocked().shape(shape).id(contains(shape), not_one_way)) return;
  state_->rule.ledges.erase(shape);
  world_->shape(shape).set_hooked(*this, false);
  state_->wake_around(*world_, shape);
}

bool OneWays::contains(ShapeId shape) const { return state_->rule.ledges.find(shape) && world_->contains(shape); }

OneWayDef OneWays::def(ShapeId shape) const {
  if (!Check(*world_, "OneWays::def").shape(shape).id(contains(shape), not_one_way)) return {};
  const Ledge& ledge = *state_->rule.ledges.find(shape);
  return {ledge.direction, ledge.fixed_in_world != 0, ledge.tolerance};
}

Vec2 OneWays::direction(ShapeId shape) const {
  if (!Check(*world_, "OneWays::direction").shape(shape).id(contains(shape), not_one_way)) return {0, 0};
  return state_->rule.ledges.find(shape)->up(*world_);
}

bool OneWays::drop(BodyId body) {
  if (!Check(*world_, "OneWays::drop").unlocked().body(body, BodyType::dynamic)) return false;
  const FloatMode mode;
  const Vec2 center = world_->body(body).center();
  const Vec2 weight = world_->body(body).gravity();
  std::optional<Drop> drop;
  const auto consider = [&](ShapeId, const Convex&, const Proximity& near) {
    const Ledge* ledge = state_->rule.ledges.find(near.shape);
    if (!ledge || dot(near.manifold.normal, weight) < 0) return;
    if (drop && drop->tolerance >= ledge->tolerance) return;
    const Transform to_ground = world_->body(near.body).transform().inverse();
    drop = Drop{body, near.body, to_ground * center, to_ground.rotation * -near.manifold.normal, ledge->tolerance};
  };
  state_->walker.neighbours(*world_, body, resting_gap * world_->slop(), {}, consider);
  if (!drop) return false;
  state_->rule.drops.put(*drop);
  world_->body(body).wake();
  return true;
}

void OneWays::before_step(float dt) {
  IdTable<Drop>& drops = state_->rule.drops;
  for (std::size_t i = drops.rows().size(); i-- > 0;) {
    Drop& drop = drops.rows()[i];
    if (!world_->contains(drop.id) || state_->is_over(drop, dt)) {
      drops.erase(drop.id);
    } else {
      drop.age += dt;
    }
  }
}

void OneWays::pre_solve(Contact& contact) {
  const Ledge* a = state_->ledge_to(contact.shape_a(), contact.shape_b());
  const Ledge* b = state_->ledge_to(contact.shape_b(), contact.shape_a());
  if (!a && !b) return;
  // Two loose ledges stack: it is enough that either holds the other.
  Verdict verdict = a ? state_->judge(contact, *a, true) : Verdict::clear;
  if (b && verdict != Verdict::held) verdict = state_->judge(contact, *b, false);
  contact.set_word(static_cast<std::uint32_t>(verdict));
  if (verdict != Verdict::held) contact.disable();
}

bool OneWays::accept_hit(const PendingHit& hit) const {
  const Ledge* obstacle = state_->ledge_to(hit.obstacle, hit.mover);
  const Ledge* mover = state_->ledge_to(hit.mover, hit.obstacle);
  if (obstacle &&
      state_->accepts(*obstacle, {{}, hit.mover, hit.mover_piece, hit.obstacle_piece, hit.normal, hit.point})) {
    return true;
  }
  if (!mover) return !obstacle;
  return state_->accepts(*mover, {{}, hit.obstacle, hit.obstacle_piece, hit.mover_piece, -hit.normal, hit.point});
}

void OneWays::body_destroyed(BodyId body) {
  state_->rule.drops.erase(body);
  world_->body(body).shapes(state_->shapes);
  for (const ShapeId shape : state_->shapes) state_->rule.ledges.erase(shape);
}

void OneWays::draw(DebugDraw& draw) const {
  const float length = marker_length * world_->units_per_meter();
  std::vector<Convex> pieces;
  for (const Ledge& ledge : state_->rule.ledges.rows()) {
    if (!world_->contains(ledge.id) || !world_->body(ledge.body).is_enabled()) continue;
    const Vec2 up = ledge.up(*world_);
    world_->shape(ledge.id).pieces(pieces);
    for (const Convex& piece : pieces) {
      const std::optional<one_way::Face> face = one_way::solid_face(piece, up, up);
      if (!face) continue;
      const Vec2 middle = face->level * face->normal + 0.5f * (face->start + face->end) * face->tangent();
      draw.line(middle, middle + length * up, DrawRole::module);
    }
  }
}

void OneWays::save(Writer& out) const { state_->rule.save(out); }

bool OneWays::restore(Reader& in) { return state_->rule.restore(in); }

}  // namespace ledge
