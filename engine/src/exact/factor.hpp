// A sparse, symmetric, positive definite matrix of 3x3 blocks, one row of them for each body, and its LDL' factor.
// It is in doubles because a row may be 1e10 times as stiff as the body that it holds is heavy.
#pragma once

#include "exact/pattern.hpp"

namespace ledge {

// A value for each way that a body can move.
struct Triple {
  double x, y, turn;

  friend Triple operator+(const Triple& a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.turn + b.turn}; }
  friend Triple operator-(const Triple& a, const Triple& b) { return {a.x - b.x, a.y - b.y, a.turn - b.turn}; }
  friend Triple operator*(const Triple& a, const Triple& b) { return {a.x * b.x, a.y * b.y, a.turn * b.turn}; }
  friend Triple operator*(double scale, const Triple& a) { return {scale * a.x, scale * a.y, scale * a.turn}; }
  friend double dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.turn * b.turn; }
  void operator+=(const Triple& other) { *this = *this + other; }
  void operator-=(const Triple& other) { *this = *this - other; }
};

class Factor {
 public:
  explicit Factor(Memory* memory) : pivots_(memory), blocks_(memory), unscaled_(memory) {}

  // `pattern` must stay as it is for as long as it is used.
  void make_room(const Pattern& pattern);

  // Starts the matrix as a diagonal.
  void reset(std::span<const Triple> diagonal);
  // Adds the outer product of `a` and `b` on a node's diagonal. The sum of all such must be symmetric.
  void add_to_node(u32 node, const Triple& a, const Triple& b) {
    Pivot& pivot = pivots_[node];
    pivot.diagonal += a * b;
    pivot.yx += a.y * b.x;
    pivot.turn_x += a.turn * b.x;
    pivot.turn_y += a.turn * b.y;
  }
  // Likewise to a block, given the sides of its later and its earlier node.
  void add_to_block(u32 block, const Triple& later, const Triple& earlier) {
    Block& rows = blocks_[block];
    rows.x += later.x * earlier;
    rows.y += later.y * earlier;
    rows.turn += later.turn * earlier;
  }

  // Replaces the matrix with its factor.
  void eliminate(const Pattern& pattern);
  // Replaces `values` with the matrix's inverse times them.
  void solve(const Pattern& pattern, Triple* values) const;

 private:
  // A symmetric block; once eliminated, the inverse of its D, and its L.
  struct Pivot {
    Triple diagonal;
    double yx, turn_x, turn_y;

    Triple forward(const Triple& value) const;
    Triple backward(const Triple& value) const;
  };
  struct Block {
    Triple x, y, turn;  // Rows.

    Triple times(const Triple& value) const { return {dot(x, value), dot(y, value), dot(turn, value)}; }
  };

  Array<Pivot> pivots_;
  Array<Block> blocks_;
  Array<Block> unscaled_;  // One column's, before the division by D.
};

}  // namespace ledge
