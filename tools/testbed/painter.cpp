#include "testbed/painter.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "common/story.hpp"
#include "testbed/canvas.hpp"

namespace ledge::testbed {
namespace {

using tools::blend;
using tools::Color;
namespace colors = tools::colors;

// Collects the pieces that are in view.
struct Visible final : DebugDraw {
  struct Item {
    Convex piece;
    DrawRole role;
    ShapeId shape;
  };
  std::vector<Item> items;

  void piece(const Convex& piece, DrawRole role, ShapeId shape) override { items.push_back({piece, role, shape}); }
  void line(Vec2 /*from*/, Vec2 /*to*/, DrawRole /*role*/) override {}
  void point(Vec2 /*at*/, DrawRole /*role*/) override {}
};

// Draws everything that is not a shape.
class OverlayDraw final : public DebugDraw {
 public:
  explicit OverlayDraw(Canvas& canvas) : canvas_(canvas) {}

  void piece(const Convex& piece, DrawRole role, ShapeId /*shape*/) override {
    const std::span<const Vec2> corners = piece.corners();
    for (std::size_t i = 0; i < corners.size(); ++i) line(corners[i], corners[(i + 1) % corners.size()], role);
  }
  void line(Vec2 from, Vec2 to, DrawRole role) override { canvas_.line(from, to, color(role), 1); }
  void point(Vec2 at, DrawRole role) override { canvas_.dot(at, color(role), 2.5f); }

 private:
  static ImU32 color(DrawRole role) {
    if (role == DrawRole::contact) return ink(0xff4d4d);
    if (role == DrawRole::bounds) return ink(0xd070ff, 0.6f);
    return ink(role == DrawRole::joint ? colors::joint : 0xffe27a);
  }

  Canvas& canvas_;
};

Convex shrunk(Convex piece, float margin) {
  if (piece.radius >= margin) {
    piece.radius -= margin;
    return piece;
  }
  const Convex outer = piece;
  for (int i = 0; i < outer.count; ++i) {
    const Vec2 in = perp(glm::normalize(outer.points[i] - outer.points[(i + outer.count - 1) % outer.count]));
    const Vec2 out = perp(glm::normalize(outer.points[(i + 1) % outer.count] - outer.points[i]));
    piece.points[i] += (in + out) * (margin / std::max(1 + glm::dot(in, out), 0.2f));
  }
  return piece;
}

class Painter {
 public:
  Painter(const Session& session, const Camera& camera, const Overlays& overlays)
      : session_(session),
        scene_(session.scene()),
        world_(scene_.world()),
        overlays_(overlays),
        canvas_(camera),
        meter_(world_.units_per_meter()),
        player_(scene_.body(scene_.info().player)) {
    std::vector<Passage> passages;
    world_.find<Portals>()->passages(passages);
    for (const Passage& passage : passages) {
      clips_[passage.body].push_back(passage.entry);
      clips_[passage.image].push_back(passage.exit);
    }
  }

  void paint() {
    const Aabb view = canvas_.camera().view().grown(meter_);
    canvas_.sky(static_cast<bool>(player_));
    Visible visible;
    world_.draw(visible, {.view = view, .joints = false, .modules = false});
    const auto fixed = [](const Visible::Item& item) { return item.role == DrawRole::static_body; };
    for (const bool scenery : {true, false}) {
      for (const Visible::Item& item : visible.items) {
        if (fixed(item) == scenery) paint_piece(item);
      }
    }
    paint_faces();
    canvas_.clip_to({});
    paint_portals();

    OverlayDraw overlay(canvas_);
    world_.draw(overlay, {view, false, overlays_.joints, overlays_.contacts, overlays_.bounds, overlays_.mechanics});
    for (const Label& label : scene_.info().labels) {
      canvas_.text(label.position, tools::printable(label.text), ink(colors::text, 0.85f));
    }
    if (overlays_.names) paint_names();
  }

 private:
  // Clips to the mouths that a body is in, and returns the map from where it is to where it is drawn.
  Transform prepare(ConstBody body) {
    const auto clips = clips_.find(body.id());
    canvas_.clip_to(clips == clips_.end() ? std::span<const Mouth>() : clips->second);
    const ConstBody source = world_.body(body.source());
    if (!source.is_awake()) return {};
    return body.transform() * source.transform().inverse() * session_.pose(source.id()).transform() *
           body.transform().inverse();
  }

  void paint_piece(const Visible::Item& item) {
    const ConstShape shape = world_.shape(item.shape);
    const ConstBody body = world_.body(shape.body());
    // The portals' own bodies are not part of the picture.
    if (!scene_.number(body.source())) return;
    const Convex piece = item.piece.transformed(prepare(body));
    Color color = tools::color_of(scene_, item.shape);
    if (item.role == DrawRole::sensor) return canvas_.fill(piece, ink(color, tools::sensor_opacity));
    if (item.role == DrawRole::static_body) return paint_scenery(piece, shape, color);
    if (item.role == DrawRole::sleeping_body && overlays_.sleep && body.id() != player_) {
      color = blend(color, colors::sky_bottom, 0.3f);
    }

    const Aabb box = piece.bounds();
    const float pixels = std::min(box.upper.x - box.lower.x, box.upper.y - box.lower.y) * canvas_.camera().scale;
    const bool plain = pixels < 10 || shape.kind() > ShapeKind::box || shape.kind() == ShapeKind::segment;
    if (plain) return canvas_.fill(piece, ink(color), pixels >= 10 && piece.count <= 2);
    canvas_.fill(piece, ink(blend(color, colors::sky_top, 0.35f)));
    canvas_.fill(shrunk(piece, std::min(pixels / 10, 3.f) / canvas_.camera().scale), ink(color));
    if (piece.count != 1) return;
    const Vec2 tip = piece.points[0] + body.transform().rotation * Vec2(0.9f * piece.radius, 0);
    canvas_.fill(Convex::of(Segment{piece.points[0], tip}), ink(tools::edge_of(color)));
  }

  void paint_scenery(const Convex& piece, ConstShape shape, Color color) {
    canvas_.fill(piece, ink(color), piece.count <= 2);
    const bool ground = shape.filter().mask != 0 && !world_.find<OneWays>()->contains(shape.id());
    if (!player_ || !ground || piece.count <= 2 || piece.radius > 0 || canvas_.camera().scale * meter_ < 8) return;
    paint_pebbles(piece, color);
    for (int i = 0; i < piece.count; ++i) paint_turf(piece.points[i], piece.points[(i + 1) % piece.count]);
  }

  // Some cells of a grid over the world have a pebble, whose place and size come from a hash of the cell.
  void paint_pebbles(const Convex& piece, Color color) {
    const Aabb view = canvas_.camera().view();
    const glm::ivec2 first(glm::floor(glm::max(piece.bounds().lower, view.lower) / meter_));
    const glm::ivec2 last(glm::floor(glm::min(piece.bounds().upper, view.upper) / meter_));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const unsigned mixed = (static_cast<unsigned>(x) * 0x9E3779B1U ^ static_cast<unsigned>(y) * 0x85EBCA77U);
        const unsigned hash = (mixed ^ mixed >> 15U) * 0xC2B2AE3DU;
        const auto unit = [&](unsigned shift) { return static_cast<float>(hash >> shift & 15U) / 15; };
        const Vec2 at = (Vec2(x, y) + 0.3f + 0.4f * Vec2(unit(16), unit(20))) * meter_;
        const Vec2 half(0.14f * unit(24) * meter_ + 0.02f * meter_, 0);
        if (unit(28) > 0.4f || !piece.contains(at - 0.25f * meter_) || !piece.contains(at + 0.25f * meter_)) continue;
        const Color shade = blend(color, unit(12) > 0.6f ? colors::text : colors::sky_top, 0.13f);
        canvas_.fill(Convex::of(Capsule{at - half, at + half, (0.05f + 0.06f * unit(8)) * meter_}), ink(shade));
      }
    }
  }

  // Marks the parts of an edge that face the sky.
  void paint_turf(Vec2 from, Vec2 to) {
    const Vec2 up(0, scene_.info().y_down ? -1 : 1);
    if (glm::dot(-perp(glm::normalize(to - from)), up) < 0.6f) return;
    const int tufts = std::clamp(static_cast<int>(glm::round(2 * glm::distance(from, to) / meter_)), 1, 1000);
    const Vec2 stride = (to - from) / static_cast<float>(tufts);
    const Vec2 depth = -0.16f * meter_ * up;
    for (int i = 0; i < tufts; ++i) {
      const Vec2 start = from + static_cast<float>(i) * stride;
      world_.overlap_point(start + stride / 2.f - depth / 4.f, cover_, {.kinematics = false, .dynamics = false});
      if (!cover_.empty()) continue;
      canvas_.fill({.points = {start, start + stride, start + stride + depth, start + depth}, .count = 4},
                   ink(0x63c28c), false);
    }
  }

  // Characters have eyes, which look the way that they run.
  void paint_faces() {
    std::vector<BodyId> bodies;
    world_.find<Characters>()->characters(bodies);
    for (const auto& [body, mouths] : clips_) {
      const BodyId source = world_.body(body).source();
      if (source != body && world_.find<Characters>()->contains(source)) bodies.push_back(body);
    }
    for (const BodyId id : bodies) {
      const ConstBody body = world_.body(id);
      const ConstBody source = world_.body(body.source());
      if (!source.is_enabled()) continue;
      const Transform frame = prepare(body) * body.transform();
      const Vec2 size = source.bounds().upper - source.bounds().lower;
      const float width = std::min(size.x, size.y);
      const float glance = std::clamp(source.velocity().x / (3 * meter_), -1.f, 1.f) * 0.14f;
      const float height = std::max(size.x, size.y) * (scene_.info().y_down ? -0.22f : 0.22f);
      for (const float side : {-0.17f, 0.17f}) {
        const Vec2 eye = source.mass().center + Vec2((side + glance) * width, height);
        canvas_.fill(Convex::of(Circle{0.14f * width, frame * eye}), ink(0xffffff));
        canvas_.fill(Convex::of(Circle{0.07f * width, frame * (eye + Vec2(0.4f * glance * width, 0))}), ink(0x1a1c30));
      }
    }
  }

  void paint_portals() {
    const Portals& portals = *world_.find<Portals>();
    std::vector<PortalId> ids;
    portals.portals(ids);
    for (const PortalId id : ids) {
      const PortalDef def = portals.def(id);
      for (const auto& [mouth, color] : {std::pair(def.a, colors::mouth_a), std::pair(def.b, colors::mouth_b)}) {
        const Transform shift = mouth.body ? prepare(world_.body(mouth.body)) : Transform{};
        const Vec2 half = perp(mouth.normal()) * def.width / 2.f;
        const Vec2 from = shift * (mouth.position - half);
        const Vec2 to = shift * (mouth.position + half);
        if (def.open) canvas_.glow(from, to, mouth.normal() * def.width / 3.f, color);
        canvas_.line(from, to, ink(color, def.open ? 1 : 0.3f), 4);
      }
    }
  }

  void paint_names() {
    std::vector<BodyId> bodies;
    scene_.bodies(bodies);
    for (const BodyId id : bodies) {
      if (!scene_.name(id).empty()) canvas_.text(session_.pose(id).position, tools::printable(scene_.name(id)), ~0U);
    }
  }

  const Session& session_;
  const Scene& scene_;
  const World& world_;
  const Overlays& overlays_;
  Canvas canvas_;
  float meter_;
  BodyId player_;  // With one, the scene is a level, and is dressed up.
  std::map<BodyId, std::vector<Mouth>> clips_;
  std::vector<ShapeId> cover_;
};

}  // namespace

void paint(const Session& session, const Camera& camera, const Overlays& overlays) {
  Painter(session, camera, overlays).paint();
}

}  // namespace ledge::testbed
