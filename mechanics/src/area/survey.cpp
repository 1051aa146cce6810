#include "area/survey.hpp"

#include <algorithm>
#include <cmath>

namespace ledge::area {
namespace {

// Nearly the turn by `angle` while that is small, always of unit length, and with no sine (Cayley's transform).
Rotation small_turn(float angle) {
  const float squared = angle * angle / 4;
  const float scale = 1 / (1 + squared);
  return {(1 - squared) * scale, angle * scale};
}

float area_of(const Convex& piece) {
  float doubled = 0;
  float perimeter = 0;
  Vec2 from = piece.corners().back() - piece.points[0];
  for (const Vec2 corner : piece.corners()) {
    const Vec2 to = corner - piece.points[0];
    doubled += cross(from, to);
    if (piece.radius > 0) perimeter += glm::distance(from, to);
    from = to;
  }
  return doubled / 2 + piece.radius * (perimeter + pi * piece.radius);
}

// Extreme densities and masses may give more than a field can hold.
float bounded(float value) { return std::clamp(value, -limits::magnitude, limits::magnitude); }
Vec2 bounded(Vec2 value) { return {bounded(value.x), bounded(value.y)}; }

}  // namespace

void Soak::add(const Soak& image, Rotation back) {
  lift += back * image.lift;
  torque += image.torque;
  drag += image.drag;
  pull += back * image.pull;
  angular_drag += image.angular_drag;
  angular_pull += image.angular_pull;
  immersion.share += image.immersion.share;
  if (image.largest_share <= largest_share) return;
  largest_share = image.largest_share;
  immersion = {image.immersion.area, immersion.share, image.immersion.density, back * image.immersion.flow};
}

Field field_of(const ConstBody& body, const Finding& found) {
  const Soak& soak = found.soak;
  Field field{.gravity = found.gravity,
              .force = bounded(soak.lift),
              .torque = bounded(soak.torque),
              .drag = bounded(soak.drag),
              .angular_drag = bounded(soak.angular_drag)};
  if (soak.drag > 0) field.flow = bounded(body.velocity() + soak.pull / soak.drag);
  if (soak.angular_drag > 0)
    field.angular_flow = bounded(body.angular_velocity() + soak.angular_pull / soak.angular_drag);
  return field;
}

// The body that is being surveyed. Outlines are relative to where its centre will be after the step.
struct Surveyor::Subject {
  Vec2 center;
  Vec2 velocity;
  float spin;
  std::span<const Mouth> mouths;
  Rotation turn{};  // Over the step.
  float mass = 0;
  float inverse_mass = 0;
  float inverse_inertia = 0;
  float inverse_area = 0;
  Vec2 gravity{0, 0};
  float weight = 0;  // The length of `gravity`.
  Vec2 down{0, -1};
};

Surveyor::Surveyor(const World& world, const IdTable<Area>& areas)
    : world_(&world), areas_(&areas), dry_(&world.allocator()), offcuts_(&world.allocator()) {}

void Surveyor::begin(float dt) {
  dt_ = dt;
  finder_.clear();
}

// A body without solid shapes has no filter to keep it out.
bool Surveyor::affects(const Zone& zone) const {
  return pieces_.empty() || std::ranges::any_of(pieces_, [&](const ShapePiece& part) {
           return zone.filter.accepts(world_->shape(part.shape).filter());
         });
}

std::optional<Vec2> Surveyor::gravity_on(const Subject& subject, Zones zones) const {
  // What is behind a mouth is not there: a centre that is gets the gravity of the opening.
  Vec2 point = subject.center;
  for (const Mouth& mouth : subject.mouths)
    point += std::max(world_->slop() - glm::dot(point - mouth.position, mouth.normal()), 0.f) * mouth.normal();
  GravitySum sum;
  for (const Zone* zone : zones) {
    if ((zone->area->has_gravity || zone->area->strength != 0) && affects(*zone))
      sum.add(*zone, point, subject.velocity, dt_ / 2);
  }
  return sum.total();
}

Finding Surveyor::survey(const ConstBody& body, std::span<const Mouth> mouths) {
  Subject subject{body.center(), body.velocity(), body.angular_velocity(), mouths};
  body.pieces(pieces_);
  Aabb box{subject.center, subject.center};
  for (const ShapePiece& part : pieces_) box = box.merged(part.piece.bounds());
  const Zones zones = finder_.near(*world_, *areas_, box.swept(dt_ * subject.velocity), body.source());
  Finding found{gravity_on(subject, zones), {}};
  if (std::ranges::none_of(zones, [](const Zone* zone) { return zone->area->is_fluid; })) return found;

  float area = 0;
  for (const ShapePiece& part : pieces_) area += area_of(part.piece);
  if (area <= 0) return found;
  const Mass mass = body.mass();
  subject.turn = small_turn(dt_ * subject.spin);
  subject.mass = mass.mass;
  subject.inverse_mass = 1 / mass.mass;
  subject.inverse_inertia = mass.inertia > 0 ? 1 / mass.inertia : 0;
  subject.inverse_area = 1 / area;
  subject.gravity = body.gravity_scale() * found.gravity.value_or(world_->gravity());
  subject.weight = glm::length(subject.gravity);
  if (subject.weight > 0) subject.down = subject.gravity / subject.weight;
  for (const ShapePiece& part : pieces_) soak_piece(subject, part, zones, found.soak);
  return found;
}

// Each zone takes its part of what the zones before it have left dry.
void Surveyor::soak_piece(const Subject& subject, const ShapePiece& part, Zones zones, Soak& soak) {
  Convex piece = part.piece;
  for (Vec2& point : piece.points) point = subject.turn * (point - subject.center);
  dry_.clear();
  dry_.emplace_back(piece, subject.down);
  const Vec2 ahead = subject.center + dt_ * subject.velocity;
  for (const Mouth& mouth : subject.mouths)
    dry_[0].clip({-mouth.normal(), glm::dot(mouth.normal(), ahead - mouth.position)});

  const Filter filter = world_->shape(part.shape).filter();
  for (const Zone* next : zones) {
    const Zone& zone = *next;
    if (!zone.area->is_fluid || !zone.filter.accepts(filter)) continue;
    Convex fluid = zone.piece;
    const Vec2 drift = dt_ * (zone.velocity_at(subject.center) - subject.velocity);
    for (Vec2& point : fluid.points) point = point - subject.center + drift;
    if (next == zones.back()) {
      for (Outline& outline : dry_) {
        outline.clip(fluid);
        soak_part(subject, outline, zone, soak);
      }
      return;
    }
    offcuts_.clear();
    for (const Outline& outline : dry_) {
      const std::size_t before = offcuts_.size();
      Outline wet = outline;
      wet.clip(fluid, &offcuts_);
      if (wet.moments().area > 0) {
        soak_part(subject, wet, zone, soak);
      } else {  // Left whole, so that zones that are merely near do not shred it.
        offcuts_.resize(before, outline);
        offcuts_.push_back(outline);
      }
    }
    dry_.swap(offcuts_);
  }
}

void Surveyor::soak_part(const Subject& subject, const Outline& wet, const Zone& zone, Soak& soak) const {
  const Moments moments = wet.moments();
  if (moments.area <= 0) return;
  const Area& area = *zone.area;
  const Vec2 flow = zone.transform.rotation * area.flow + zone.velocity_at(subject.center);
  const Vec2 slip = flow - subject.velocity;
  const float spin_slip = zone.spin - subject.spin;

  // Drag acts on every wet point alike, so it also turns a body that is wet on one side.
  const float per_area = std::max(subject.inverse_area, area.density * subject.inverse_mass);
  const float rate = area.drag * per_area;
  const float turn_rate = rate * subject.inverse_inertia * subject.mass;
  const float spin_drag = turn_rate * moments.polar + area.angular_drag * per_area * moments.area;
  soak.drag += rate * moments.area;
  soak.pull += rate * (moments.area * slip + spin_slip * perp(moments.first));
  soak.angular_drag += spin_drag;
  soak.angular_pull += turn_rate * cross(moments.first, slip) + spin_drag * spin_slip;
  if (area.density == 0) return;

  soak.lift -= area.density * moments.area * subject.gravity;
  soak.torque -= area.density * cross(moments.first, subject.gravity);
  // No waterline is longer than the wet part is wide.
  float left = unlimited;
  float right = -unlimited;
  for (const Vec2 corner : wet.corners()) {
    left = std::min(left, cross(subject.down, corner));
    right = std::max(right, cross(subject.down, corner));
  }
  const float spring = area.density * subject.weight * dt_ * (right - left);
  const float steadying = spring * subject.inverse_mass;
  soak.drag += steadying;
  // That acts like added mass in every direction. Along the surface, where there is no spring, drag must move it too.
  const Vec2 across = perp(subject.down);
  soak.pull += steadying * std::min(rate * moments.area * dt_, 1.f) * glm::dot(slip, across) * across;
  soak.angular_drag += spring * (left * left + left * right + right * right) * (1 / 3.f) * subject.inverse_inertia;

  const float share = moments.area * subject.inverse_area;
  soak.immersion.share += share;
  if (share <= soak.largest_share) return;
  soak.largest_share = share;
  soak.immersion = {area.id, soak.immersion.share, area.density, flow};
}

}  // namespace ledge::area
