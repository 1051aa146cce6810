#include "exact/problem.hpp"

#include <cmath>

namespace ledge {

void Problem::refactor() {
  factor.reset(mass.span());
  const u32 count = pattern->nodes();
  for_each_row([&](const auto& row) {
    for (u32 i = 0, pair = 0; i < row.node.size() && row.gain > 0; pair += i++) {
      if (row.node[i] >= count) continue;
      const Triple weighted = row.gain * row.jacobian[i];
      factor.add_to_node(row.node[i], weighted, row.jacobian[i]);
      for (u32 j = 0; j < i; ++j) {
        if (row.node[j] == row.node[i]) {  // The frame under both of a gear's joints, or a body and its own image.
          factor.add_to_node(row.node[i], weighted, row.jacobian[j]);
          factor.add_to_node(row.node[i], row.jacobian[j], weighted);
        } else if (const u32 block = row.block[pair + j]; block != absent) {
          row.node[i] > row.node[j] ? factor.add_to_block(block, weighted, row.jacobian[j])
                                    : factor.add_to_block(block, row.jacobian[j], weighted);
        }
      }
    }
  });
  factor.eliminate(*pattern);
  stale = false;
}

void Problem::solve_linear() {
  if (stale) refactor();
  const u32 count = pattern->nodes();
  Triple* const values = step.data();
  for (u32 node = 0; node < count; ++node) values[node] = -1 * mass[node] * owed[node];
  for_each_row([&](const auto& row) { row.apply(values, row.base - row.before); });
  factor.solve(*pattern, values);
  std::fill(values + count, step.end(), Triple{});
  for_each_row([&](auto& row) { row.speed = row.along(values); });
}

double Problem::shift(Cone& cone) {
  ExactRow<2>& first = rows[cone.edge];
  ExactRow<2>& second = rows[cone.edge + 1];
  const double change = std::abs(cone.slip + 0.5 * (first.speed - second.speed)) - cone.shift;
  cone.shift += change;
  first.target -= change;
  second.target -= change;
  return std::abs(change);
}

}  // namespace ledge
