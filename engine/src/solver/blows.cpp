#include "solver/blows.hpp"

#include "exact/strain.hpp"
#include "model/images.hpp"

namespace ledge {
namespace {

constexpr float together = 0.2f;  // Of the slop: points that are this near at an impact take part in it.
constexpr u32 max_sweeps = 32;    // Over the points of one impact.
constexpr float settled_share = 1e-5f;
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

u32 Blows::mover_for(const Model& model, u32 body) {
  if (model.bodies.info[body].is_dynamic()) return finder_.place_of(body);
  const Motion::Speed& speed = model.bodies.motion[body].speed;
  return movers_.push({{0, 0}, 0, {0, 0}, speed.velocity, speed.spin, {0, 0}, 0});
}

Blows::Row Blows::row_of(u32 a, u32 b, Vec2 way, float arm_a, float arm_b) const {
  const float inverse = glm::dot(movers_[a].inverse_mass + movers_[b].inverse_mass, way * way) +
                        (movers_[a].inverse_inertia * arm_a * arm_a + movers_[b].inverse_inertia * arm_b * arm_b);
  return {a, b, way, arm_a, arm_b, inverse > 0 ? 1 / inverse : 0};
}

void Blows::gather(const Model& model, const Substep& step) {
  const Cluster& cluster = finder_.cluster();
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
    const ContactRecord& record = model.contacts.records[contact];
    const u32 a = mover_for(model, pair.body_a);
    const u32 b = mover_for(model, pair.body_b);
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
    const float surface_speed = pair.has(Pair::rich) ? model.contacts.extras[contact].settings.surface_speed : 0;
    for (const ContactRecord::Point& point : {record.first, record.second}) {
      const Row row = row_of(a, b, normal, point.along_a, point.along_b);
      if (point.separation >= vast || restitution == 0 || row.mass == 0) continue;
      points_.push({row, sliding, contact, point.separation, restitution, record.first.material, surface_speed,
                    least_speed, 0, 0, 0});
    }
  }
}

// At `time_`, as are the two below.
float Blows::speed_of(const Row& row) const {
  const Mover& a = movers_[row.a];
  const Mover& b = movers_[row.b];
  return glm::dot((b.velocity - a.velocity) + time_ * (b.gravity - a.gravity), row.way) +
         (row.arm_b * b.spin - row.arm_a * a.spin);
}

float Blows::gap_of(const Point& point) const {
  const auto moved = [&](const Mover& mover, float arm) {
    const Vec2 path = mover.offset + time_ * (mover.velocity + 0.5f * time_ * mover.gravity);
    return glm::dot(path, point.normal.way) + arm * (mover.turn + time_ * mover.spin);
  };
  return point.gap +
         (moved(movers_[point.normal.b], point.normal.arm_b) - moved(movers_[point.normal.a], point.normal.arm_a));
}

void Blows::apply(const Row& row, float impulse) {
  const auto kick = [&](Mover& mover, float arm, float amount) {
    const Vec2 change = amount * mover.inverse_mass * row.way;
    const float spin = amount * mover.inverse_inertia * arm;
    mover.velocity += change;
    mover.spin += spin;
    mover.offset -= time_ * change;
    mover.turn -= time_ * spin;
  };
  kick(movers_[row.a], row.arm_a, -impulse);
  kick(movers_[row.b], row.arm_b, impulse);
}

// Goes on to the next impact, and lists its points. False if the step has none left.
bool Blows::advance(const Substep& step) {
  float soonest = unlimited;
  for (const Point& point : points_) {
    const float speed = -speed_of(point.normal);
    if (speed > point.least_speed) soonest = std::min(soonest, std::max(gap_of(point), 0.f) / speed);
  }
  if (soonest > step.dt - time_) return false;
  time_ += soonest;
  closing_.clear();
  for (u32 i = 0; i < points_.size(); ++i) {
    if (-speed_of(points_[i].normal) > points_[i].least_speed && gap_of(points_[i]) < together * step.tuning.slop)
      closing_.push(i);
  }
  return true;
}

// Finds the impulses that would just stop the closing points, and gives each again times its restitution.
void Blows::reflect_closing() {
  for (const u32 i : closing_) points_[i].impulse = 0;
  float work = 0;  // The kinetic energy that the impulses add.
  const auto push = [&](Point& point, float impulse) {
    work += impulse * (speed_of(point.normal) + 0.5f * impulse / point.normal.mass);
    apply(point.normal, impulse);
  };
  for (u32 sweep = 0; sweep < (closing_.size() > 1 ? max_sweeps : 1); ++sweep) {
    bool settled = true;
    for (const u32 i : closing_) {
      Point& point = points_[i];
      const float change = std::max(-point.normal.mass * speed_of(point.normal), -point.impulse);
      push(point, change);
      point.impulse += change;
      settled = settled && std::abs(change) <= settled_share * point.impulse;
    }
    if (settled) break;
  }
  const float stored = -work;
  work = 0;
  for (const u32 i : closing_) push(points_[i], points_[i].restitution * points_[i].impulse);
  // Unlike restitutions, or sweeps that ran out, could give back more than was stored. The energy is convex in the
  // share that is given back, so this share is safe.
  const float share = work > stored ? std::max(stored, 0.f) / work : 1;
  for (const u32 i : closing_) {
    Point& point = points_[i];
    if (share < 1) apply(point.normal, (share - 1) * point.restitution * point.impulse);
    point.impulse *= 1 + share * point.restitution;
    point.total += point.impulse;
  }
  for (const u32 i : closing_) {
    Point& point = points_[i];
    const float grip = point.friction * point.impulse;
    const float friction =
        std::clamp(point.sliding.mass * (point.surface_speed - speed_of(point.sliding)), -grip, grip);
    apply(point.sliding, friction);
    point.total_friction += friction;
  }
}

void Blows::commit(Model& model) {
  const std::span<const u32> bodies = finder_.cluster().bodies.span();
  for (u32 i = 0; i < bodies.size(); ++i) {
    Motion& motion = model.bodies.motion[bodies[i]];
    const Mover& mover = movers_[i];
    if (mover.velocity == motion.speed.velocity && mover.spin == motion.speed.spin && mover.offset == Vec2{0, 0})
      continue;
    motion.speed = {mover.velocity, mover.spin, motion.speed.angle};
    motion.rare.remainder += mover.offset;
    for (const u32 image : model.bodies.images_of(bodies[i]))
      pose_image(model.bodies, model.bodies.images[model.bodies.info[image].image_index]);
    turned_.push(bodies[i]);
  }
  for (const Point& point : points_) {
    if (point.total > 0) outcomes_.push({point.contact, point.total, point.total_friction});
  }
}

void Blows::reflect(Model& model, const Substep& step) {
  const auto pass_on = [&](u32 seed) {
    if (finder_.is_taken(seed) || !finder_.find_core(model, seed)) return;
    finder_.add_heap(model, ClusterFinder::Need::given);
    finder_.finish(model);
    const Cluster& cluster = finder_.cluster();
    if (std::ranges::none_of(cluster.ties, [](u8 ties) { return (ties & Cluster::bordered) != 0; })) {
      gather(model, step);
      u32 struck = 0;
      for (u32 left = reflections_per_point * points_.size(); left > 0 && advance(step); --left) reflect_closing();
      for (u32 i = 0, last = 0; i < points_.size(); ++i)
        struck += points_[i].total > 0 && std::exchange(last, points_[i].contact) != points_[i].contact ? 1 : 0;
      if (struck > 1) commit(model);
    }
    for (const u32 body : cluster.bodies) visited_.push(body);
    finder_.close(true);
  };
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    for (const Pair& pair : model.contacts.buckets[bucket]) {
      if ((pair.tail.restitution < lively_restitution && !pair.has(Pair::special)) ||
          pair.has(Pair::idle | Pair::image) ||
          std::max(contact_count_of(model, pair.body_a), contact_count_of(model, pair.body_b)) < 2)
        continue;
      const u32 body = pair.has(Pair::fixed_a) ? pair.body_b : pair.body_a;
      if (model.contacts.records[pair.tail.contact].second.material >= lively_restitution &&
          !is_left_soft(model, body) && impact_speed(model, pair) > step.least_bounce_speed)
        pass_on(body);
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
