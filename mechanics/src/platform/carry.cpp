#include "platform/carry.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::platform {
namespace {

constexpr float min_support = 0.2f;    // A surface bears a body if it faces at least this much up, as a cosine.
constexpr float parting_speed = 0.5f;  // Metres per second. A body that leaves or arrives faster is not at rest.
constexpr float held_share = 0.02f;    // Of the deck's speed. Friction would have given a free rider more than this.

// Against the body's weight, of unit length; zero if it has none.
Vec2 up_for(ConstBody body) {
  const Vec2 weight = body.gravity();
  return dot(weight, weight) > 0 ? -normalize(weight) : Vec2{0, 0};
}

// Where some points lie to either side of a line.
struct Spread {
  float low = unlimited;
  float high = -unlimited;

  void add(const Manifold& manifold, Vec2 through, Vec2 direction) {
    for (const ManifoldPoint& point : manifold.used()) {
      low = std::min(low, cross(direction, point.position - through));
      high = std::max(high, cross(direction, point.position - through));
    }
  }
  bool straddles(float margin) const { return low <= margin && high >= -margin; }
};

}  // namespace

Carrier::Mark& Carrier::mark_of(BodyId body) {
  if (body.index >= marks_.size()) marks_.resize(body.index + 1);
  return marks_[body.index];
}

void Carrier::queue(const Load& load) {
  Mark& mark = mark_of(load.body);
  if (mark.queued == call_ || (load.rides && mark.changed == step_)) return;
  mark.queued = call_;
  loads_.push_back(load);
}

void Carrier::find_touching(BodyId body, const QueryFilter& filter) {
  touching_.clear();
  walker_.neighbours(*world_, body, resting_gap * world_->slop(), filter,
                     [&](ShapeId, const Convex&, const Proximity& near) { touching_.push_back(near); });
}

void Carrier::carry(const Platform& platform) {
  const Plan& plan = fleet_->plan_of(platform);
  ++call_;
  mark_of(platform.id).queued = call_;
  loads_.clear();
  find_touching(platform.id, {.statics = false, .kinematics = false});
  pass_on({platform.id, plan.velocity - platform.velocity, plan.position, true});

  for (std::size_t i = 0; i < loads_.size(); ++i) {
    Load load = loads_[i];
    const Body body = world_->body(load.body);
    find_touching(load.body, {});
    if (load.rides && rests_elsewhere(platform, body)) continue;
    if (load.rides) allow_for_slip(platform, load);
    if (load.rides && load.change.angular != 0 && body.locks().rotation) {
      // It cannot turn with the deck, so all of it moves as its foot does.
      load.change = {load.change.at(foot_of(body) - load.pivot)};
    }
    pass_on(load);
    mark_of(load.body).changed = step_;
    body.set_velocity(body.velocity() + load.change.at(body.center() - load.pivot));
    if (load.change.angular != 0 && !body.locks().rotation) {
      body.set_angular_velocity(body.angular_velocity() + load.change.angular);
    }
  }
}

// Queues what rests on `load`, what it pushes, and what is joined to it. Its own velocity has not changed yet.
void Carrier::pass_on(const Load& load) {
  const ConstBody body = world_->body(load.body);
  for (const Proximity& near : touching_) {
    const ConstBody other = world_->body(near.body);
    if (other.type() != BodyType::dynamic || other.source() != near.body) continue;
    const Vec2 normal = near.manifold.normal;
    const Vec2 point = middle_of(near.manifold);
    const float parting = dot(other.velocity_at(point) - body.velocity_at(point), normal);
    if (std::abs(parting) > parting_speed * world_->units_per_meter()) continue;
    if (load.rides && dot(normal, up_for(other)) >= min_support) {
      queue({near.body, load.change, load.pivot, true});
      continue;
    }
    // Contacts are soft, and a row of crates would take a sudden start like a spring. A push that is off centre,
    // or across a gap, is left to them.
    const float push = dot(load.change.at(point - load.pivot), normal) - std::max(parting, 0.f) -
                       std::max(near.manifold.separation(), 0.f) / fleet_->step_seconds;
    Spread spread;
    spread.add(near.manifold, other.center(), normal);
    if (push > 0 && spread.straddles(world_->slop())) queue({near.body, {push * normal}, point, false});
  }
  if (!load.rides || body.type() != BodyType::dynamic) return;
  body.joints(joints_);
  for (const JointId id : joints_) {
    const ConstJoint joint = world_->joint(id);
    const BodyId other = joint.body_a() == load.body ? joint.body_b() : joint.body_a();
    if (!other || joint.kind() == JointKind::pulley || joint.kind() == JointKind::gear) continue;
    if (world_->body(other).type() == BodyType::dynamic && world_->body(other).is_enabled()) {
      queue({other, load.change, load.pivot, true});
    }
  }
}

// Whether the body has a foot on something that is not coming along, and its weight is not over the platform's side.
bool Carrier::rests_elsewhere(const Platform& platform, ConstBody body) {
  const Vec2 up = up_for(body);
  const auto in_step = [&](const Platform* other) {
    const float tolerance = world_->slop();
    return other && glm::distance(other->velocity.linear, platform.velocity.linear) < tolerance &&
           glm::distance(fleet_->plan_of(*other).velocity.linear, fleet_->plan_of(platform).velocity.linear) <
               tolerance;
  };
  Spread carried;
  bool elsewhere = false;
  for (const Proximity& near : touching_) {
    if (-dot(near.manifold.normal, up) < min_support) continue;
    if (mark_of(near.body).queued == call_ || in_step(fleet_->platforms.find(near.body))) {
      carried.add(near.manifold, body.center(), up);
    } else if (world_->body(near.body).type() != BodyType::dynamic) {
      elsewhere = true;
    }
  }
  return elsewhere && !carried.straddles(0);
}

// The point that bears a body most closely, or its centre if none does.
Vec2 Carrier::foot_of(ConstBody body) const {
  ManifoldPoint foot{body.center(), unlimited};
  for (const Proximity& near : touching_) {
    if (-dot(near.manifold.normal, up_for(body)) < min_support) continue;
    for (const ManifoldPoint& point : near.manifold.used()) {
      if (point.separation < foot.separation) foot = point;
    }
  }
  return foot.position;
}

// A rider that a wall has been holding still, while the deck slid under it, has no speed along the deck to lose.
void Carrier::allow_for_slip(const Platform& platform, Load& load) {
  const ConstBody body = world_->body(load.body);
  const Vec2 across = perp(up_for(body));
  const Plan& plan = fleet_->plan_of(platform);
  const float deck = dot(platform.velocity.at(body.center() - plan.position), across);
  if (std::abs(dot(body.velocity(), across)) >= held_share * std::abs(deck)) return;
  load.change = plan.velocity - platform.velocity;
  load.change.linear += deck * across;
}

}  // namespace ledge::platform
