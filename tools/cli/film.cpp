#include "cli/film.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>

namespace ledge::tools {
namespace {

constexpr float angle_tolerance = 0.004f;

struct JointLines final : DebugDraw {
  std::vector<Segment> lines;

  void piece(const Convex& /*piece*/, DrawRole /*role*/, ShapeId /*shape*/) override {}
  void line(Vec2 from, Vec2 to, DrawRole /*role*/) override { lines.push_back({from, to}); }
  void point(Vec2 at, DrawRole /*role*/) override { lines.push_back({at, at}); }
};

float span_of(const Aabb& box) { return std::max(box.upper.x - box.lower.x, box.upper.y - box.lower.y); }

}  // namespace

Recorder::Recorder(const Scene& scene) : scene_(scene) {
  film_.action = moving_bounds(scene);
  const Aabb first_view = framing(scene, film_.action);
  stage_ = first_view.grown(span_of(first_view));
  tolerance_ = span_of(first_view) / 4000;
  record_frame();
}

void Recorder::record() {
  ++film_.frames;
  record_frame();
}

void Recorder::record_frame() {
  record_doorways();
  record_bodies();
  record_links();
  if (keyframes_ + film_.sprites.size() + film_.links.size() > Film::max_keyframes) {
    throw std::runtime_error("--svg: the animation passed " + std::to_string(Film::max_keyframes) +
                             " keyframes after " + std::to_string(film_.frames) + " steps; use fewer --steps");
  }
}

Film::Actor Recorder::actor_at(const Pose& pose) const {
  return {.position = Track({film_.frames, pose.position}, tolerance_),
          .angle = Track({film_.frames, {pose.angle, 0}}, angle_tolerance),
          .first = film_.frames};
}

void Recorder::move(Film::Actor& actor, const Pose& pose, bool jump) {
  const float before = actor.angle.last().x;
  const float turns = glm::round((before - pose.angle) / (2 * pi));
  keyframes_ += actor.position.add({film_.frames, pose.position}, jump);
  keyframes_ += actor.angle.add({film_.frames, {pose.angle + 2 * pi * turns, 0}}, jump);
}

void Recorder::record_doorways() {
  const Portals& portals = *scene_.world().find<Portals>();
  std::erase_if(open_portals_, [&](const auto& entry) {
    const auto [portal, doorway] = entry;
    if (portals.contains(portal) && portals.def(portal).open) return false;
    film_.doorways[doorway].actor.end = film_.doorways[doorway + 1].actor.end = film_.frames;
    return true;
  });
  std::vector<PortalId> ids;
  portals.portals(ids);
  for (const PortalId id : ids) {
    const PortalDef def = portals.def(id);
    if (!def.open) continue;
    const auto [entry, is_new] = open_portals_.try_emplace(id, film_.doorways.size());
    std::size_t doorway = entry->second;
    for (const auto& [mouth, color] : {std::pair(def.a, colors::mouth_a), std::pair(def.b, colors::mouth_b)}) {
      const Pose pose{mouth.position, mouth.angle};
      if (is_new) film_.doorways.push_back({actor_at(pose), def.width, color});
      move(film_.doorways[doorway++].actor, pose, !mouth.body);
    }
  }
}

std::size_t Recorder::doorway_at(PortalId portal, const Mouth& mouth) const {
  const Mouth a = scene_.world().find<Portals>()->def(portal).a;
  return open_portals_.at(portal) + (a.position == mouth.position && a.angle == mouth.angle ? 0 : 1);
}

Film::Sprite Recorder::sprite_of(BodyId id, std::vector<std::size_t> clips) const {
  const World& world = scene_.world();
  const ConstBody body = world.body(id);
  Film::Sprite sprite{actor_at(body.pose()), body.type(), scene_.name(body.source()), {}, std::move(clips)};
  std::vector<ShapeId> shapes;
  body.shapes(shapes);
  for (const ShapeId shape : shapes) {
    Film::Part& part = sprite.parts.emplace_back();
    world.shape(shape).local_pieces(part.pieces);
    part.color = color_of(scene_, shape);
    part.sensor = world.shape(shape).is_sensor();
  }
  return sprite;
}

void Recorder::record_bodies() {
  const World& world = scene_.world();
  const Portals& portals = *world.find<Portals>();
  std::vector<Passage> passages;
  portals.passages(passages);
  std::map<BodyId, std::vector<std::size_t>> clips;
  for (const Passage& passage : passages) {
    if (!open_portals_.contains(passage.portal)) continue;
    clips[passage.body].push_back(doorway_at(passage.portal, passage.entry));
    clips[passage.image].push_back(doorway_at(passage.portal, passage.exit));
  }
  std::set<BodyId> crossed;
  for (const Crossing& crossing : portals.crossings()) crossed.insert(crossing.body);

  const auto retire = [&](Shown& shown) {
    if (shown.body) film_.sprites[shown.sprite].actor.end = film_.frames;
    shown.body = {};
  };
  for (const BodyId id : scene_.reshaped()) {
    if (id.index < shown_.size()) retire(shown_[id.index]);
  }

  std::vector<BodyId> bodies;
  world.bodies(bodies);
  const std::vector<std::size_t> no_clips;
  for (const BodyId id : bodies) {
    const ConstBody body = world.body(id);
    if (!body.is_enabled() || !scene_.number(body.source())) continue;
    const auto found = clips.find(id);
    const std::vector<std::size_t>& own = found == clips.end() ? no_clips : found->second;
    if (id.index >= shown_.size()) shown_.resize(id.index + 1);
    Shown& shown = shown_[id.index];
    if (shown.body && (shown.body != id || film_.sprites[shown.sprite].clips != own)) retire(shown);
    record_body(id, own, crossed.contains(body.source()));
  }
  for (Shown& shown : shown_) {
    if (shown.seen != film_.frames) retire(shown);
  }
}

void Recorder::record_body(BodyId id, const std::vector<std::size_t>& clips, bool jump) {
  const ConstBody body = scene_.world().body(id);
  Shown& shown = shown_[id.index];
  if (!shown.body) {
    shown = {id, film_.sprites.size()};
    film_.sprites.push_back(sprite_of(id, clips));
  }
  shown.seen = film_.frames;
  Film::Actor& actor = film_.sprites[shown.sprite].actor;
  const bool teleported = body.source() == id && body.previous_pose().position != actor.position.last();
  move(actor, body.pose(), jump || teleported);
  if (body.is_awake() && stage_.overlaps({body.position(), body.position()})) {
    film_.action = film_.action.merged(body.bounds());
  }
}

void Recorder::record_links() {
  JointLines joints;
  scene_.world().draw(joints, {.shapes = false, .modules = false});
  // The lines have no identity but their order, which holds while their number does.
  if (joints.lines.size() != film_.links.size() - first_link_) {
    for (Film::Link& link : std::span(film_.links).subspan(first_link_)) link.end = film_.frames;
    first_link_ = film_.links.size();
    for (const Segment& line : joints.lines) {
      film_.links.push_back(
          {Track({film_.frames, line.a}, tolerance_), Track({film_.frames, line.b}, tolerance_), film_.frames});
    }
  }
  const bool jump = !scene_.world().find<Portals>()->crossings().empty();
  for (std::size_t i = 0; i < joints.lines.size(); ++i) {
    Film::Link& link = film_.links[first_link_ + i];
    keyframes_ += link.from.add({film_.frames, joints.lines[i].a}, jump);
    keyframes_ += link.to.add({film_.frames, joints.lines[i].b}, jump);
  }
}

}  // namespace ledge::tools
