// The Areas module's step. It spends nothing on sleepers, which keep their fields.
#include "area/state.hpp"
#include "common/rows_with.hpp"

#include <algorithm>
#include <tuple>

namespace ledge {

void Areas::State::step(const Module& module, float dt) {
  ++steps;
  visits = 0;
  if (!areas.rows().empty()) {
    surveyor.begin(dt);
    passages.clear();
    if (const Portals* portals = world.find<Portals>()) portals->passages(passages);
    std::ranges::sort(passages, {}, [](const Passage& passage) { return std::tie(passage.body, passage.image); });
    world.near_sensors(module, dt, bodies);
    for (const BodyId id : bodies) {
      if (world.body(id).source() == id) visit(id);
    }
    // These may be in an area on the far side alone.
    for (const Passage& passage : passages) {
      if (world.body(passage.body).is_awake() && !was_visited(passage.body)) visit(passage.body);
    }
  }
  if (visits < visitors.rows().size()) clear_leavers();
}

void Areas::State::visit(BodyId id) {
  const Body body = world.body(id);
  const std::span<const Passage> own = rows_with(passages, id, &Passage::body);
  mouths.clear();
  for (const Passage& passage : own) {
    if (passage.is_in_mouth) mouths.push_back(passage.entry);
  }
  area::Finding found = surveyor.survey(body, mouths);
  for (const Passage& passage : own) {
    const Body image = world.body(passage.image);
    const area::Finding beyond = surveyor.survey(image, {&passage.exit, 1});
    image.set_field({.gravity = beyond.gravity});  // Portals reads it, for the part of a step after a crossing.
    if (passage.is_in_mouth) found.soak.add(beyond.soak, Rotation::of(body.angle() - image.angle()));
  }

  const Field field = area::field_of(body, found);
  Immersion immersion = found.soak.immersion;
  if (field == Field{} && !immersion.area) return;
  body.set_field(field);
  immersion.share = std::min(immersion.share, 1.f);
  immersion.buoyancy = field.force / body.mass().mass;
  visitors.put({id, immersion});
  if (id.index >= visited.size()) visited.resize(id.index + 1);
  visited[id.index] = steps;
  ++visits;
}

void Areas::State::clear_leavers() {
  bodies.clear();
  const auto consider = [&](BodyId id) {
    if (!was_visited(id) && visitors.find(id) && (!world.contains(id) || world.body(id).is_awake()))
      bodies.push_back(id);
  };
  // By the shorter list.
  if (visitors.rows().size() <= world.stats().awake_bodies) {
    for (const area::Visitor& visitor : visitors.rows()) consider(visitor.id);
  } else {
    world.moved_bodies(moves);
    for (const BodyMove& move : moves) consider(move.body);
  }
  for (const BodyId id : bodies) {
    visitors.erase(id);
    if (world.contains(id)) world.body(id).set_field({});
  }
}

}  // namespace ledge
