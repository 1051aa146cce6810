// The crush guard: it sees a pinch before the platform moves.
#pragma once

#include "platform/squeeze_builder.hpp"

#include <optional>
#include <span>
#include <vector>

namespace ledge::platform {

/// A body with nowhere to go.
struct Trapped {
  BodyId body{};
  Vec2 way{0, 0};  ///< The direction in which it is being pushed, of unit length.
  float room = 0;  ///< How far it should go that way in this step.
};

/// A pinch that a platform's next move would make.
struct Finding {
  float share = 0;                    ///< Of that move, that keeps the clearance.
  std::span<const Trapped> bodies{};  ///< Valid until the next `Guard::examine`.
  BodyId obstacle{};
  ShapeId obstacle_shape{};
  Vec2 point{0, 0};
};

/// Judges the moves of a fleet, one platform at a time.
class Guard {
 public:
  Guard(const World& world, const Fleet& fleet) : world_(&world), fleet_(&fleet), builder_(world, fleet) {}

  /// How far beyond its next move a platform looks: its clearance, the slop that it needs to start again, and one more.
  float foresight(const Platform& platform) const { return platform.clearance + 2 * world_->slop(); }
  /// The quick test, by boxes alone: true if the platform and all that it may push have open space ahead.
  bool is_clear(Platform& platform, const Plan& plan);
  /// The full test.
  std::optional<Finding> examine(const Platform& platform, const Plan& plan);
  /// Whether the last `examine` counted on the move of another platform.
  bool met_platform() const { return met_platform_; }

 private:
  // What the forces of a solved squeeze say.
  struct Reading {
    double own_work = 0;    // Against this platform.
    double other_work = 0;  // Against other kinematic bodies.
    double relief = 0;      // The work that undoing the present overlaps would do.
    double heavy = 0;       // A force above this is part of the pinch.
    bool crushing = false;  // Bodies are already pressed into both the platform and an obstacle.
    float unheeding = 0;    // How far the obstacle will close in this step, whatever this platform does.
    const SqueezeBuilder::Link* obstacle = nullptr;
  };

  bool is_tied(ConstBody body);
  float pace_of(const Platform& platform, const Plan& plan);
  std::optional<Finding> judge(const Platform& platform, const Plan& plan, SqueezeBuilder::Trial trial, float pace);
  std::optional<float> overlap_of_heap();
  bool is_pushed_back(BodyId platform);
  std::uint64_t fingerprint(const Platform& platform, float pace) const;
  Reading read(BodyId platform);
  void list_trapped(const Reading& reading, float unused);

  const World* world_;
  const Fleet* fleet_;
  SqueezeBuilder builder_;
  Squeeze squeeze_;
  PieceWalker walker_;
  bool met_platform_ = false;
  std::vector<ShapeId> shapes_;
  std::vector<Aabb> bystanders_;
  std::vector<JointId> joints_;
  std::vector<BodyId> images_;
  std::vector<Touch> touches_;
  std::vector<BodyId> heap_;
  std::vector<std::uint8_t> loaded_;
  std::vector<Trapped> trapped_;
  // By the index of a platform's body: the last problem that left it no room. It saves solving a sleeping pile
  // again in every step, and changes no result, so it is not saved.
  std::vector<std::uint64_t> dead_ends_;
};

}  // namespace ledge::platform
