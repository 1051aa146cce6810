#include "exact/blows.hpp"

#include "exact/strain.hpp"
#include "model/images.hpp"

namespace ledge {
namespace {

constexpr float together = 0.2f;  // Of the slop: points that are this near at an impact take part in it.
constexpr u32 max_sweeps = 48;    // Over the points of one impact.
// Of the fastest closing speed. What is left of a lively blow is kept for ever, and of a dead one goes to the solver.
constexpr float lively_settled_share = 1e-4f, dead_settled_share = 0.01f;
// Bodies that lose speed at each reflection could go on for ever. The solver takes what is left after this many.
constexpr u32 reflections_per_point = 8;

}  // namespace

Blows::Blows(Memory* memory)
    : finder_(memory),
      visited_(memory),
      movers_(memory),
      points_(memory),
      closing_(memory),
      outcomes_(memory),
      turned_(memory) {}

u32 Blows::mover_for(const Model& model, const ClusterFinder& finder, u32 body) {
  if (model.bodies.info[body].is_dynamic()) return finder.place_of(body);
  const Motion::Speed& speed = model.bodies.motion[body].speed;
  return movers_.push({{0, 0}, 0, {0, 0}, speed.velocity, speed.spin, {0, 0}, 0});
}

Blows::Row Blows::row_of(u32 a, u32 b, Vec2 way, float arm_a, float arm_b) const {
  const float inverse = glm::dot(movers_[a].inverse_mass + movers_[b].inverse_mass, way * way) +
                        (movers_[a].inverse_inertia * arm_a * arm_a + movers_[b].inverse_inertia * arm_b * arm_b);
  return {a, b, way, arm_a, arm_b, inverse > 0 ? 1 / inverse : 0};
}

void Blows::gather(const Model& model, const Substep& step, const ClusterFinder& finder) {
  const Cluster& cluster = finder.cluster();
  movers_.clear();
  points_.clear();
  time_ = 0;
  for (u32 i = 0; i < cluster.bodies.size(); ++i) {
    const u32 body = cluster.bodies[i];
    const Motion& motion = model.bodies.motion[body];
    const BodyInfo& info = model.bodies.info[body];
    const Vec2 free{info.has(BodyInfo::lock_x) ? 0 : 1, info.has(BodyInfo::lock_y) ? 0 : 1};
    const bool hangs = (cluster.ties[i] & Cluster::jointed) != 0;
    movers_.push({motion.inertia.inverse_mass * free,
                  motion.inertia.inverse_inertia,
                  hangs ? Vec2{0, 0} : free * model.bodies.gravity_on(body, step.gravity),
                  motion.speed.velocity,
                  motion.speed.spin,
                  {0, 0},
                  0});
  }
  for (const u32 contact : cluster.contacts) {
    const Pair& pair = model.contacts.pair(contact);
    if (pair.has(Pair::image)) continue;
    const ContactRecord& record = model.contacts.records[contact];
    const u32 a = mover_for(model, finder, pair.body_a);
    const u32 b = mover_for(model, finder, pair.body_b);
    const Vec2 normal = record.plane.normal;
    const float load =
        (record.impulses.first + record.impulses.second) * step.per_h *
        (model.bodies.motion[pair.body_a].inertia.inverse_mass + model.bodies.motion[pair.body_b].inertia.inverse_mass);
    const float drawn =
        glm::dot(model.bodies.gravity_on(pair.body_a, step.gravity) * (pair.has(Pair::fixed_a) ? 0.f : 1.f) -
                     model.bodies.gravity_on(pair.body_b, step.gravity) * (pair.has(Pair::fixed_b) ? 0.f : 1.f),
                 normal);
    const float least_speed =
        std::clamp(bounce_time * std::max(drawn, load), step.least_bounce_speed, step.bounce_speed);
    if (load > 0) movers_[a].gravity = movers_[b].gravity = {0, 0};
    const float restitution = record.second.material;
    const Row sliding = row_of(a, b, -perp(normal), -record.plane.depth_a, -record.plane.depth_b);
    const auto extras = pair.has(Pair::rich) ? model.contacts.extras[contact].settings : ContactExtras::Settings{};
    for (const ContactRecord::Point& point : {record.first, record.second}) {
      const Row row = row_of(a, b, normal, point.along_a, point.along_b);
      if (point.separation >= vast || row.mass == 0) continue;
      points_.push({row, sliding, contact, point.separation, restitution, record.first.material, extras.surface_speed,
                    step.h * extras.max_friction, restitution > 0 ? least_speed : blow_speed * step.tuning.meter});
    }
  }
}

inline float Blows::speed_of(const Row& row) const {
  const Mover& a = movers_[row.a];
  const Mover& b = movers_[row.b];
  return glm::dot(b.velocity - a.velocity, row.way) + (row.arm_b * b.spin - row.arm_a * a.spin);
}

float Blows::gap_of(const Point& point) const {
  const Row& row = point.normal;
  const Mover& a = movers_[row.a];
  const Mover& b = movers_[row.b];
  return point.gap + glm::dot(b.moved - a.moved, row.way) + (row.arm_b * b.turned - row.arm_a * a.turned);
}

inline void Blows::apply(const Row& row, float impulse) {
  Mover& a = movers_[row.a];
  Mover& b = movers_[row.b];
  a.velocity -= impulse * (a.inverse_mass * row.way);
  a.spin -= impulse * (a.inverse_inertia * row.arm_a);
  b.velocity += impulse * (b.inverse_mass * row.way);
  b.spin += impulse * (b.inverse_inertia * row.arm_b);
}

// Goes on to the next impact, and lists its points. False if the step has none left.
bool Blows::advance(const Substep& step) {
  float soonest = unlimited;
  for (const Point& point : points_) {
    const float speed = -speed_of(point.normal);
    if (speed > point.least_speed) soonest = std::min(soonest, std::max(gap_of(point), 0.f) / speed);
  }
  // The solver's last pass looks a substep past the end, so an impact that is due by then comes early.
  if (soonest > step.dt + step.h - time_) return false;
  const float early = std::max(soonest - (step.dt - time_), 0.f);
  const float wait = soonest - early;
  time_ += wait;
  for (Mover& mover : movers_) {
    mover.moved += wait * (mover.velocity + 0.5f * wait * mover.gravity);
    mover.velocity += wait * mover.gravity;
    mover.turned += wait * mover.spin;
  }
  closing_.clear();
  backing_restitution_ = 0;
  for (u32 i = 0; i < points_.size(); ++i) {
    Point& point = points_[i];
    const float speed = -speed_of(point.normal);
    const float gap = gap_of(point) - early * std::max(speed, 0.f);
    const bool closing = speed > point.least_speed && gap < together * step.tuning.slop;
    // A dead contact that touches is no link in a row of blows, but part of the wall that they meet.
    if (!closing && (point.restitution >= lively_restitution || gap > step.tuning.slop)) continue;
    if (closing) backing_restitution_ = std::max(backing_restitution_, point.restitution);
    point.closing = closing;
    point.arrival = -speed;
    point.slip = speed_of(point.sliding);
    point.impulse = point.rubbing = 0;
    closing_.push(i);
  }
  return true;
}

inline void Blows::rub(Point& point) {
  const float grip = std::min(point.friction * point.impulse, point.max_friction);
  if (grip == 0 && point.rubbing == 0) return;
  const float wanted = point.rubbing + point.sliding.mass * (point.surface_speed - speed_of(point.sliding));
  const float before = std::exchange(point.rubbing, std::clamp(wanted, -grip, grip));
  apply(point.sliding, point.rubbing - before);
}

// Finds the impulses that just stop the impact's points, and returns the kinetic energy that they take.
float Blows::compress() {
  const float settled = backing_restitution_ >= lively_restitution ? lively_settled_share : dead_settled_share;
  float fastest = 0;
  for (u32 sweep = 0; sweep < max_sweeps; ++sweep) {
    float worst = 0;
    for (const u32 i : closing_) {
      Point& point = points_[i];
      const float speed = speed_of(point.normal);
      if (speed < 0 || point.impulse > 0) {
        const float change = std::max(-point.normal.mass * speed, -point.impulse);
        point.impulse += change;
        apply(point.normal, change);
        worst = std::max(worst, std::abs(speed));
      }
    }
    for (const u32 i : closing_) rub(points_[i]);
    fastest = std::max(fastest, worst);
    if (worst <= settled * fastest) break;
  }
  float work = 0;
  for (const u32 i : closing_) {
    const Point& point = points_[i];
    work += point.impulse * (point.arrival + speed_of(point.normal)) +
            point.rubbing * (point.slip + speed_of(point.sliding));
  }
  return std::max(-0.5f * work, 0.f);
}

// Gives each impulse again, times its restitution (Poisson).
void Blows::expand(float stored) {
  const auto impulse_of = [&](const Point& point) {
    return point.impulse * (point.closing ? point.restitution : backing_restitution_);
  };
  const auto half_work = [&] {
    float work = 0;
    for (const u32 i : closing_) work += 0.5f * impulse_of(points_[i]) * speed_of(points_[i].normal);
    return work;
  };
  if (backing_restitution_ > 0) {
    float work = half_work();
    for (const u32 i : closing_) apply(points_[i].normal, impulse_of(points_[i]));
    work += half_work();
    // Friction, unlike restitutions, or sweeps that ran out could give back more than was taken. The energy is convex
    // in the share that is given back, so this share is safe.
    const float share = work > stored ? stored / work : 1;
    for (const u32 i : closing_) {
      apply(points_[i].normal, (share - 1) * impulse_of(points_[i]));
      points_[i].impulse += share * impulse_of(points_[i]);
    }
    for (const u32 i : closing_) rub(points_[i]);
  }
  for (const u32 i : closing_) {
    Point& point = points_[i];
    point.total += point.impulse;
    point.total_rubbing += point.rubbing;
    if (point.impulse > 0) movers_[point.normal.a].struck = movers_[point.normal.b].struck = true;
  }
}

void Blows::commit(Model& model, const Substep& step, const Cluster& cluster) {
  for (u32 i = 0; i < cluster.bodies.size(); ++i) {
    const u32 body = cluster.bodies[i];
    Motion& motion = model.bodies.motion[body];
    const Mover& mover = movers_[i];
    if (!mover.struck) continue;
    const Vec2 velocity = mover.velocity - time_ * mover.gravity;
    const float turned = glm::length(velocity - motion.speed.velocity);
    motion.speed = {velocity, mover.spin, motion.speed.angle};
    motion.rare.remainder += mover.moved - time_ * (velocity + 0.5f * time_ * mover.gravity);
    for (const u32 image : model.bodies.images_of(body))
      pose_image(model.bodies, model.bodies.images[model.bodies.info[image].image_index]);
    if (step.dt * std::min(turned, glm::length(mover.velocity)) > Tuning::deep_share * motion.size.core)
      turned_.push(body);
  }
  for (const Point& point : points_) {
    if (point.total > 0) outcomes_.push({point.contact, point.total, point.total_rubbing});
  }
}

void Blows::reflect(Model& model, const Substep& step, const ClusterFinder& finder) {
  gather(model, step, finder);
  // The solver's bounce would give each of these its own speed back, which between them may add energy.
  for (Point& point : points_) {
    const float speed = -speed_of(point.normal);
    point.due = speed > point.least_speed && speed * (step.dt + step.h) > point.gap;
  }
  for (u32 left = reflections_per_point * points_.size(); left > 0 && advance(step); --left) expand(compress());
  u32 struck = 0, last = 0;
  for (const Point& point : points_) {
    if ((point.due || point.total > 0) && std::exchange(last, point.contact) != point.contact) ++struck;
  }
  // One point always goes to the solver's bounce, however the surface is cut. So does one contact whose bodies lean on
  // joints, which are unseen here.
  const bool flat = struck == 1 && model.contacts.pair(last).point_count() == 2 && finder.cluster().joints.empty();
  if (struck > 1 || flat) commit(model, step, finder.cluster());
}

void Blows::pass_on(Model& model, const Substep& step, u32 seed) {
  if (finder_.is_taken(seed) || !finder_.find_core(model, seed)) return;
  finder_.add_heap(model, ClusterFinder::Need::given);
  finder_.finish(model);
  const Cluster& cluster = finder_.cluster();
  if (std::ranges::none_of(cluster.ties, [](u8 ties) { return (ties & Cluster::bordered) != 0; }))
    reflect(model, step, finder_);
  for (const u32 body : cluster.bodies) visited_.push(body);
  finder_.close(true);
}

void Blows::reflect_lively(Model& model, const Substep& step) {
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    for (const Pair& pair : model.contacts.buckets[bucket]) {
      if (pair.tail.restitution < lively_restitution && !pair.has(Pair::special)) continue;
      const u32 most = std::max(contact_count_of(model, pair.body_a), contact_count_of(model, pair.body_b));
      if (pair.has(Pair::idle | Pair::image) || most * pair.point_count() < 2) continue;
      const u32 body = pair.has(Pair::fixed_a) ? pair.body_b : pair.body_a;
      if (model.contacts.records[pair.tail.contact].second.material >= lively_restitution &&
          !is_left_soft(model, body) && impact_speed(model, pair) > step.least_bounce_speed)
        pass_on(model, step, body);
    }
  }
  while (!visited_.empty()) finder_.release(visited_.pop());
}

void Blows::finish(Model& model, Array<u32>& contacts, Array<u32>& bodies) {
  for (const auto& [contact, impulse, friction] : outcomes_) {
    float& total = model.contacts.records[contact].impulses.total;
    total = std::max(total, 0.f) + impulse;
    if (model.contacts.pair(contact).has(Pair::rich))
      model.contacts.extras[contact].impulses.total_friction += friction;
    contacts.push(contact);
  }
  for (const u32 body : turned_) bodies.push(body);
  outcomes_.clear();
  turned_.clear();
}

}  // namespace ledge
