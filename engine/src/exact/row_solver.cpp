#include "exact/row_solver.hpp"

#include <cmath>

namespace ledge {
namespace {

// A rigid row's weight is this many times the whole system's mass. At 240 substeps a second it then gives 0.01 mm under
// the system's weight. Any stiffer, and rounding would show as forces between redundant rows, and a chain with no
// slack would ring.
constexpr double stiffness = 64;
// The most times its own mass that a row weighs. Doubles then keep five digits of the lightest body's motion.
constexpr double max_stiffness = 1e11;
constexpr double locked_mass = 1e60;
// Of a rigid row's error, in each substep (Baumgarte).
constexpr double correction = 0.3;

constexpr double speed_tolerance = 1e-4;     // Metres per second: less is no reason to free or hold a row.
constexpr double friction_tolerance = 0.01;  // Likewise, as a share of its bound.
constexpr double near_speed = 0.1;           // Metres per second: a contact that parts more slowly may soon be loaded.
constexpr u32 max_pivots = 6;
constexpr u32 max_descents = 12;
constexpr u32 max_line_trials = 10;
// A solve is repeated if it finds this many times the tension that the inertias were raised for.
// Links start to flutter at four times.
constexpr double tension_margin = 2;
constexpr u32 max_tension_rounds = 3;

Triple triple_of(const RowRecord::Side& side, double sign) {
  return {sign * side.way.x, sign * side.way.y, sign * side.arm};
}

}  // namespace

template <u32 N>
inline double RowSolver::Row<N>::along(const Triple* by_node) const {
  double sum = dot(jacobian[0], by_node[node[0]]);
  for (u32 i = 1; i < N; ++i) sum += dot(jacobian[i], by_node[node[i]]);
  return sum;
}

template <u32 N>
inline void RowSolver::Row<N>::apply(Triple* by_node, double amount) const {
  for (u32 i = 0; i < N; ++i) by_node[node[i]] += amount * jacobian[i];
}

template <class Visit>
inline void RowSolver::for_each_row(const Visit& visit) {
  for (Row<2>& row : pairs_) visit(row);
  for (Row<4>& row : quads_) visit(row);
}

RowSolver::RowSolver(Memory* memory)
    : nodes(memory),
      pairs_(memory),
      quads_(memory),
      factor_(memory),
      own_mass_(memory),
      mass_(memory),
      applied_(memory),
      owed_(memory),
      change_(memory),
      step_(memory) {}

void RowSolver::make_room(const Pattern& pattern, u32 node_count, u32 pairs, u32 quads) {
  nodes.resize(node_count);
  for (Array<Triple>* list : {&own_mass_, &mass_, &applied_, &owed_, &change_, &step_}) list->assign(node_count, {});
  pairs_.reserve(pairs);
  quads_.reserve(quads);
  factor_.make_room(pattern);
}

void RowSolver::begin(const Pattern& pattern, const Substep& step, RowSheet sheet, Scale scale) {
  pattern_ = &pattern;
  sheet_ = sheet;
  scale_ = scale;
  h_ = step.h;
  meter_ = step.tuning.meter;
  pairs_.clear();
  quads_.clear();
  joint_rows_ = 0;
  stale_ = true;
  const auto mass_of = [](double inverse) { return inverse > 0 ? 1 / inverse : locked_mass; };
  for (u32 node = 0; node < pattern.nodes(); ++node) {
    const Triple& inverse = nodes[node].inverse_mass;
    mass_[node] = own_mass_[node] = {mass_of(inverse.x), mass_of(inverse.y), mass_of(inverse.turn)};
  }
}

template <u32 N>
inline void RowSolver::read(Row<N>& row) const {
  for (u32 half = 0; half < N / 2; ++half) {
    row.jacobian[2 * half] = triple_of(sheet_.rows[row.source[half]].a, -1);
    row.jacobian[2 * half + 1] = triple_of(sheet_.rows[row.source[half]].b, 1);
  }
  const RowRecord& record = sheet_.rows[row.source[0]];
  row.lower = record.bounds.lower;
  row.upper = record.bounds.upper;
  if (record.law.spring_mass > 0) row.weight = record.law.spring_mass;
}

template <u32 N>
void RowSolver::add(Array<Row<N>>& rows, Row<N> row) {
  row.weight = 0;
  read(row);
  double inverse_mass = 0;
  double size = 0;  // Squared, with a turn taken as the distance that it moves the system's far end.
  for (u32 i = 0, pair = 0; i < N; ++i) {
    const Triple squared = row.jacobian[i] * row.jacobian[i];
    const bool moves = row.node[i] < pattern_->nodes();
    inverse_mass += dot(squared, nodes[row.node[i]].inverse_mass);
    if (moves) size = std::max(size, squared.x + squared.y + squared.turn / (scale_.length * scale_.length));
    for (u32 j = 0; j < i; ++j) {
      const bool linked = moves && row.node[j] < pattern_->nodes() && row.node[j] != row.node[i];
      row.block[pair++] = linked ? pattern_->block_between(row.node[i], row.node[j]) : absent;
    }
  }
  const double rigid = stiffness * scale_.mass / size;
  // A row that only locked axes could answer has nothing to do.
  if (!(inverse_mass * rigid > 1 / max_stiffness)) {
    sheet_.impulses[row.source[0]] = 0;
    return;
  }
  row.mass = 1 / inverse_mass;
  row.weight = std::min(row.weight > 0 ? row.weight : rigid, max_stiffness * row.mass);
  row.impulse = std::clamp<double>(sheet_.impulses[row.source[0]], row.lower, row.upper);
  row.free = row.lower < row.impulse && row.impulse < row.upper;
  rows.push(row);
}

void RowSolver::add_pair(u32 row, u32 node_a, u32 node_b, Range points) {
  if (sheet_.rows[row].bounds.lower == sheet_.rows[row].bounds.upper) return;
  Row<2> added{};
  added.node = {node_a, node_b};
  added.source = {row};
  added.points = points;
  add(pairs_, added);
}

void RowSolver::add_joint_row(u32 row, u32 node_a, u32 node_b) {
  add_pair(row, node_a, node_b, {});
  joint_rows_ = pairs_.size();
}

void RowSolver::add_gear(u32 row, u32 stride, const std::array<u32, 4>& ends) {
  Row<4> added{};
  added.node = ends;
  added.source = {row, row + stride};
  add(quads_, added);
}

void RowSolver::add_contact(u32 row, u32 stride, u32 node_a, u32 node_b) {
  const u32 first = pairs_.size();
  for (const u32 point : {row, row + stride}) add_pair(point, node_a, node_b, {});
  const Range points{first, pairs_.size()};
  for (const u32 friction : {row + 2 * stride, row + 3 * stride}) {
    const u32 index = pairs_.size();
    if (points.size() > 0) add_pair(friction, node_a, node_b, points);
    if (pairs_.size() == index) continue;
    Row<2>& added = pairs_.back();
    bound_friction(added);
    // The stored impulses were rounded, so one that was at its bound may now be just inside it.
    added.free = std::abs(added.impulse) < (1 - friction_tolerance) * added.upper;
    if (!added.free) added.impulse = std::copysign(added.upper, added.impulse);
  }
}

inline void RowSolver::bound_friction(Row<2>& row) const {
  double pressure = 0;
  for (u32 point = row.points.begin; point < row.points.end; ++point) pressure += pairs_[point].impulse;
  const RowRecord::Bounds& bounds = sheet_.rows[row.source[0]].bounds;
  row.upper = std::min<double>(bounds.friction * pressure, bounds.upper);
  row.lower = -row.upper;
}

// A link under great tension swings back into line faster than a substep can follow. Giving it the inertia that slows
// that swing to one radian a substep keeps it stable (geometric stiffness, after Tournier and others, and Andrews and
// others). Returns false, and changes nothing, unless some body needs `margin` times what it has.
bool RowSolver::bear_tension(double margin) {
  if (joint_rows_ == 0) return false;
  Array<Triple>& needs = step_;
  std::ranges::fill(needs, Triple{});
  for (const Row<2>& row : joint_rows()) {
    const RowRecord& record = sheet_.rows[row.source[0]];
    const double sideways = 2 * row.impulse * record.bounds.curvature;
    needs[row.node[0]] += {sideways, sideways, row.impulse * record.a.curvature};
    needs[row.node[1]] += {sideways, sideways, row.impulse * record.b.curvature};
  }
  bool short_of_it = false;
  for (u32 node = 0; node < pattern_->nodes(); ++node) {
    const Triple& own = own_mass_[node];
    const double linear = h_ * std::abs(needs[node].x);
    needs[node] = {std::max(own.x, linear), std::max(own.y, linear),
                   std::max(own.turn, h_ * std::abs(needs[node].turn))};
    short_of_it = short_of_it || needs[node].x > margin * mass_[node].x || needs[node].turn > margin * mass_[node].turn;
  }
  if (short_of_it) std::copy_n(needs.begin(), pattern_->nodes(), mass_.begin());
  stale_ = stale_ || short_of_it;
  return short_of_it;
}

void RowSolver::warm_start() {
  bear_tension(0);
  std::ranges::fill(applied_, Triple{});
  for_each_row([&](const auto& row) { row.apply(applied_.data(), row.impulse); });
  for (u32 node = 0; node < pattern_->nodes(); ++node) {
    Triple& applied = applied_[node];
    applied = {applied.x / mass_[node].x, applied.y / mass_[node].y, applied.turn / mass_[node].turn};
    nodes[node].velocity += applied;
  }
}

void RowSolver::follow() {
  for (Row<2>& row : joint_rows()) {
    read(row);
    row.impulse = std::clamp(row.impulse, row.lower, row.upper);  // A limit may have changed ends.
  }
  bear_tension(0);
}

// Pushing replaces the substep's impulses, and closes errors. The other passes add to them, and only stop motion.
// A row gives in proportion to its impulse only while it pushes. Otherwise it gives by the change of its impulse,
// so that no steady load makes it creep.
void RowSolver::aim(Pass pass) {
  const bool pushing = pass == Pass::push;
  for (u32 node = 0; node < nodes.size(); ++node) {
    step_[node] = nodes[node].velocity;
    owed_[node] = pushing ? applied_[node] : Triple{};
  }
  const double per_h = 1 / h_;
  for_each_row([&](auto& row) {
    const RowRecord::Law& law = sheet_.rows[row.source[0]].law;
    double speed = law.speed;
    bool elastic = law.spring_mass > 0;
    if (law.max_speed > 0) {
      const bool open = law.error > 0 ? row.lower == 0 : row.upper == 0;
      if (open) {
        speed -= per_h * law.error;
      } else if (pushing) {
        speed -= std::clamp<double>(correction * per_h * law.error, -law.max_speed, law.max_speed);
      }
      elastic = pushing;
    }
    row.wish = (elastic ? 0 : row.impulse) + row.weight * (speed - row.along(step_.data()));
    row.before = pushing ? 0 : row.impulse;
  });
}

void RowSolver::refactor() {
  factor_.reset(mass_.span());
  const u32 count = pattern_->nodes();
  for_each_row([&](const auto& row) {
    for (u32 i = 0, pair = 0; i < row.node.size() && row.free; pair += i++) {
      if (row.node[i] >= count) continue;
      const Triple weighted = row.weight * row.jacobian[i];
      factor_.add_to_node(row.node[i], weighted, row.jacobian[i]);
      for (u32 j = 0; j < i; ++j) {
        if (row.node[j] == row.node[i]) {  // The frame that both of a gear's joints stand on.
          factor_.add_to_node(row.node[i], weighted, row.jacobian[j]);
          factor_.add_to_node(row.node[i], row.jacobian[j], weighted);
        } else if (const u32 block = row.block[pair + j]; block != absent) {
          row.node[i] > row.node[j] ? factor_.add_to_block(block, weighted, row.jacobian[j])
                                    : factor_.add_to_block(block, row.jacobian[j], weighted);
        }
      }
    }
  });
  factor_.eliminate(*pattern_);
  stale_ = false;
}

// Finds `step_`, and each row's slope along it.
void RowSolver::find_step() {
  if (stale_) refactor();
  const u32 count = pattern_->nodes();
  Triple* const step = step_.data();
  for (u32 node = 0; node < count; ++node) step[node] = -1 * mass_[node] * (owed_[node] + change_[node]);
  for_each_row([&](const auto& row) { row.apply(step, (row.free ? row.wish : row.impulse) - row.before); });
  factor_.solve(*pattern_, step);
  std::fill(step + count, step_.end(), Triple{});
  for_each_row([&](auto& row) { row.slope = row.weight * row.along(step); });
}

// Takes a row's impulse from the end of the step, and frees or holds it as that calls for.
template <u32 N>
inline RowSolver::Change RowSolver::pivot(Row<N>& row) const {
  const double wanted = row.wish - row.slope;
  const double tolerance = speed_tolerance * meter_ * row.mass;
  if (row.free) {
    row.impulse = std::clamp(wanted, row.lower, row.upper);
    row.free = std::abs(wanted - row.impulse) <= tolerance;
    return row.free ? Change::none : Change::rows;
  }
  // What it would take if it were alone, which is the better guess for a row that bore nothing.
  const double held = row.impulse;
  const double alone = held + (wanted - held) * std::min(row.mass / row.weight, 1.0);
  const bool content = std::abs(alone - held) <= tolerance && held != 0;
  const double bound =
      content ? (held < 0 ? row.lower : row.upper) : std::clamp(held == 0 ? alone : wanted, row.lower, row.upper);
  if (std::abs(bound - held) <= tolerance) return Change::none;
  // It never goes straight to the opposite bound, which would soon cycle.
  row.free = (bound != row.lower && bound != row.upper) || bound * held < 0;
  if (!row.free && std::abs(bound - held) <= friction_tolerance * std::abs(held)) return Change::none;
  row.impulse = bound;
  return row.free ? Change::rows : Change::bounds;
}

RowSolver::Change RowSolver::pivot() {
  Change most = Change::none;
  for (Row<2>& row : pairs_) {
    if (row.points.size() > 0) bound_friction(row);
    most = std::max(most, pivot(row));
  }
  for (Row<4>& row : quads_) most = std::max(most, pivot(row));
  stale_ = stale_ || most == Change::rows;
  return most;
}

// Otherwise a load would take a pivot for each contact that it passes through.
void RowSolver::free_near_rows() {
  for (Row<2>& row : pairs_) {
    const bool unloaded_point = !row.free && row.lower == 0 && row.upper > 0 && row.before == 0;
    if (unloaded_point && std::abs(row.wish) < near_speed * meter_ * row.weight && row.slope != 0) row.free = true;
  }
}

// How far along `step_` the energy is least. Its derivative is piecewise linear, and rises.
double RowSolver::search_line() {
  double inertia = 0, start = 0;
  for (u32 node = 0; node < pattern_->nodes(); ++node) {
    const Triple momentum = mass_[node] * step_[node];
    inertia += dot(momentum, step_[node]);
    start += dot(momentum, owed_[node] + change_[node]);
  }
  double low = 0, high = 1, at = 1;
  for (u32 trial = 0; trial < max_line_trials; ++trial) {
    double derivative = start + at * inertia, curvature = inertia;
    for_each_row([&](const auto& row) {
      const double wanted = row.wish - at * row.slope;
      const double impulse = std::clamp(wanted, row.lower, row.upper);
      const double speed = row.slope / row.weight;
      derivative -= speed * (impulse - row.before);
      if (impulse == wanted) curvature += speed * row.slope;
    });
    (derivative > 0 ? high : low) = at;
    const double next = at - derivative / curvature;
    if (low == 1 || !(std::abs(next - at) > 1e-6 * at)) return at;
    at = low < next && next < high ? next : 0.5 * (low + high);
  }
  return at;
}

// Newton's method, from where the velocities were. The bounds of friction stay as pivoting left them.
void RowSolver::descend() {
  for (u32 descent = 0; descent < max_descents; ++descent) {
    const double share = search_line();
    for (u32 node = 0; node < pattern_->nodes(); ++node) change_[node] += share * step_[node];
    bool settled = descent > 0;
    for_each_row([&](auto& row) {
      row.wish -= share * row.slope;
      const double impulse = std::clamp(row.wish, row.lower, row.upper);
      const bool free = row.lower < impulse && impulse < row.upper;
      settled = settled && free == row.free && (free || impulse == row.impulse);
      row.free = free;
      row.impulse = impulse;
    });
    if (settled) return;
    stale_ = true;
    find_step();
  }
  // Short of the solution a stiff row's own impulse means little, so it takes that of the last linear solve.
  for_each_row([](auto& row) {
    if (row.free) row.impulse = std::clamp(row.wish - row.slope, row.lower, row.upper);
  });
}

// Finds `change_`, and the impulses.
void RowSolver::settle() {
  std::ranges::fill(change_, Triple{});
  for (u32 pivots = 1; pivots <= max_pivots; ++pivots) {
    find_step();
    const Change change = pivot();
    if (change == Change::none || (change == Change::bounds && pivots == max_pivots)) return change_.swap(step_);
    if (change == Change::rows && pivots == 1) free_near_rows();
  }
  descend();
}

void RowSolver::solve(Pass pass) {
  for (u32 round = 1;; ++round) {
    aim(pass);
    settle();
    if (pass != Pass::push || round == max_tension_rounds || !bear_tension(tension_margin)) break;
  }
  for (u32 node = 0; node < pattern_->nodes(); ++node) {
    nodes[node].velocity += change_[node];
    applied_[node] += change_[node];
  }
  for_each_row([&](const auto& row) { sheet_.impulses[row.source[0]] = static_cast<float>(row.impulse); });
}

}  // namespace ledge
