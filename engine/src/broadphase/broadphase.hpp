// Knows roughly where every piece is: finds the pairs that have come near, and the candidates for a query.
#pragma once

#include "base/callback.hpp"
#include "broadphase/tree.hpp"

namespace ledge {

// Each layer has its own tree, so that what moves does not spoil the tree of what does not.
enum class Layer : u8 { dynamic, bullet, kinematic, static_, sensor, disabled };
inline constexpr u32 layer_count = 6;

// Sets of layers.
namespace layers {
constexpr u32 of(Layer layer) { return u32{1} << static_cast<u32>(layer); }
inline constexpr u32 dynamic = of(Layer::dynamic) | of(Layer::bullet);
inline constexpr u32 sensor = of(Layer::sensor);
inline constexpr u32 level = of(Layer::kinematic) | of(Layer::static_);
inline constexpr u32 solid = dynamic | level;
// The layers that each layer makes pairs with.
inline constexpr std::array<u32, layer_count> partners{solid | sensor,   solid | sensor, dynamic | sensor,
                                                       dynamic | sensor, solid,          0};
}  // namespace layers

struct PiecePair {
  u32 a, b;
};

// A box that slides: for a ray, a point.
struct Probe {
  Aabb box;
  Vec2 move;
};

class Broadphase {
 public:
  struct Proxy {
    u32 word = 0;

    Layer layer() const { return static_cast<Layer>(word >> 28); }
    u32 slot() const { return word & 0x0fff'ffff; }
    static Proxy at(Layer layer, u32 slot) { return {static_cast<u32>(layer) << 28 | slot}; }
  };

  Broadphase(Memory* memory, Target target);

  Proxy proxy(u32 piece) const { return proxies[piece]; }
  Tree& tree(Layer layer) { return trees[static_cast<u32>(layer)]; }
  const Tree& tree(Layer layer) const { return trees[static_cast<u32>(layer)]; }
  // Those of `wanted` that hold anything.
  u32 occupied(u32 wanted) const;

  // A piece starts with an empty box.
  void insert(u32 piece, Layer layer);
  void remove(u32 piece) { tree(proxy(piece).layer()).remove(proxy(piece).slot()); }
  // Follow with `refit`.
  void move(u32 piece, const Aabb& box) { tree(proxy(piece).layer()).move(proxy(piece).slot(), box); }
  // Queries see this at once.
  void move_now(u32 piece, const Aabb& box) { tree(proxy(piece).layer()).move_now(proxy(piece).slot(), box); }
  // Makes the next search report all the piece's pairs, old or not.
  void forget_pairs(u32 piece);
  void refit();
  // Rebuilds the trees that many insertions have left unfit for queries.
  void tidy();

  // Calls `found` for the pairs whose boxes overlap now and did not at the last search.
  void find_new_pairs(Crew& crew, Callback<void(const Findings<PiecePair>&)> found);

  // `visit` gets each piece whose box overlaps.
  void query(u32 wanted, const Aabb& box, Callback<void(u32 piece)> visit) const;
  // `visit` gets each piece whose box the probe meets, roughly nearest first, and returns the fraction of the move
  // that still matters. A negative one ends the cast.
  void cast(u32 wanted, const Probe& probe, Callback<float(u32 piece)> visit) const;

  auto fields() { return std::tie(trees, proxies, sensor_seers); }

  std::array<Tree, layer_count> trees;
  Array<Proxy> proxies;  // By piece.
  u32 sensor_seers = 0;  // Shapes with `sees_sensors`. Without any, sensors make no pairs with each other.

 private:
  void rebuild(Layer layer);

  Target target_;
  TreeScratch scratch_;
  Findings<PiecePair> pairs_;
};

}  // namespace ledge
