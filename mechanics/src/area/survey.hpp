// Works out what the areas do to one body in one step.
//
// The field is constant over the step, so where it is sampled decides what is conserved. Gravity is that of the
// step's middle, which makes the step a leapfrog and keeps an orbit. Buoyancy is a stiff spring on a light body, so it
// is taken by implicit Euler: it is that of the place where the body is heading, and the spring's rate becomes a drag
// towards the body's present velocity. That drag is zero in any steady state, so the floating depth stays exact.
#pragma once

#include <ledge/mechanics/portal.hpp>

#include "area/outline.hpp"
#include "area/zone.hpp"

namespace ledge::area {

/// What fluids do to a body, or to the part of it that is on one side of a portal.
struct Soak {
  Vec2 lift{0, 0};  ///< A force.
  float torque = 0;
  float drag = 0;   ///< Per second.
  Vec2 pull{0, 0};  ///< The acceleration that drag gives at the body's present velocity.
  float angular_drag = 0;
  float angular_pull = 0;
  Immersion immersion{};    ///< All but its buoyancy.
  float largest_share = 0;  ///< That of `immersion.area`.

  /// Takes in that of an image, whose vectors `back` turns into this frame.
  void add(const Soak& image, Rotation back);
};

/// What areas do to a body or an image.
struct Finding {
  std::optional<Vec2> gravity;
  Soak soak;
};

/// The field that gives a body what was found.
Field field_of(const ConstBody& body, const Finding& found);

/// Surveys bodies one after another, keeping its buffers.
class Surveyor {
 public:
  Surveyor(const World& world, const IdTable<Area>& areas);

  /// Call it at the start of each step.
  void begin(float dt);
  /// Only the part in front of all the `mouths` counts.
  Finding survey(const ConstBody& body, std::span<const Mouth> mouths);

 private:
  struct Subject;

  bool affects(const Zone& zone) const;
  std::optional<Vec2> gravity_on(const Subject& subject, Zones zones) const;
  void soak_piece(const Subject& subject, const ShapePiece& part, Zones zones, Soak& soak);
  void soak_part(const Subject& subject, const Outline& wet, const Zone& zone, Soak& soak) const;

  const World* world_;
  const IdTable<Area>* areas_;
  float dt_ = 0;
  ZoneFinder finder_;
  std::vector<ShapePiece> pieces_;
  std::pmr::vector<Outline> dry_, offcuts_;
};

}  // namespace ledge::area
