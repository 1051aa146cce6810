#include "platform/guard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ledge::platform {
namespace {

constexpr int max_looks = 4;  // A load that is still growing after this many queries gets the full test.

// Lengths are in slops.
constexpr float tolerance = 0.2f;    // Of the squeeze. A loaded contact sinks about this far, so finer is noise.
constexpr float least_pace = 1e-5f;  // A slower move is rounding, and cannot be stretched to the foresight.
constexpr float crushed = 2;         // No weight presses a body this far into both a platform and an obstacle.

// A push next to a hinge is taken to be at least this share of the fastest point's, or the look ahead would be an
// angle too wide for a linear problem.
constexpr float least_lever = 0.1f;
// A force below this share of the greatest belongs to a bystander that is being shoved aside, not to the pinch.
constexpr double heavy_share = 0.05;
// A platform that does less than this share of another mover's work is not the one that is pinching.
constexpr double own_share = 0.02;

// Solving a heap takes many times as long as the step, and stirring one rarely pinches anything. So in a heap the guard
// looks ahead through the nearest bodies only, and through them all once it feels the heap press back.
constexpr std::size_t heap_bodies = 32;  // Fewer are solved whole in about a millisecond.
constexpr std::size_t near_bodies = 4;   // Or all that it pushes itself: enough for a short chain to a wall.
constexpr float heap_contacts = 2.2f;    // With other bodies, for each one. A row or a column has 2, and a heap 3 to 6.
// Metres per second squared that a platform's force would give the near part of a heap. A paddle that stirs 100 balls
// stays below it, and a press that meets them passes it at once.
constexpr float packing_acceleration = 100;
constexpr std::uint64_t heap_period = 16;  // Steps between looks through a whole heap, while a pinch lasts.

bool encloses(const Aabb& outer, const Aabb& inner) {
  return outer.lower.x <= inner.lower.x && outer.lower.y <= inner.lower.y && outer.upper.x >= inner.upper.x &&
         outer.upper.y >= inner.upper.y;
}

}  // namespace

// Whether something that no box shows may hold a body back.
bool Guard::is_tied(ConstBody body) {
  body.joints(joints_);
  body.images(images_);
  const Locks locks = body.locks();
  return !joints_.empty() || locks.x || locks.y || body.source() != body.id() || !images_.empty();
}

// If a box holds the platform, every dynamic body that is in it, and their way ahead, and nothing else, then they can
// all move as one. The last step's box nearly always does, so this is usually one query.
bool Guard::is_clear(Platform& platform, const Plan& plan) {
  const ConstBody body = world_->body(platform.id);
  body.joints(joints_);
  if (!joints_.empty()) return false;
  const float distance = farthest_move(plan.move, body);
  const float reach = 2 * distance + foresight(platform);
  const bool turns = plan.move.angular != 0;
  const Vec2 ahead = turns ? Vec2{0, 0} : plan.move.linear * (reach / distance);
  const auto way_of = [&](const Aabb& bounds) { return turns ? bounds.grown(reach) : bounds.swept(ahead); };
  const float play = tolerance * world_->slop();

  Aabb needed = way_of(body.bounds());
  if (platform.lookout.lower == platform.lookout.upper) {
    world_->overlap_box(needed, shapes_, {.statics = false, .kinematics = false});
    if (shapes_.empty()) return true;
  }
  Aabb box = needed.merged({platform.lookout.lower + plan.position, platform.lookout.upper + plan.position});
  for (int look = 0; look < max_looks; ++look) {
    world_->overlap_box(box, shapes_);
    bystanders_.clear();
    bool loaded = false;
    bool obstructed = false;
    for (const ShapeId shape : shapes_) {
      const ConstBody near = world_->body(world_->shape(shape).body());
      if (near.id() == platform.id) continue;
      if (near.type() != BodyType::dynamic) {
        obstructed = true;
        continue;
      }
      const Aabb bounds = near.bounds();
      if (!bounds.overlaps(needed)) {
        bystanders_.push_back(bounds);
        continue;
      }
      obstructed = obstructed || is_tied(near);
      loaded = true;
      needed = needed.merged(way_of(bounds));
    }
    const bool seen_all = encloses(box, needed) && std::ranges::none_of(bystanders_, [&](const Aabb& bounds) {
                            return bounds.overlaps(needed);
                          });
    box = needed.grown(play);
    platform.lookout = loaded ? Aabb{box.lower - plan.position, box.upper - plan.position} : Aabb{};
    if (!loaded) return true;
    if (obstructed) return false;
    if (seen_all) return true;
  }
  return false;
}

// How far the platform moves in this step where it pushes. Clearance is measured there: near a hinge, it takes a
// wider angle.
float Guard::pace_of(const Platform& platform, const Plan& plan) {
  const float farthest = farthest_move(plan.move, world_->body(platform.id));
  if (plan.move.angular == 0) return farthest;
  float pace = farthest;
  float nearest = unlimited;
  const auto consider = [&](ShapeId, const Convex&, const Proximity& near) {
    const Vec2 push = plan.move.at(middle_of(near.manifold) - plan.position);
    if (dot(push, near.manifold.normal) <= 0 || near.manifold.separation() >= nearest) return;
    nearest = near.manifold.separation();
    pace = length(push);
  };
  walker_.neighbours(*world_, platform.id, farthest + foresight(platform), {.statics = false, .kinematics = false},
                     consider);
  return std::max(pace, least_lever * farthest);
}

std::optional<Finding> Guard::examine(const Platform& platform, const Plan& plan) {
  met_platform_ = false;
  const float slop = world_->slop();
  const float pace = pace_of(platform, plan);
  if (pace < least_pace * slop) return std::nullopt;
  const float length = std::min(pace + foresight(platform), std::max(plan.to_stop, pace));
  SqueezeBuilder::Trial trial{platform.id, plan.move * (length / pace), length / pace, length};

  trial.most_bodies = near_bodies;
  if (!builder_.gather(trial, squeeze_)) return std::nullopt;
  if (const std::optional<float> overlap = builder_.is_whole() ? std::nullopt : overlap_of_heap()) {
    const bool pressed = plan.was_pinched || *overlap > slop || is_pushed_back(platform.id);
    const std::optional<Finding> near = judge(platform, plan, trial, pace);
    if (!pressed || (near && near->share == 0)) return near;
    const bool can_wait = platform.yields() ? platform.velocity.is_zero() : platform.on_crush == OnCrush::ignore;
    if (plan.was_pinched && can_wait && world_->step_count() % heap_period != 0) return Finding{};
  }
  trial.most_bodies = SqueezeBuilder::Trial{}.most_bodies;
  if (!builder_.is_whole()) builder_.gather(trial, squeeze_);
  return judge(platform, plan, trial, pace);
}

// If the gathered bodies are in a heap, the mean overlap of its nearest part. It goes by the last step's contacts,
// which cost far less than finding them afresh.
std::optional<float> Guard::overlap_of_heap() {
  heap_.clear();
  for (const SqueezeBuilder::Member& member : builder_.members()) heap_.push_back(member.body);
  float overlap = 0;
  float contacts = 0;
  for (std::size_t i = 0; i < heap_bodies; ++i) {
    if (i == heap_.size()) return std::nullopt;
    world_->body(heap_[i]).contacts(touches_);
    BodyId last;
    for (const Touch& touch : touches_) {
      if (touch.body_b == last || world_->body(touch.body_b).type() != BodyType::dynamic) continue;
      last = touch.body_b;
      overlap += std::max(-touch.manifold.separation(), 0.f);
      ++contacts;
      if (heap_.size() < heap_bodies && std::ranges::find(heap_, last) == heap_.end()) heap_.push_back(last);
    }
  }
  return contacts > heap_contacts * static_cast<float>(heap_bodies) ? std::optional(overlap / contacts) : std::nullopt;
}

// Whether in the last step a heap pushed back on the platform harder than its inertia explains.
bool Guard::is_pushed_back(BodyId platform) {
  world_->body(platform).contacts(touches_);
  float kick = 0;  // The sum of the speeds that its contacts would give the bodies that they are with.
  for (const Touch& touch : touches_) kick += touch.impulse / world_->body(touch.body_b).mass().mass;
  return kick >
         static_cast<float>(heap_bodies) * packing_acceleration * world_->units_per_meter() * fleet_->step_seconds;
}

// Solves the problem that has been gathered for `trial`.
std::optional<Finding> Guard::judge(const Platform& platform, const Plan& plan, SqueezeBuilder::Trial trial,
                                    float pace) {
  const float slop = world_->slop();
  const float length = trial.length;
  float room = 0;
  Reading reading;
  const bool standing = plan.was_pinched && platform.yields() && platform.velocity.is_zero() && builder_.is_whole();
  if (standing && platform.id.index >= dead_ends_.size()) dead_ends_.resize(platform.id.index + 1);
  std::uint64_t problem = 0;
  do {
    if (!trial.others_close && !builder_.gather(trial, squeeze_)) return std::nullopt;
    if (standing && trial.others_close) {
      problem = fingerprint(platform, pace);
      if (problem == dead_ends_[platform.id.index]) return Finding{};
    }
    double share = squeeze_.solve(tolerance * slop);
    reading = read(platform.id);
    // Bodies that are pressed into each other now will want that room back.
    if (reading.own_work > 0)
      share -= reading.relief / std::max(reading.own_work, reading.own_work + reading.other_work);
    room = reading.crushing ? 0 : static_cast<float>(std::clamp(share, 0.0, 1.0)) * length;
    if (!reading.crushing && room >= length - tolerance * slop) return std::nullopt;
    // If another mover bears all the load, the pinch is its own, and may hide one of this platform's.
  } while (reading.own_work <= own_share * reading.other_work && std::exchange(trial.others_close, false));

  // A platform that has stopped needs a little more than its clearance to start again, so that it does not twitch.
  const float allowed = room - platform.clearance - (1 - room / length) * reading.unheeding;
  if (allowed >= pace + (plan.was_pinched ? slop : 0)) return std::nullopt;
  const float step = plan.was_pinched && allowed < slop ? 0 : std::clamp(allowed, 0.f, pace);

  if (standing && step == 0 && !met_platform_) dead_ends_[platform.id.index] = problem;
  list_trapped(reading, room - step);
  Finding finding{.share = step / pace, .bodies = trapped_, .point = builder_.members().front().center};
  if (reading.obstacle) {
    finding.obstacle = reading.obstacle->other;
    finding.obstacle_shape = reading.obstacle->other_shape;
    finding.point = reading.obstacle->point;
  }
  return finding;
}

std::uint64_t Guard::fingerprint(const Platform& platform, float pace) const {
  Digest digest;
  digest.add({platform.clearance, pace, platform.id.index});
  for (const SqueezeBuilder::Link& link : builder_.links()) {
    digest.add({link.overlap, link.other.index, fleet_->platforms.find(link.other) != nullptr});
  }
  squeeze_.describe(digest);
  return digest.bits;
}

Guard::Reading Guard::read(BodyId platform) {
  Reading reading;
  for (const SqueezeBuilder::Link& link : builder_.links()) {
    reading.heavy = std::max(reading.heavy, heavy_share * std::abs(squeeze_.force(link.row)));
    reading.relief += squeeze_.force(link.row) * std::max(link.overlap - tolerance * world_->slop(), 0.f);
  }
  float own_overlap = 0;
  float obstacle_overlap = 0;
  double strongest = reading.heavy;
  for (const SqueezeBuilder::Link& link : builder_.links()) {
    if (link.other_mover != Squeeze::fixed) continue;
    const double force = std::abs(squeeze_.force(link.row));
    const bool own = link.other == platform;
    const Platform* other = own ? nullptr : fleet_->platforms.find(link.other);
    met_platform_ = met_platform_ || other;
    (own ? reading.own_work : reading.other_work) += squeeze_.resistance(link.row);
    if (force <= reading.heavy) continue;
    float& overlap = own ? own_overlap : obstacle_overlap;
    overlap = std::max(overlap, link.overlap);
    if (own) continue;
    if (force > strongest) reading.obstacle = &link;
    strongest = std::max(strongest, force);
    // A platform that is slower than this one may not have seen the pinch yet.
    if (squeeze_.resistance(link.row) > 0 && !(other && other->yields() && fleet_->plan_of(*other).was_pinched)) {
      const ConstBody body = world_->body(link.other);
      const Motion move = fleet_->move_of(body);
      reading.unheeding = std::max(reading.unheeding, glm::length(move.at(link.point - body.position())));
    }
  }
  // The step may fail to find a way out that the squeeze sees. What has really happened has the last word.
  reading.crushing = std::min(own_overlap, obstacle_overlap) > crushed * world_->slop();
  return reading;
}

// `unused` is the part of the drive's move in the squeeze that the platform will not make.
void Guard::list_trapped(const Reading& reading, float unused) {
  loaded_.assign(builder_.members().size() + 1, false);
  for (const SqueezeBuilder::Link& link : builder_.links()) {
    if (std::abs(squeeze_.force(link.row)) > reading.heavy) loaded_[link.mover] = loaded_[link.other_mover] = true;
  }
  trapped_.clear();
  for (const SqueezeBuilder::Member& member : builder_.members()) {
    if (!loaded_[member.mover] || world_->body(member.body).source() != member.body) continue;
    const Vec2 way = dot(member.push, member.push) > 0 ? normalize(member.push) : Vec2{0, 0};
    trapped_.push_back({member.body, way, std::max(dot(squeeze_.displacement(member.mover), way) - unused, 0.f)});
  }
}

}  // namespace ledge::platform
