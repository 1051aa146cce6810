// Finds the sets of awake bodies that contacts and joints connect, and puts those at rest to sleep.
// Islands are not kept up to date: finding them now and then costs far less.
#pragma once

#include "model/model.hpp"

namespace ledge {

class Islands {
 public:
  explicit Islands(Memory* memory) : members_(memory), drifts_(memory), drift_of_(memory) {}

  void find(const Model& model);
  // These two need `find` to have run since the last change.
  void sleep_resting(Model& model);
  // The same body for all of an island.
  u32 root(u32 body) const { return members_[body].parent; }
  // The bodies, contacts and joints in the island of a root.
  u32 weight(u32 root) const { return members_[root].weight; }

 private:
  enum Trait : u32 {
    restless = 1,
    jointed = 2,
    touching = 4,
    jostled = 8,  // Dynamic bodies touch each other.
    held = 16,    // By a fixed body.
  };
  struct Member {
    u32 parent;
    u32 weight : 27;
    u32 traits : 5;
  };
  // Of an island that is not restless.
  struct Drift {
    Vec2 momentum{0, 0};
    float mass = 0;
    float rest_time = unlimited;  // The least.
    float noise = 0;              // The speed that rounding of its places may cause.
    bool stirs = false;           // Some body of it is not quite still.
    bool driven = false;          // A motor pushes with all its force.
    bool creeps = false;          // A motor keeps its speed.
  };

  u32 climb(u32 body);
  void connect(u32 a, u32 b);
  void attach(const Model& model, u32 body, u32 anchor);
  void measure_drifts(const Model& model);
  bool is_still(const Model& model, u32 root) const;

  Array<Member> members_;  // By body; only the awake ones mean anything.
  Array<Drift> drifts_;
  Array<u32> drift_of_;  // By root.
};

}  // namespace ledge
