// Finds the sets of awake bodies that contacts and joints connect, and puts those at rest to sleep.
// Islands are not kept up to date: finding them now and then costs far less.
#pragma once

#include "model/model.hpp"

namespace ledge {

class Islands {
 public:
  explicit Islands(Memory* memory) : members_(memory) {}

  void find(const Model& model);
  // These two need `find` to have run since the last change.
  void sleep_resting(Model& model);
  // The same body for all of an island.
  u32 root(u32 body) const { return members_[body].parent; }
  // The bodies, contacts and joints in the island of a root.
  u32 weight(u32 root) const { return members_[root].weight; }

 private:
  struct Member {
    u32 parent;
    u32 weight : 31;
    u32 restless : 1;
  };

  u32 climb(u32 body);
  void connect(u32 a, u32 b);
  void attach(const Model& model, u32 body, u32 anchor);

  Array<Member> members_;  // By body; only the awake ones mean anything.
};

}  // namespace ledge
