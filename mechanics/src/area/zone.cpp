#include "area/zone.hpp"

#include <algorithm>
#include <tuple>

namespace ledge::area {
namespace {

constexpr QueryFilter only_sensors{.statics = false, .kinematics = false, .dynamics = false, .sensors = true};
// A wide search goes this many of its box's sizes beyond it, and so serves a dozen neighbours or more.
constexpr float wide_reach = 16;
// More pieces than this take longer to scan for each body than to search for.
constexpr std::size_t few_pieces = 12;

// Pieces of one area go by place, so that no result depends on the order in which the broadphase found them.
bool prevails(const Zone& a, const Zone& b) {
  const auto rank = [](const Zone& zone) {
    const Area& area = *zone.area;
    const Vec2 first = zone.piece.points[0];
    const Vec2 second = zone.piece.points[zone.piece.count > 1 ? 1 : 0];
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

void ZoneFinder::search(const World& world, const IdTable<Area>& areas, const Aabb& box) {
  const Vec2 size = box.upper - box.lower;
  region_ = is_sparse_ ? box.grown(wide_reach * std::max(size.x, size.y)) : box;
  world.overlap_pieces(*region_, pieces_, only_sensors);
  if (is_sparse_ && pieces_.size() > few_pieces) {
    is_sparse_ = false;
    region_ = box;
    world.overlap_pieces(box, pieces_, only_sensors);
  }
  in_region_.clear();
  for (const auto& [shape, piece] : pieces_) {
    const Area* area = areas.find(shape);
    if (area == nullptr) continue;
    const ConstBody body = world.body(world.shape(shape).body());
    const Transform transform = body.transform();
    in_region_.push_back({area, piece, piece.bounds(), world.shape(shape).filter(), transform,
                          body.velocity_at(transform.position), body.angular_velocity()});
  }
  std::ranges::sort(in_region_, prevails);
}

Zones ZoneFinder::near(const World& world, const IdTable<Area>& areas, const Aabb& box, BodyId ignored) {
  const bool known = region_ && region_->lower.x <= box.lower.x && region_->lower.y <= box.lower.y &&
                     box.upper.x <= region_->upper.x && box.upper.y <= region_->upper.y;
  if (!known) search(world, areas, box);
  near_.clear();
  for (const Zone& zone : in_region_) {
    if (zone.bounds.overlaps(box) && zone.area->body != ignored) near_.push_back(&zone);
  }
  return near_;
}

void GravitySum::add(const Zone& zone, Vec2 point, Vec2 velocity, float seconds) {
  const Area& area = *zone.area;
  if (!area.has_gravity && area.strength == 0) return;
  if (latest_ != nullptr && (latest_ == &area || latest_->priority > area.priority)) return;
  if (!zone.piece.contains(point)) return;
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
