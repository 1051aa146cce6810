// All that the Platforms module holds, and the stages of its step.
#pragma once

#include "platform/carry.hpp"
#include "platform/guard.hpp"
#include "platform/pinches.hpp"

#include <vector>

namespace ledge {

struct Platforms::State {
  using Platform = platform::Platform;
  using Plan = platform::Plan;

  State(World& in, const Module& owner)
      : world(&in),
        module(&owner),
        fleet(in.allocator()),
        points(&in.allocator()),
        pinches(in),
        guard(in, fleet),
        carrier(in, fleet) {}

  /// Plans every move, shortens those that would crush, and sets the velocities of platforms and their riders.
  void step(float dt);
  /// The path of a platform that has one.
  platform::Timetable timetable(const Platform& platform) const {
    return {std::span(points).subspan(platform.first_point, platform.point_count), platform.mode, platform.easing,
            platform.speed, platform.wait};
  }
  /// Turns a platform back.
  void reverse(Platform& platform) const;
  /// Whether one of two bodies is a platform that is phasing through the other.
  bool passes_through(BodyId a, BodyId b) const {
    return pinches.is_phased(a, world->body(b).source()) || pinches.is_phased(b, world->body(a).source());
  }
  /// Ends a platform's phasing at once.
  void make_solid(BodyId body);
  /// Forgets a platform, if it is one. Its pinch ends with the next step.
  void erase(BodyId body);
  /// How far the game has moved a platform, which is now at `position`, since the last step.
  Vec2 teleport_of(const Platform& platform, Vec2 position) const;
  [[nodiscard]] bool restore_version_1(Reader& in);

  World* world;
  const Module* module;
  platform::Fleet fleet;
  std::pmr::vector<Vec2> points;  ///< Every path, with the gaps that removals leave.
  std::size_t unused_points = 0;
  platform::Pinches pinches;
  std::vector<PlatformArrival> arrivals;

 private:
  Plan plan_move(Platform& platform, float dt) const;
  void plan_path(const Platform& platform, Plan& plan) const;
  void aim_along_path(const Platform& platform, Plan& plan) const;
  void guard_all();
  bool guard_yielding(const Platform& platform, Plan& plan);
  void guard_phasing(const Platform& platform, Plan& plan);
  void shorten(const Platform& platform, Plan& plan) const;
  void hook(BodyId body, bool hooked);
  void commit(Platform& platform, const Plan& plan, float dt);

  platform::Guard guard;
  platform::Carrier carrier;
  std::vector<std::size_t> dependants;     // Platforms whose verdict counted on another's move.
  std::vector<platform::Trapped> braking;  // Bodies whose momentum would take them on into the obstacle.
  std::vector<std::uint32_t> reached;
  std::vector<ShapeId> shapes;
};

}  // namespace ledge
