// Finds the bodies and constraints around a body that could be solved exactly together.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Dynamic bodies, and all the constraints among them and with fixed bodies that the exact solver can take.
struct Cluster {
  // What ties a body to the rest of the world.
  enum Tie : u8 {
    jointed = 1,
    anchored = 2,  // By a joint to a fixed body.
    bordered = 4,  // It touches a dynamic body that is not in the cluster.
  };

  Memory* memory;
  Array<u32> bodies{memory};
  Array<u8> ties{memory};  // Beside `bodies`.
  Array<u32> contacts{memory}, joints{memory};
  bool heap = false;  // It has more than its core.
};

// The *core* around a body is what joints lead to, and what lone contacts do, as in a column. It is sparse whatever
// its size. Where it has joints or meets a far heavier or lighter body, the rest of a small island may be added.
class ClusterFinder {
 public:
  // Where joints or unequal masses must show that a heap is needed.
  enum class Need : u8 { in_core, anywhere, given };

  explicit ClusterFinder(Memory* memory) : cluster_{memory}, places_(memory), touches_(memory), ties_(memory) {}

  // Starts a cluster. False if the core has too many loops; it is then left alone for a while.
  bool find_core(Model& model, u32 seed);
  // Adds the rest of its island, unless that is large or there is no need.
  void add_heap(Model& model, Need need);
  // Gives up on the heap or, if there is none, on the core, and leaves those bodies alone for a while.
  void give_up(Model& model);
  // Lists the constraints.
  void finish(const Model& model);
  const Cluster& cluster() const { return cluster_; }
  // Ends the cluster. Bodies that are `taken` join no other until they are released.
  void close(bool taken);
  void release(u32 body) { places_[body] = absent; }

  bool is_taken(u32 body) const { return body < places_.size() && places_[body] == taken_place; }
  // A body's index in the cluster, or more than any if it is not there.
  u32 place_of(u32 body) const { return places_[body]; }

 private:
  static constexpr u32 taken_place = absent - 1;

  // A contact or joint of a body in the cluster.
  struct Edge {
    u32 edge;
    u32 body, other;
  };
  struct Sizes {
    u32 bodies, touches, ties;
  };

  void add(u32 body);
  template <class Joins>
  bool visit(const Model& model, u32 body, const Joins& joins);
  void shrink_to_core();

  Cluster cluster_;
  Array<u32> places_;  // By body.
  Array<Edge> touches_, ties_;
  Sizes core_{};
  bool has_need_ = false;
  u32 blocker_ = 0;  // A body that was left soft, and so stopped the search.
};

// A side's body, or the source of an image.
inline u32 real_body(const Model& model, const Pair& pair, u32 side) {
  return pair.has(Pair::image) ? model.bodies.owner(pair.body(side)) : pair.body(side);
}

// How many of a body's contacts are solved, up to the number of colours, and without those of images.
inline u32 contact_count_of(const Model& model, u32 body) {
  return static_cast<u32>(std::popcount(model.contacts.colors[body]));
}

// Whether one of two dynamic bodies is so much heavier that passes over single contacts cannot settle them.
inline bool are_unequal(const Model& model, u32 a, u32 b) {
  constexpr float ratio = 8;
  const auto [less, more] =
      std::minmax(model.bodies.motion[a].inertia.inverse_mass, model.bodies.motion[b].inertia.inverse_mass);
  return more >= ratio * less;
}

// Whether a search has lately found that the body is in too large a heap, or too dense a net.
inline bool is_left_soft(const Model& model, u32 body) {
  return model.bodies.info[body].soft_until > model.settings.step_count;
}

}  // namespace ledge
