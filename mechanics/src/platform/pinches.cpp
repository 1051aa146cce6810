#include "platform/pinches.hpp"

#include <algorithm>
#include <utility>

#include "common/rows_with.hpp"

namespace ledge::platform {
namespace {

constexpr auto pair_of = [](const auto& caught) { return std::pair(caught.platform, caught.body); };

}  // namespace

void Pinches::begin_step(const Fleet& fleet) {
  begun_.clear();
  ended_.clear();
  for (std::size_t i = open_.rows().size(); i-- > 0;) {
    if (!fleet.platforms.find(open_.rows()[i].id)) close(open_.rows()[i].id);
  }
}

void Pinches::open(BodyId platform, const Finding& finding) {
  if (is_open(platform)) return;
  for (const Trapped& trapped : finding.bodies) catch_body(platform, trapped.body).reported = true;
  begun_.add(open_.put({platform, finding.obstacle, finding.obstacle_shape, finding.point}), caught_by(platform));
}

void Pinches::close(BodyId platform) {
  const Open* pinch = open_.find(platform);
  if (!pinch) return;
  const std::span<Caught> caught = caught_by(platform);
  ended_.add(*pinch, caught);
  const auto first = caught_.begin() + (caught.data() - caught_.data());
  caught_.erase(first, first + std::ssize(caught));
  open_.erase(platform);
}

bool Pinches::phase(BodyId platform, std::span<const Trapped> bodies) {
  bool added = false;
  for (const Trapped& trapped : bodies) {
    Caught& caught = catch_body(platform, trapped.body);
    if (caught.phase != Phase::solid) continue;
    set_phase(caught, Phase::ahead);
    added = true;
  }
  return added;
}

bool Pinches::release_clear(BodyId platform, float reach) {
  const std::span<Caught> all = caught_by(platform);
  bool any_near = false;
  for (Caught& caught : all) {
    if (caught.phase == Phase::solid) continue;
    const float gap = gap_between(platform, caught.body, reach);
    if (gap < -world_->slop()) caught.phase = Phase::inside;
    if (caught.phase == Phase::inside && gap > 0) set_phase(caught, Phase::solid);
    any_near = any_near || (caught.phase != Phase::solid && gap <= reach);
  }
  if (!any_near) release_all(platform);
  return any_near;
}

void Pinches::release_all(BodyId platform) {
  for (Caught& caught : caught_by(platform)) {
    if (caught.phase != Phase::solid) set_phase(caught, Phase::solid);
  }
}

bool Pinches::is_phased(BodyId platform, BodyId body) const {
  const auto found = std::ranges::lower_bound(caught_, std::pair(platform, body), {}, pair_of);
  return found != caught_.end() && pair_of(*found) == std::pair(platform, body) && found->phase != Phase::solid;
}

void Pinches::shift_origin(Vec2 origin) {
  for (Open& pinch : open_.rows()) pinch.point -= origin;
}

void Pinches::save(Writer& out) const {
  open_.save(out, "pinches");
  out.write_rows("caught", caught_);
  begun_.save(out, "pinch_begin", "pinch_begin_bodies");
  ended_.save(out, "pinch_end", "pinch_end_bodies");
}

bool Pinches::restore(const Reader& in) {
  return open_.restore(in, "pinches", [](const Open&) { return true; }) && in.read_rows("caught", caught_) &&
         begun_.restore(in, "pinch_begin", "pinch_begin_bodies") &&
         ended_.restore(in, "pinch_end", "pinch_end_bodies") && is_sound();
}

bool Pinches::is_sound() const {
  return std::ranges::all_of(open_.rows(), [](const Open& pinch) { return is_finite(pinch.point); }) &&
         std::ranges::is_sorted(caught_, {}, pair_of) &&
         std::ranges::all_of(caught_, [&](const Caught& caught) { return is_open(caught.platform); });
}

std::span<Pinches::Caught> Pinches::caught_by(BodyId platform) {
  return rows_with(caught_, platform, &Caught::platform);
}

Pinches::Caught& Pinches::catch_body(BodyId platform, BodyId body) {
  const auto place = std::ranges::lower_bound(caught_, std::pair(platform, body), {}, pair_of);
  if (place != caught_.end() && pair_of(*place) == std::pair(platform, body)) return *place;
  return *caught_.insert(place, {platform, body});
}

// A sleeping body would not notice that its floor has gone, or come back.
void Pinches::set_phase(Caught& caught, Phase phase) {
  caught.phase = phase;
  if (is_loose(caught.body)) world_->body(caught.body).wake();
}

bool Pinches::is_loose(BodyId body) const {
  return world_->contains(body) && world_->body(body).type() == BodyType::dynamic && world_->body(body).is_enabled();
}

float Pinches::gap_between(BodyId platform, BodyId body, float reach) {
  float gap = unlimited;
  if (!is_loose(body)) return gap;
  walker_.pieces(*world_, body, [&](ShapeId, const Convex& piece) {
    world_->manifolds(piece, reach, near_, {.statics = false, .dynamics = false});
    for (const Proximity& near : near_) {
      if (near.body == platform) gap = std::min(gap, near.manifold.separation());
    }
  });
  return gap;
}

void Pinches::EventList::clear() {
  rows_.clear();
  bodies_.clear();
  events_.clear();
}

void Pinches::EventList::add(const Open& pinch, std::span<const Caught> caught) {
  const std::size_t capacity = bodies_.capacity();
  const std::size_t first = bodies_.size();
  for (const Caught& one : caught) {
    if (one.reported) bodies_.push_back(one.body);
  }
  rows_.push_back({pinch, static_cast<std::uint32_t>(bodies_.size() - first)});
  // If the bodies have moved, the earlier events must follow them.
  bodies_.capacity() == capacity ? publish(rows_.size() - 1, first) : publish(0, 0);
}

void Pinches::EventList::publish(std::size_t first_row, std::size_t first_body) {
  events_.resize(first_row);
  for (const auto& [pinch, count] : std::span(rows_).subspan(first_row)) {
    events_.push_back(
        {pinch.id, std::span(bodies_).subspan(first_body, count), pinch.obstacle, pinch.obstacle_shape, pinch.point});
    first_body += count;
  }
}

void Pinches::EventList::save(Writer& out, std::string_view name, std::string_view bodies_name) const {
  out.write_rows(name, rows_);
  out.write_rows(bodies_name, bodies_);
}

bool Pinches::EventList::restore(const Reader& in, std::string_view name, std::string_view bodies_name) {
  events_.clear();
  if (!in.read_rows(name, rows_) || !in.read_rows(bodies_name, bodies_)) return false;
  std::uint64_t count = 0;
  for (const Row& row : rows_) count += row.body_count;
  if (count != bodies_.size()) return false;
  publish(0, 0);
  return true;
}

}  // namespace ledge::platform
