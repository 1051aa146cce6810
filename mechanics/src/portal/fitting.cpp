// Finding room for a mouth on the surface that a ray has hit.
#include <ledge/float_mode.hpp>

#include "common/check.hpp"
#include "portal/network.hpp"

#include <algorithm>

namespace ledge::portal {
namespace {

// The offsets that a piece's face covers, if it lies in the plane and faces the same way.
Interval face_in(const Aperture& plane, const Convex& piece) {
  Interval face;
  for (int i = 0; piece.count > 1 && i < piece.count; ++i) {
    const Vec2 from = plane.local(corner(piece, i));
    const Vec2 to = plane.local(next_corner(piece, i));
    const auto is_level = [&](Vec2 end) { return glm::abs(end.x + piece.radius) <= plane.lip(); };
    if (!is_level(from) || !is_level(to) || glm::dot(edge_normal(piece, i), plane.normal) < nearly_parallel) continue;
    face.include(from.y);
    face.include(to.y);
  }
  return face;
}

// The unbroken stretch of these faces around offset zero.
Interval stretch_of(std::vector<Interval>& faces, float widest_gap) {
  std::ranges::sort(faces, {}, &Interval::lower);
  Interval run;
  for (const Interval& face : faces) {
    if (face.lower > run.upper + widest_gap) {
      if (run.upper >= -widest_gap) break;
      run = {};
    }
    run.include(face.lower);
    run.include(face.upper);
  }
  return run.lower <= widest_gap && run.upper >= -widest_gap ? run : Interval{};
}

// Cuts `room` back to the side of `taken` that has offset zero.
void avoid(Interval& room, const Interval& taken) {
  if (taken.lower > taken.upper) return;
  if (taken.upper <= 0) {
    room.lower = std::max(room.lower, taken.upper);
  } else {
    room.upper = taken.lower < 0 ? room.lower : std::min(room.upper, taken.lower);
  }
}

void avoid_mouths(const Network& network, GateId moved, const Aperture& plane, Interval& room) {
  for (const Pair& pair : network.pairs.rows()) {
    for (std::uint32_t end = 0; end < 2 && network.find(pair.id); ++end) {
      if (GateId{pair.id, end} == moved || (!pair.open && pair.id != moved.portal)) continue;
      const Mouth mouth = pair.gates[end].mouth();
      if (!pair.open && mouth.position == Vec2{0, 0} && mouth.angle == 0 && !mouth.body) continue;  // Not placed yet.
      const Aperture other = network.current(pair.gates[end]).aperture;
      const Vec2 middle = plane.local(other.origin);
      if (glm::dot(other.normal, plane.normal) < nearly_parallel || glm::abs(middle.x) > plane.skin()) continue;
      const float reach = other.half_width + 2 * plane.rim_length();  // Its rim, and that of the new mouth.
      avoid(room, {middle.y - reach, middle.y + reach});
    }
  }
}

MouthFit fit_mouth(const Network& network, GateId id, const Hit& hit, std::uint64_t surfaces) {
  const World& world = network.world;
  const float width = 2 * network.gate(id).aperture.half_width;
  Aperture plane{hit.point, hit.normal, width, world.slop()};  // Wide enough to slide either way.
  BodyId body = hit.body;
  if (const Rim* rim = network.rims.find(hit.shape); rim && network.find(rim->gate.portal)) {
    // A rim stands for the surface that it lies in.
    const Gate gate = network.current(network.gate(rim->gate));
    plane.normal = gate.aperture.normal;
    plane.origin -= gate.aperture.depth(hit.point) * plane.normal;
  } else if (hit.started_inside || world.shape(hit.shape).is_sensor() || world.body(body).source() != body ||
             (world.shape(hit.shape).filter().category & surfaces) == 0) {
    return {.misfit = Misfit::no_surface};
  }
  if (world.body(body).type() == BodyType::static_) body = {};

  std::vector<ShapePiece> near;
  std::vector<Interval> faces;
  Interval clear{-unlimited, unlimited};
  world.overlap_pieces(plane.bounds().grown(2 * plane.skin()), near);
  for (const auto& [shape_id, piece] : near) {
    const ConstShape shape = world.shape(shape_id);
    const BodyType type = world.body(shape.body()).type();
    const bool is_own = body ? shape.body() == body : type == BodyType::static_;
    if (network.rims.find(shape_id) || shape.filter().mask == 0 || (type == BodyType::dynamic && !is_own)) continue;
    if (const Interval face = face_in(plane, piece); face.length() > 0) {
      if (is_own && (shape.filter().category & surfaces) != 0) faces.push_back(face);
    } else {
      avoid(clear, plane.chord(piece, plane.skin()));
    }
  }

  Interval room = stretch_of(faces, plane.lip());
  const auto is_short = [&] { return room.length() < width - plane.slop; };
  if (is_short()) return {.misfit = Misfit::too_narrow};
  room = {std::max(room.lower, clear.lower), std::min(room.upper, clear.upper)};
  if (is_short()) return {.misfit = Misfit::obstructed};
  avoid_mouths(network, id, plane, room);
  if (is_short()) return {.misfit = Misfit::occupied};
  const float offset = std::min(std::max(0.f, room.lower + width / 2), room.upper - width / 2);
  return {{plane.origin + offset * perp(plane.normal), angle_of(plane.normal), body}, Misfit::none};
}

}  // namespace
}  // namespace ledge::portal

namespace ledge {

MouthFit Portals::fit(PortalId portal, PortalEnd end, const Hit& hit, std::uint64_t surfaces) const {
  const FloatMode mode;
  Check check = state_->check("Portals::fit", portal, end);
  check.shape(hit.shape).body(hit.body).value(
      within(hit.point, limits::magnitude) && (hit.started_inside || is_unit(hit.normal)),
      "the hit's point is not finite, or its normal is not of unit length");
  if (!check) return {.misfit = Misfit::no_surface};
  return portal::fit_mouth(*state_, {portal, static_cast<std::uint32_t>(end)}, hit, surfaces);
}

}  // namespace ledge
