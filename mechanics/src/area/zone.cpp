#include "area/zone.hpp"

#include <algorithm>
#include <tuple>

namespace ledge::area {
namespace {

constexpr QueryFilter only_sensors{.statics = false, .kinematics = false, .dynamics = false, .sensors = true};

// Pieces of one area go by place, so that no result depends on the order in which the broadphase found them.
bool prevails(const Zone& a, const Zone& b) {
  const auto rank = [](const Zone& zone) {
    const Area& area = *zone.area;
    const Vec2 first = zone.piece->points[0];
    const Vec2 second = zone.piece->points[zone.piece->count > 1 ? 1 : 0];
    return std::tuple(-std::int64_t{area.priority}, -area.density, area.id.index, first.x, first.y, second.x, second.y);
  };
  return rank(a) < rank(b);
}

Vec2 pull_of(const Area& area, Vec2 to_center) {
  const float distance = glm::length(to_center);
  if (distance == 0) return {0, 0};
  const float nearness = area.radius > 0 ? area.radius / distance : 1;
  return area.strength * (nearness > 1 ? 1 / nearness : nearness * nearness) * (to_center / distance);
}

}  // namespace

Placement::Placement(const World& world, const Area& placed) : area(&placed), filter(world.shape(placed.id).filter()) {
  const ConstBody body = world.body(world.shape(placed.id).body());
  transform = body.transform();
  spin = body.angular_velocity();
  velocity = body.velocity() + spin * perp(transform.position - body.center());
}

std::span<const Zone> ZoneFinder::near(const World& world, const IdTable<Area>& areas, const Aabb& box,
                                       BodyId ignored) {
  world.overlap_pieces(box, pieces_, only_sensors);
  zones_.clear();
  for (const ShapePiece& found : pieces_) {
    const Area* area = areas.find(found.shape);
    if (area == nullptr || area->body == ignored) continue;
    if (area != latest_.area) latest_ = Placement(world, *area);
    zones_.push_back({latest_, &found.piece});
  }
  if (zones_.size() > 1) std::ranges::sort(zones_, prevails);
  return zones_;
}

void GravitySum::add(const Zone& zone, Vec2 point, Vec2 velocity, float seconds) {
  const Area& area = *zone.area;
  if (!area.has_gravity && area.strength == 0) return;
  if (latest_ != nullptr && (latest_ == &area || latest_->priority > area.priority)) return;
  if (!zone.piece->contains(point)) return;
  latest_ = &area;
  if (area.has_gravity) {
    directions_ += zone.transform.rotation * area.gravity;
    ++direction_count_;
  }
  if (area.strength != 0) {
    const Vec2 center = zone.transform * area.center;
    pulls_ += pull_of(area, center - point + seconds * (zone.velocity_at(center) - velocity));
  }
}

std::optional<Vec2> GravitySum::total() const {
  if (latest_ == nullptr) return std::nullopt;
  return pulls_ + directions_ / std::max(direction_count_, 1.f);
}

}  // namespace ledge::area
