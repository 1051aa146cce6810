#include "exact/factor.hpp"

namespace ledge {

inline Triple Factor::Pivot::forward(const Triple& value) const {
  const double y = value.y - yx * value.x;
  return {value.x, y, (value.turn - turn_x * value.x) - turn_y * y};
}

inline Triple Factor::Pivot::backward(const Triple& value) const {
  const double y = value.y - turn_y * value.turn;
  return {(value.x - turn_x * value.turn) - yx * y, y, value.turn};
}

void Factor::make_room(const Pattern& pattern) {
  u32 longest = 0;
  for (u32 node = 0; node < pattern.nodes(); ++node) longest = std::max(longest, pattern.column(node).size());
  pivots_.resize(pattern.nodes());
  blocks_.resize(pattern.later.size());
  unscaled_.resize(longest);
}

void Factor::reset(std::span<const Triple> diagonal) {
  for (u32 node = 0; node < pivots_.size(); ++node) pivots_[node] = {diagonal[node], 0, 0, 0};
  std::ranges::fill(blocks_, Block{});
}

void Factor::eliminate(const Pattern& pattern) {
  const u32* update = pattern.updates.data();
  for (u32 node = 0; node < pivots_.size(); ++node) {
    const Pivot given = pivots_[node];
    Pivot pivot;
    pivot.diagonal.x = 1 / given.diagonal.x;
    pivot.yx = given.yx * pivot.diagonal.x;
    pivot.turn_x = given.turn_x * pivot.diagonal.x;
    pivot.diagonal.y = 1 / (given.diagonal.y - pivot.yx * given.yx);
    const double turn_y = given.turn_y - pivot.turn_x * given.yx;
    pivot.turn_y = turn_y * pivot.diagonal.y;
    pivot.diagonal.turn = 1 / ((given.diagonal.turn - pivot.turn_x * given.turn_x) - pivot.turn_y * turn_y);
    pivots_[node] = pivot;

    const Range column = pattern.column(node);
    for (u32 i = 0; i < column.size(); ++i) {
      Block& block = blocks_[column.begin + i];
      const Block unscaled{pivot.forward(block.x), pivot.forward(block.y), pivot.forward(block.turn)};
      const Block scaled{unscaled.x * pivot.diagonal, unscaled.y * pivot.diagonal, unscaled.turn * pivot.diagonal};
      block = scaled;
      if (i + 1 < column.size()) unscaled_[i] = unscaled;

      Pivot& next = pivots_[pattern.later[column.begin + i]];
      next.diagonal -= {dot(scaled.x, unscaled.x), dot(scaled.y, unscaled.y), dot(scaled.turn, unscaled.turn)};
      next.yx -= dot(scaled.y, unscaled.x);
      next.turn_x -= dot(scaled.turn, unscaled.x);
      next.turn_y -= dot(scaled.turn, unscaled.y);
      for (const Block& earlier : unscaled_.span().first(i)) {
        Block& between = blocks_[*update++];
        between.x -= earlier.times(scaled.x);
        between.y -= earlier.times(scaled.y);
        between.turn -= earlier.times(scaled.turn);
      }
    }
  }
}

void Factor::solve(const Pattern& pattern, Triple* values) const {
  const u32* const later = pattern.later.data();
  for (u32 node = 0; node < pivots_.size(); ++node) {
    const Triple value = pivots_[node].forward(values[node]);
    const Range column = pattern.column(node);
    for (u32 block = column.begin; block < column.end; ++block) values[later[block]] -= blocks_[block].times(value);
    values[node] = value * pivots_[node].diagonal;
  }
  for (u32 node = pivots_.size(); node-- > 0;) {
    Triple value = values[node];
    const Range column = pattern.column(node);
    for (u32 block = column.begin; block < column.end; ++block) {
      const Block& rows = blocks_[block];
      const Triple& known = values[later[block]];
      value -= (known.x * rows.x + known.y * rows.y) + known.turn * rows.turn;
    }
    values[node] = pivots_[node].backward(value);
  }
}

}  // namespace ledge
