#include "geometry/impact.hpp"

#include <algorithm>

namespace ledge {
namespace {

constexpr float near_enough = 1.5f;  // Of the wanted gap, which a turning piece approaches only slowly.

float longest_arm(const Convex& piece) {
  float squared = 0;
  for (const Vec2 corner : piece.corners()) squared = std::max(squared, glm::dot(corner, corner));
  return std::sqrt(squared);
}

// How far the sweep's turn carries any corner.
float swing_of(const Sweep& sweep) { return sweep.turn == 0 ? 0 : std::abs(sweep.turn) * longest_arm(sweep.piece); }

// The most that turning can advance a corner along `direction`, per unit of fraction, from now until the end.
// A corner's heading changes no faster than the piece turns, which keeps this tight for slowly turning platforms.
float swing_towards(const Sweep& sweep, const Convex& now, Vec2 pivot, Vec2 direction, float swing) {
  if (swing == 0) return 0;
  float fastest = -swing;
  for (const Vec2 corner : now.corners()) fastest = std::max(fastest, sweep.turn * cross(corner - pivot, direction));
  return std::min(fastest + 0.5f * std::abs(sweep.turn) * swing, swing);
}

}  // namespace

Convex Sweep::at(float fraction, Vec2 origin) const {
  const Vec2 position = (pivot - origin) + fraction * move;
  if (turn == 0 || fraction == 0) return shifted(piece, position);
  return piece.transformed({position, Rotation::of(fraction * turn)});
}

Aabb Sweep::bounds() const { return at(0).bounds().merged(at(1).bounds()).grown(bulge()); }

// An arc strays from its chord by at most an eighth of its length times its angle.
float Sweep::bulge() const { return 0.125f * std::abs(turn) * swing_of(*this); }

// Conservative advancement (Mirtich): the gap cannot close faster than `closing`, so that much time is safe to skip.
std::optional<Impact> first_impact(const Sweep& a, const Sweep& b, float gap, float max_fraction) {
  constexpr int max_rounds = 40;
  const Vec2 origin = b.pivot;  // Nearby, for precision.
  const float swing_a = swing_of(a);
  const float swing_b = swing_of(b);
  Impact impact;
  for (int round = 0; round < max_rounds; ++round) {
    const Convex now_a = a.at(impact.fraction, origin);
    const Convex now_b = b.at(impact.fraction, origin);
    const Distance apart = distance(now_a, now_b);
    impact.point = origin + apart.point_a;
    if (apart.normal != Vec2{0, 0}) impact.normal = apart.normal;
    if (apart.distance <= near_enough * gap) return impact;

    const Vec2 normal = apart.normal;
    const float closing = glm::dot(a.move - b.move, normal) +
                          swing_towards(a, now_a, a.pivot - origin + impact.fraction * a.move, normal, swing_a) +
                          swing_towards(b, now_b, impact.fraction * b.move, -normal, swing_b);
    if (apart.distance - gap > closing * (max_fraction - impact.fraction)) return {};
    const float later = impact.fraction + (apart.distance - gap) / closing;
    if (later == impact.fraction) break;
    impact.fraction = later;
  }
  return impact;  // Still closing in: stopping short is the safe answer.
}

}  // namespace ledge
