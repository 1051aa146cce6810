// What a body in a mouth collides with: the hooks that open the wall and smooth the rims.
#include "portal/network.hpp"

#include <algorithm>

namespace ledge::portal {
namespace {

// Cosines between a contact's normal and a face. Below the first the contact is with the end of the face, which would
// stop a slider dead. Above the second it is with the face itself, within rounding.
constexpr float end_on = 0.5f;
constexpr float face_on = 0.99999f;
// Slops in a step. A piece that closes on an edge by less is resting on it.
constexpr float least_closing = 0.002f;

/// Where a piece of a body or image is, relative to the mouth that it stands at.
enum class Presence : std::uint8_t {
  present,     ///< On this side of the portal: everything is solid but the wall in the opening.
  straddling,  ///< In the opening: nothing behind the plane is solid.
  absent,      ///< On the other side: it can touch things only through the opening.
};

/// One of the two shapes of a contact or hit.
struct Side {
  Side(const Network& network, ShapeId shape_id, const Convex& shape_piece)
      : body(std::as_const(network.world).body(std::as_const(network.world).shape(shape_id).body())),
        piece(shape_piece),
        solid(shape_piece),
        traveller(network.travellers.find(body.source())),
        rim(network.rims.find(shape_id)) {
    if (rim && !network.pairs.find(rim->gate.portal)) rim = nullptr;
  }

  ConstBody body;
  const Convex& piece;
  Convex solid;  ///< What is left of it in front of the mouths that the other side stands at.
  const Traveller* traveller;
  const Rim* rim;
};

/// A mouth that a side stands at.
struct Stand {
  GateId gate{};
  const Visit* visit = nullptr;  ///< Null at a relay.
  bool is_image = false;
};

template <class Visitor>
void for_each_stand(const Network& network, const Side& side, Visitor visitor) {
  if (!side.traveller) return;
  for (const Visit& visit : side.traveller->visits) {
    if (!visit.gate || visit.stage == VisitStage::ignored || !network.is_active(visit.gate)) continue;
    if (side.body.id() == side.traveller->id) {
      visitor(Stand{visit.gate, &visit, false});
    } else if (side.body.id() == visit.image) {
      visitor(Stand{visit.gate.other(), &visit, true});
      if (network.is_active(visit.relay)) visitor(Stand{visit.relay, nullptr, true});
    }
  }
}

Stand stand_at(const Network& network, const Side& side, GateId gate) {
  Stand match;
  for_each_stand(network, side, [&](const Stand& stand) {
    if (stand.gate == gate && stand.visit) match = stand;
  });
  return match;
}

Vec2 mean_corner_of(const Convex& piece) {
  Vec2 sum{0, 0};
  for (const Vec2 point : piece.corners()) sum += point;
  return sum / static_cast<float>(piece.count);
}

// Whether the way from a piece to a point that it meets leads through the opening.
bool reaches_through(const Aperture& aperture, const Convex& piece, Vec2 point) {
  return aperture.admits(aperture.local(mean_corner_of(piece)), aperture.local(point));
}

Presence presence_of(const Aperture& aperture, const Stand& stand, const Convex& piece) {
  if (aperture.is_straddled_by(piece)) return Presence::straddling;
  Vec2 middle = aperture.local(mean_corner_of(piece));
  if (!stand.visit) return middle.x < 0 && aperture.admits(middle.y) ? Presence::absent : Presence::present;
  if (stand.is_image) middle = -middle;  // As its source stands at the entry.
  const bool gone = stand.visit->has_passed(aperture, middle);
  return gone == stand.is_image ? Presence::present : Presence::absent;
}

/// A piece that comes at an edge. It is a graze if the piece is sliding along a face that ends there: in one space that
/// face would go on, and there would be no edge to trip over.
struct Approach {
  const Convex& piece;
  Vec2 normal;  ///< Of the contact, towards the piece.
  Vec2 move;    ///< Of the piece in this step, relative to the edge.
  float max_gap = unlimited;

  bool grazes(const Aperture& aperture, Vec2 edge, Vec2 face) const {
    const float gap = -piece.reach(-face) - glm::dot(edge, face);
    const float rise = glm::dot(move, face);
    if (gap > max_gap || gap + std::min(rise, 0.f) < -aperture.lip()) return false;
    // A round piece that rests on the edge, or rolls off it, needs its support.
    const float alignment = glm::dot(normal, face);
    return alignment < end_on ||
           (alignment < face_on && glm::dot(move - rise * face, normal) < -least_closing * aperture.slop);
  }

  bool grazes_rim(const Aperture& aperture, const Convex& rim) const {
    const Vec2 inwards = perp(aperture.normal) * (aperture.local(rim.points[0]).y > 0 ? -1.f : 1.f);
    const Vec2 tip = aperture.origin - aperture.half_width * inwards;
    return grazes(aperture, tip, inwards) || grazes(aperture, tip, aperture.normal);
  }

  /// For a floor that ends at the plane, or was cut there.
  bool grazes_end_of(const Aperture& aperture, const Convex& floor) const {
    if (glm::dot(normal, aperture.normal) >= 0 || floor.count < 2) return false;
    for (int i = 0; i < floor.count; ++i) {
      const auto [back, front] = std::minmax({aperture.depth(corner(floor, i)), aperture.depth(next_corner(floor, i))});
      if (back > aperture.skin() || front <= aperture.skin()) continue;
      const Vec2 face = edge_normal(floor, i);
      if (grazes(aperture, corner(floor, i) + floor.radius * face, face)) return true;
    }
    return false;
  }
};

/// Edits the manifold of one contact. Its normal points from `mover` to `obstacle`.
struct Trimmer {
  const Network& network;
  const Side& mover;
  Side& obstacle;
  Manifold& manifold;
  Vec2 velocity;  ///< Of the mover relative to the obstacle, at the contact.

  Vec2 relative_move() const {
    // A wheel comes at an edge with the speed of its hub, although its tread is at rest.
    const Vec2 tread = mover.body.angular_velocity() * perp(mover.piece.radius * manifold.normal);
    return network.world.time_step() * (velocity - tread);
  }
  Approach approach() const { return {mover.piece, -manifold.normal, relative_move()}; }

  bool goes_through(const Gate& gate, const ManifoldPoint& point) const {
    return reaches_through(gate.aperture, mover.piece, point.position);
  }

  template <class Predicate>
  void drop_points(Predicate drops) const {
    const auto end = std::remove_if(manifold.points.begin(), manifold.points.begin() + manifold.count, drops);
    manifold.count = static_cast<int>(end - manifold.points.begin());
  }

  /// Leaves only the contact with what is in front of the plane.
  void cut_obstacle(const Aperture& aperture) const {
    if (aperture.hides(obstacle.solid)) {
      manifold.count = 0;
      return;
    }
    if (aperture.back_of(obstacle.solid) < -aperture.slop) {
      const auto is_behind = [&](const ManifoldPoint& point) {
        return aperture.depth(point.position) < -aperture.lip();
      };
      const std::optional<Convex> part = aperture.front_part(obstacle.solid);
      if (!part) {
        drop_points(is_behind);
      } else {
        obstacle.solid = *part;
        if (std::ranges::any_of(manifold.used(), is_behind) || manifold.separation() < -aperture.lip()) {
          manifold = collide(mover.solid, obstacle.solid, aperture.skin() + glm::length(relative_move()));
        }
      }
    }
    if (manifold.count > 0 && approach().grazes_end_of(aperture, obstacle.solid)) manifold.count = 0;
  }

  /// Two travellers in one portal meet twice, once at each mouth. One whole contact does for both.
  void keep_one(const Stand& mine, const Stand& theirs, Presence presence) const {
    const Visit& real = *(mine.is_image ? theirs : mine).visit;
    if (mine.is_image == theirs.is_image ? mine.is_image : mine.gate.end == 1 && real.image) manifold.count = 0;
    const Gate& gate = network.gate(mine.gate);
    if (presence == Presence::absent && presence_of(gate.aperture, theirs, obstacle.piece) == Presence::present) {
      drop_points([&](const ManifoldPoint& point) { return !goes_through(gate, point); });
    }
  }

  void trim_at(const Stand& stand) const {
    if (manifold.count == 0) return;
    if (obstacle.rim && obstacle.rim->gate == stand.gate) {
      if (stand.is_image && stand.visit) manifold.count = 0;  // Its source meets the same rim at the entry.
      return;
    }
    const Gate& gate = network.gate(stand.gate);
    const Presence presence = presence_of(gate.aperture, stand, mover.piece);
    if (const Stand theirs = stand_at(network, obstacle, stand.gate); theirs.visit && stand.visit) {
      keep_one(stand, theirs, presence);
    } else if (presence == Presence::present) {
      const bool hidden = gate.aperture.hides(obstacle.piece);
      drop_points([&](const ManifoldPoint& point) {
        return (hidden || gate.aperture.depth(point.position) < -gate.aperture.lip()) && goes_through(gate, point);
      });
    } else {
      cut_obstacle(gate.aperture);
      if (presence == Presence::straddling) return;
      drop_points([&](const ManifoldPoint& point) { return !goes_through(gate, point); });
    }
  }

  void trim() const {
    if (obstacle.rim && manifold.count > 0 &&
        approach().grazes_rim(network.gate(obstacle.rim->gate).aperture, obstacle.piece)) {
      manifold.count = 0;
    }
    for_each_stand(network, mover, [&](const Stand& stand) { trim_at(stand); });
  }
};

// Two faces that meet flat give a hit at any one point, which may be behind the plane although the rest is not.
bool meets_in_front_too(const Aperture& aperture, const Convex& mover, const Convex& obstacle) {
  const std::optional<Convex> part = aperture.hides(obstacle) ? std::nullopt : aperture.front_part(obstacle);
  return part && distance(mover, *part).distance <= distance(mover, obstacle).distance + aperture.slop;
}

// The same rules for a hit, which is one point. `normal` is out of the obstacle.
bool is_solid(const Network& network, const Side& mover, const Side& obstacle, Vec2 point, Vec2 normal) {
  if (!mover.traveller && !obstacle.rim) return true;
  const Vec2 move = network.world.time_step() * (mover.body.velocity() - obstacle.body.velocity_at(point));
  const Approach approach{mover.piece, normal, move, resting_gap * network.world.slop()};
  if (obstacle.rim && approach.grazes_rim(network.gate(obstacle.rim->gate).aperture, obstacle.piece)) return false;
  bool solid = true;
  for_each_stand(network, mover, [&](const Stand& stand) {
    if (obstacle.rim && obstacle.rim->gate == stand.gate) {
      solid = solid && !(stand.is_image && stand.visit);
      return;
    }
    const Aperture& aperture = network.gate(stand.gate).aperture;
    const Presence presence = presence_of(aperture, stand, mover.piece);
    const bool behind = aperture.hides(obstacle.piece) || aperture.depth(point) < -aperture.lip();
    const bool through = reaches_through(aperture, mover.piece, point);
    if (stand.visit && stand_at(network, obstacle, stand.gate).visit) {
      solid =
          solid && (presence != Presence::absent || through);  // A fellow traveller is no wall, even behind the plane.
    } else if (presence == Presence::present) {
      solid = solid && !(behind && through);
    } else {
      solid = solid && (!behind || meets_in_front_too(aperture, mover.piece, obstacle.piece)) &&
              (presence == Presence::straddling || through) && !approach.grazes_end_of(aperture, obstacle.piece);
    }
  });
  return solid;
}

// Whether a side is really where it overlaps another piece, and not somewhere else through a mouth.
bool is_there(const Network& network, const Side& side, const Convex& other) {
  bool there = true;
  for_each_stand(network, side, [&](const Stand& stand) {
    const Aperture& aperture = network.gate(stand.gate).aperture;
    const Presence presence = presence_of(aperture, stand, side.piece);
    there = there && (presence == Presence::straddling ? aperture.overlap_in_front(side.piece, other)
                                                       : presence == Presence::present);
  });
  return there;
}

}  // namespace
}  // namespace ledge::portal

namespace ledge {

void Portals::pre_solve(Contact& contact) {
  if (!contact.is_enabled()) return;
  const Convex piece_a = contact.piece_a();
  const Convex piece_b = contact.piece_b();
  portal::Side a(*state_, contact.shape_a(), piece_a);
  portal::Side b(*state_, contact.shape_b(), piece_b);
  const Manifold original = contact.manifold();
  Manifold manifold = original;
  const Vec2 velocity = contact.relative_velocity();
  portal::Trimmer{*state_, a, b, manifold, -velocity}.trim();
  manifold.normal = -manifold.normal;
  portal::Trimmer{*state_, b, a, manifold, velocity}.trim();
  manifold.normal = -manifold.normal;
  if (manifold.count != original.count || manifold.points[0].position != original.points[0].position ||
      manifold.points[1].position != original.points[1].position) {
    contact.set_manifold(manifold);
  }
}

bool Portals::accept_overlap(const PendingOverlap& overlap) const {
  return portal::is_there(*state_, {*state_, overlap.visitor, overlap.visitor_piece}, overlap.sensor_piece) &&
         portal::is_there(*state_, {*state_, overlap.sensor, overlap.sensor_piece}, overlap.visitor_piece);
}

bool Portals::accept_hit(const PendingHit& hit) const {
  const portal::Side mover(*state_, hit.mover, hit.mover_piece);
  const portal::Side obstacle(*state_, hit.obstacle, hit.obstacle_piece);
  return portal::is_solid(*state_, mover, obstacle, hit.point, hit.normal) &&
         portal::is_solid(*state_, obstacle, mover, hit.point, -hit.normal);
}

}  // namespace ledge
