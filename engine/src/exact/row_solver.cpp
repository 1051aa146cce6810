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
constexpr double correction = 0.3;        // Of a rigid row's error, in each substep (Baumgarte).
constexpr double speed_tolerance = 1e-4;  // Metres per second; and then this share of the speed of an impact.
constexpr double impact_tolerance = 3e-4;
// A cone with more friction than this is nearly flat, and its lift would swing with every change of the slip.
constexpr double max_cone_friction = 2;
// Metres per second: the most creep that friction makes up for, which is that under thirty times the system's weight.
// The far greater friction of a jam would be stored as in a spring, and throw a body when the jam gave way.
constexpr double max_creep = 0.02;
// A solve is repeated if it finds this many times the tension that the inertias were raised for.
// Links start to flutter at four times.
constexpr double tension_margin = 2;
constexpr double wedge_margin = 1.5;  // Likewise, if it throws a body this many times as fast as overlaps are pushed.
constexpr u32 max_rounds = 4;         // Of one pass.
// The share of the quickest swing's speed that is lost in a substep. Slower swings lose less, by the square.
constexpr double ring_damping = 0.1;

Triple triple_of(const RowRecord::Side& side, double sign) {
  return {sign * side.way.x, sign * side.way.y, sign * side.arm};
}

}  // namespace

RowSolver::RowSolver(Memory* memory)
    : nodes(memory),
      problem_{memory},
      interior_point_(memory),
      frictions_(memory),
      own_mass_(memory),
      swing_(memory),
      applied_(memory) {}

void RowSolver::make_room(const Pattern& pattern, Sizes sizes) {
  nodes.resize(sizes.nodes);
  swing_.assign(pattern.nodes(), 0);
  for (Array<Triple>* list : {&own_mass_, &applied_, &problem_.mass, &problem_.owed, &problem_.step})
    list->assign(sizes.nodes, {});
  const u32 rows = sizes.joint_rows + 5 * sizes.contacts;  // Two cones, and rolling.
  problem_.rows.reserve(rows);
  problem_.gears.reserve(sizes.gears);
  problem_.cones.reserve(2 * sizes.contacts);
  problem_.factor.make_room(pattern);
  interior_point_.make_room(rows, sizes.nodes);
  frictions_.reserve(2 * sizes.contacts);
}

void RowSolver::begin(const Pattern& pattern, const Substep& step, RowSheet sheet, Scale scale) {
  sheet_ = sheet;
  scale_ = scale;
  h_ = step.h;
  slop_ = step.tuning.slop;
  max_push_ = step.tuning.max_push;
  problem_.pattern = &pattern;
  problem_.meter = step.tuning.meter;
  problem_.rows.clear();
  problem_.gears.clear();
  problem_.cones.clear();
  problem_.stale = true;
  frictions_.clear();
  joint_rows_ = 0;
  const auto mass_of = [](double inverse) { return inverse > 0 ? 1 / inverse : locked_mass; };
  for (u32 node = 0; node < pattern.nodes(); ++node) {
    const Triple& inverse = nodes[node].inverse_mass;
    problem_.mass[node] = own_mass_[node] = {mass_of(inverse.x), mass_of(inverse.y), mass_of(inverse.turn)};
  }
}

template <u32 N>
inline void RowSolver::read(ExactRow<N>& row) const {
  for (u32 half = 0; half < N / 2; ++half) {
    row.jacobian[2 * half] = triple_of(sheet_.rows[row.source[half]].a, -1);
    row.jacobian[2 * half + 1] = triple_of(sheet_.rows[row.source[half]].b, 1);
  }
  const RowRecord& record = sheet_.rows[row.source[0]];
  row.lower = record.bounds.lower;
  row.upper = record.bounds.upper;
  if (record.law.spring_mass > 0) row.weight = record.law.spring_mass;
}

inline RowSolver::Row RowSolver::row_of(u32 source, u32 node_a, u32 node_b) const {
  Row row{};
  row.node = {node_a, node_b};
  row.source = {source};
  read(row);
  for (u32 i = 0; i < 2; ++i) {
    const Node& image = nodes[row.node[i]];
    if (image.source == absent) continue;
    Triple& side = row.jacobian[i];
    row.drift += dot(side, image.velocity);
    const Vec2 way = image.undo * Vec2{side.x, side.y};
    side = {way.x, way.y, side.turn};
    row.node[i] = image.source;
  }
  return row;
}

// False for a row that only locked axes could answer.
template <u32 N>
inline bool RowSolver::weigh(ExactRow<N>& row) const {
  const Pattern& pattern = *problem_.pattern;
  double inverse_mass = 0;
  double size = 0;  // Squared, with a turn taken as the distance that it moves the system's far end.
  for (u32 i = 0, pair = 0; i < N; ++i) {
    const Triple squared = row.jacobian[i] * row.jacobian[i];
    const bool moves = row.node[i] < pattern.nodes();
    inverse_mass += dot(squared, nodes[row.node[i]].inverse_mass);
    if (moves) size = std::max(size, (squared.x + squared.y) * (scale_.length * scale_.length) + squared.turn);
    for (u32 j = 0; j < i; ++j) {
      const bool linked = moves && row.node[j] < pattern.nodes() && row.node[j] != row.node[i];
      row.block[pair++] = linked ? pattern.block_between(row.node[i], row.node[j]) : absent;
    }
  }
  const double rigid = stiffness * scale_.mass * (scale_.length * scale_.length) / size;
  row.mass = 1 / inverse_mass;
  row.weight = std::min(row.weight > 0 ? row.weight : rigid, max_stiffness * row.mass);
  if (inverse_mass * rigid > 1 / max_stiffness) return true;
  sheet_.impulses[row.source[0]] = 0;
  return false;
}

template <u32 N>
inline void RowSolver::add(Array<ExactRow<N>>& rows, ExactRow<N>& row, double impulse) {
  // A stored impulse was rounded, so one that was at its bound may now be just inside it.
  constexpr double nearly = 0.999;
  const bool free = nearly * row.lower < impulse && impulse < nearly * row.upper;
  row.impulse = free ? impulse : impulse > nearly * row.lower ? row.upper : row.lower;
  row.gain = free ? row.weight : 0;
  rows.push(row);
}

void RowSolver::add_joint_row(u32 source, u32 node_a, u32 node_b) {
  if (!is_used(source)) return;
  if (Row row = row_of(source, node_a, node_b); weigh(row)) add(problem_.rows, row, sheet_.impulses[source]);
  joint_rows_ = problem_.rows.size();
}

void RowSolver::add_gear(u32 source, u32 stride, const std::array<u32, 4>& ends) {
  ExactRow<4> row{};
  row.node = ends;
  row.source = {source, source + stride};
  read(row);
  if (weigh(row)) add(problem_.gears, row, sheet_.impulses[source]);
}

// `lean` is the contact's friction as a share of the most that it could be.
void RowSolver::add_cone(const Row& point, const Row& sliding, double friction, double lean) {
  problem_.cones.push({problem_.rows.size(), 0, 0});
  for (const double sign : {1, -1}) {
    Row edge = point;
    for (u32 i = 0; i < 2; ++i) edge.jacobian[i] += (sign * friction) * sliding.jacobian[i];
    edge.drift += (sign * friction) * (sliding.drift - sheet_.rows[sliding.source[0]].law.speed);
    edge.weight *= 0.5;
    constexpr double rounding = 1e-4;
    const double share = 0.5 * (1 + sign * lean);
    add(problem_.rows, edge, share < rounding ? 0 : std::min(share, 1.0) * sheet_.impulses[point.source[0]]);
  }
}

void RowSolver::add_contact(u32 source, u32 stride, u32 node_a, u32 node_b) {
  const u32 sliding = source + 2 * stride, rolling = source + 3 * stride;
  const RowRecord::Bounds& grip = sheet_.rows[sliding].bounds;
  const bool coned = is_used(sliding) && grip.upper >= Row::unbounded && grip.friction <= max_cone_friction;
  const Row along = row_of(sliding, node_a, node_b);
  const double most = double{grip.friction} * (sheet_.impulses[source] + sheet_.impulses[source + stride]);
  const double lean = most > 0 ? sheet_.impulses[sliding] / most : 0;

  const u32 first = problem_.rows.size();
  for (const u32 point : {source, source + stride}) {
    if (!is_used(point)) continue;
    if (Row row = row_of(point, node_a, node_b); weigh(row))
      coned ? add_cone(row, along, grip.friction, lean) : add(problem_.rows, row, sheet_.impulses[point]);
  }
  const Range points{first, problem_.rows.size()};
  if (coned) frictions_.push({sliding, absent, points});
  for (const u32 friction : {sliding, rolling}) {
    if (!is_used(friction) || (coned && friction == sliding)) continue;
    if (Row row = row_of(friction, node_a, node_b); weigh(row)) {
      frictions_.push({friction, problem_.rows.size(), points});
      add(problem_.rows, row, sheet_.impulses[friction]);
    }
  }
}

// Friction that is no cone is bounded by the last pass's normal impulse.
void RowSolver::bound_frictions() {
  for (const Friction& friction : frictions_) {
    if (friction.row == absent) continue;
    double pressure = 0;
    for (u32 point = friction.points.begin; point < friction.points.end; ++point)
      pressure += problem_.rows[point].impulse;
    const RowRecord::Bounds& bounds = sheet_.rows[friction.source].bounds;
    Row& row = problem_.rows[friction.row];
    row.upper = std::min<double>(bounds.friction * pressure, bounds.upper);
    row.lower = -row.upper;
    if (row.gain > 0 && std::abs(row.impulse) < row.upper) continue;
    row.impulse = std::copysign(row.upper, row.impulse);
    problem_.stale = std::exchange(row.gain, 0) > 0 || problem_.stale;
  }
}

// A link under great tension swings back into line faster than a substep can follow. Giving it the inertia that slows
// that swing to one radian a substep keeps it stable (geometric stiffness, after Tournier and others, and Andrews and
// others). Returns false, and changes nothing, unless some body needs `margin` times what it has.
bool RowSolver::bear_tension(double margin) {
  if (joint_rows_ == 0) return false;
  Array<Triple>& needs = problem_.owed;
  std::ranges::fill(needs, Triple{});
  for (const Row& row : joint_rows()) {
    const RowRecord& record = sheet_.rows[row.source[0]];
    const double sideways = 2 * row.impulse * record.bounds.curvature;
    needs[row.node[0]] += {sideways, sideways, row.impulse * record.a.curvature};
    needs[row.node[1]] += {sideways, sideways, row.impulse * record.b.curvature};
  }
  bool short_of_it = false;
  const u32 count = problem_.pattern->nodes();
  for (u32 node = 0; node < count; ++node) {
    const Triple& own = own_mass_[node];
    const Triple& has = problem_.mass[node];
    Triple& need = needs[node];
    const double linear = h_ * std::abs(need.x);
    swing_[node] = h_ * std::abs(need.turn);
    need = {std::max(own.x, linear), std::max(own.y, linear), std::max(own.turn, swing_[node])};
    short_of_it = short_of_it || need.x > margin * has.x || need.turn > margin * has.turn;
  }
  if (short_of_it) problem_.mass.swap(needs);
  problem_.stale = problem_.stale || short_of_it;
  return short_of_it;
}

// A taut chain would ring like a string for ever. This slows each link's spin relative to that of the whole, in
// proportion to its tension, and so leaves a swing of the whole alone.
void RowSolver::damp_ringing() {
  if (joint_rows_ == 0) return;
  double total = 0, momentum = 0;
  for (u32 node = 0; node < swing_.size(); ++node) {
    total += swing_[node];
    momentum += swing_[node] * nodes[node].velocity.turn;
  }
  const double mean = total > 0 ? momentum / total : 0;
  for (u32 node = 0; node < swing_.size(); ++node)
    problem_.owed[node].turn +=
        ring_damping * swing_[node] / problem_.mass[node].turn * (nodes[node].velocity.turn - mean);
}

void RowSolver::warm_start() {
  bound_frictions();
  bear_tension(0);
  std::ranges::fill(applied_, Triple{});
  problem_.for_each_row([&](const auto& row) { row.apply(applied_.data(), row.impulse); });
  for (u32 node = 0; node < problem_.pattern->nodes(); ++node) {
    const Triple& mass = problem_.mass[node];
    Triple& applied = applied_[node];
    applied = {applied.x / mass.x, applied.y / mass.y, applied.turn / mass.turn};
    nodes[node].velocity += applied;
  }
}

void RowSolver::follow() {
  for (Row& row : joint_rows()) {
    read(row);
    row.impulse = std::clamp(row.impulse, row.lower, row.upper);  // A limit may have changed ends.
    if (row.gain > 0) row.gain = row.weight;
  }
  bear_tension(0);
}

// Pushing replaces the substep's impulses, and closes errors. The other passes add to them, and only stop motion.
// A rigid row gives in proportion to its impulse only while it pushes. Otherwise, like motors and friction, it gives by
// the change of its impulse, so that no steady load makes it creep.
void RowSolver::aim(Pass pass, double gentleness) {
  const bool pushing = pass == Pass::push;
  Triple* const velocities = problem_.step.data();
  for (u32 node = 0; node < nodes.size(); ++node) {
    velocities[node] = nodes[node].velocity;
    problem_.owed[node] = pushing ? applied_[node] : Triple{};
  }
  if (pushing) damp_ringing();
  overlapping_ = false;
  const double per_h = 1 / h_;
  problem_.for_each_row([&](auto& row) {
    const RowRecord::Law& law = sheet_.rows[row.source[0]].law;
    row.speed = row.along(velocities) + row.drift;
    row.target = law.speed - row.speed;
    bool elastic = law.spring_mass > 0;
    if (law.max_speed > 0) {
      const bool open = law.error > 0 ? row.lower == 0 : row.upper == 0;
      if (open) {
        row.target -= per_h * law.error;
      } else if (pushing) {
        const double bias = std::clamp<double>(correction * per_h * law.error, -law.max_speed, law.max_speed);
        const bool overlaps = row.lower == 0 && law.error < -0.1 * slop_ && law.max_speed <= max_push_;
        row.target -= overlaps ? gentleness * bias : bias;
        overlapping_ = overlapping_ || overlaps;
      }
      elastic = pushing;
    }
    if (!elastic) row.target += row.impulse / row.weight;
    if (pushing) row.before = 0;
  });
  for (Cone& cone : problem_.cones) {
    Row& first = problem_.rows[cone.edge];
    Row& second = problem_.rows[cone.edge + 1];
    cone.slip = 0.5 * (first.speed - second.speed);
    cone.shift = std::abs(cone.slip);
    const double most = pushing ? max_creep * problem_.meter : 0;
    const double held = std::clamp(0.5 * (first.impulse - second.impulse) / first.weight, -most, most);
    first.target += held - cone.shift;
    second.target -= held + cone.shift;
  }
  double impact = 0;
  for (const Row& row : std::span(problem_.rows.begin() + joint_rows_, problem_.rows.end()))
    impact = std::max(impact, row.lower == 0 ? row.target : 0);
  problem_.tolerance = speed_tolerance * problem_.meter + impact_tolerance * impact;
}

// Overlaps that nearly contradict each other act as a wedge, and pushing out of them all would throw a body far faster
// than the push. Returns the share of the push that would not.
double RowSolver::safe_share_of_push() const {
  double before = 0, after = 0;  // The greatest squared speeds, with a spin taken at the radius of gyration.
  for (u32 node = 0; node < nodes.size(); ++node) {
    const bool moves = node < problem_.pattern->nodes();
    const bool turns = moves && own_mass_[node].turn < locked_mass;
    const Triple metric{1, 1, turns ? own_mass_[node].turn / std::min(own_mass_[node].x, own_mass_[node].y) : 0};
    const Triple free = nodes[node].velocity - applied_[node];
    const Triple pushed = nodes[node].velocity + problem_.step[node];
    before = std::max(before, dot(free * free, metric));
    after = std::max(after, dot(pushed * pushed, metric));
  }
  const double gain = std::sqrt(after) - std::sqrt(before);
  return gain > wedge_margin * max_push_ ? max_push_ / gain : 1;
}

void RowSolver::write_impulses() {
  problem_.for_each_row([&](const auto& row) { sheet_.impulses[row.source[0]] = static_cast<float>(row.impulse); });
  for (const Friction& friction : frictions_) {
    if (friction.row != absent) continue;
    double lean = 0;
    for (u32 edge = friction.points.begin; edge < friction.points.end; edge += 2) {
      const Row& first = problem_.rows[edge];
      const Row& second = problem_.rows[edge + 1];
      sheet_.impulses[first.source[0]] = static_cast<float>(first.impulse + second.impulse);
      lean += first.impulse - second.impulse;
    }
    sheet_.impulses[friction.source] = static_cast<float>(sheet_.rows[friction.source].bounds.friction * lean);
  }
}

void RowSolver::solve(Pass pass) {
  if (pass != Pass::push) problem_.for_each_row([](auto& row) { row.before = row.impulse; });
  bound_frictions();
  double gentleness = 1;
  for (u32 round = 1;; ++round) {
    aim(pass, gentleness);
    if (!solve_by_pivoting(problem_)) interior_point_.solve(problem_);
    if (pass != Pass::push || round == max_rounds) break;
    const double share = overlapping_ ? safe_share_of_push() : 1;
    gentleness *= share;
    if (!bear_tension(tension_margin) && share == 1) break;
  }
  for (u32 node = 0; node < problem_.pattern->nodes(); ++node) {
    nodes[node].velocity += problem_.step[node];
    applied_[node] += problem_.step[node];
  }
  write_impulses();
}

}  // namespace ledge
