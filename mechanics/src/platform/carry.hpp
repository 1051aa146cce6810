// Carrying: what rests on a platform shares each change of its velocity.
#pragma once

#include "common/pieces.hpp"
#include "platform/record.hpp"

#include <vector>

namespace ledge::platform {

/// Hands changes of velocity to riders, and to the bodies that a platform starts to push.
class Carrier {
 public:
  Carrier(World& world, const Fleet& fleet) : world_(&world), fleet_(&fleet) {}

  /// Call once a step, before `carry`.
  void begin_step() { ++step_; }
  /// For a platform whose velocity goes from `Platform::velocity` to `Plan::velocity`.
  void carry(const Platform& platform);

 private:
  // A body that the change has reached.
  struct Load {
    BodyId body{};
    Motion change{};  // About `pivot`.
    Vec2 pivot{0, 0};
    bool rides = false;  // It takes the whole change. Otherwise it is only pushed out of the way.
  };
  struct Mark {
    std::uint64_t queued = 0;   // The last call that queued it.
    std::uint64_t changed = 0;  // The last step that changed its velocity.
  };

  Mark& mark_of(BodyId body);
  void queue(const Load& load);
  void find_touching(BodyId body, const QueryFilter& filter);
  void pass_on(const Load& load);
  bool rests_elsewhere(const Platform& platform, ConstBody body);
  Vec2 foot_of(ConstBody body) const;
  void allow_for_slip(const Platform& platform, Load& load);

  World* world_;
  const Fleet* fleet_;
  std::uint64_t step_ = 0;
  std::uint64_t call_ = 0;
  std::vector<Mark> marks_;  // By the index of a body.
  std::vector<Load> loads_;
  std::vector<Proximity> touching_;
  std::vector<JointId> joints_;
  PieceWalker walker_;
};

}  // namespace ledge::platform
