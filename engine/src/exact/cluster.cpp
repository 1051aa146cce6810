#include "exact/cluster.hpp"

#include "joints/joint_kernels.hpp"

namespace ledge {
namespace {

// Pivoting in a heap takes longer than in proportion to its size. At this many bodies a bad step is about 1 ms.
constexpr u32 max_heap = 64;
constexpr u32 max_loops = 1000;   // A truss has about one for each bar; a net with more would not be sparse.
constexpr u32 max_neighbors = 3;  // Dynamic ones, of a body in a column: above, below, and one that leans on it.
constexpr u32 soft_steps = 120;   // How long a failed search is not repeated.

// A pin that is a spring needs no exact solve, and its force is bounded by a circle, which rows cannot say.
bool has_exact_rows(const Model& model, u32 joint) {
  return model.joints.info[joint].family != JointFamily::driven_pin ||
         model.joints.records[joint].linear.spring.hertz == rigid_hertz;
}

// Those of its images too. The other body is never an image.
template <class Visit>
void for_each_solved_contact(const Model& model, u32 body, const Visit& visit) {
  for (u32 form = body; form != 0; form = model.bodies.info[form].next_image) {
    model.for_each_piece(form, [&](u32 piece) {
      for (const u32 edge : model.contacts_of(piece)) {
        const Pair& pair = model.contacts.pair(edge / 2);
        if (pair.has(Pair::idle)) continue;
        visit(edge, real_body(model, pair, 1 - edge % 2), pair.has(Pair::fixed_b >> edge % 2));
      }
    });
  }
}

bool is_slender(const Model& model, u32 body) {
  const u32 count = contact_count_of(model, body);
  if (count <= max_neighbors || count > 2 * max_neighbors) return count <= max_neighbors;
  u32 neighbors = 0;
  for_each_solved_contact(model, body, [&](u32, u32, bool fixed) { neighbors += fixed ? 0 : 1; });
  return neighbors <= max_neighbors;
}

}  // namespace

void ClusterFinder::add(u32 body) {
  places_[body] = cluster_.bodies.push(body);
  cluster_.ties.push(0);
}

// Notes a body's constraints, and adds what its joints lead to, and each body that it touches and that `joins`.
// False if it is jointed to a body that was given up on.
template <class Joins>
bool ClusterFinder::visit(const Model& model, u32 body, const Joins& joins) {
  for (const u32 edge : model.joints_of(body)) {
    const JointInfo& joint = model.joints.info[edge / 2];
    if (joint.awake_index == absent) continue;
    const u32 other = joint.bodies[1 - edge % 2];
    const BodyInfo& info = model.bodies.info[other];
    cluster_.ties[places_[body]] |= Cluster::jointed | (info.is_dynamic() ? 0 : Cluster::anchored);
    if (!has_exact_rows(model, edge / 2)) continue;
    has_need_ = true;
    if (edge % 2 == 0 || !info.is_dynamic()) ties_.push({edge, body, other});
    if (!info.is_dynamic() || places_[other] != absent) continue;
    if (info.has(BodyInfo::tangled) && is_left_soft(model, other)) {
      blocker_ = other;
      return false;
    }
    add(other);
  }
  for_each_solved_contact(model, body, [&](u32 edge, u32 other, bool fixed) {
    // In a crowd that is easing apart the normals contradict each other, and solving them exactly would squirt out the
    // lightest bodies.
    const auto is_easing = [&](u32 each) { return model.bodies.motion[each].rare.easing > 0; };
    if (!fixed && (is_easing(body) || is_easing(other))) return;
    touches_.push({edge, body, fixed ? 0 : other});
    if (fixed) return;
    has_need_ = has_need_ || are_unequal(model, body, other);
    if (places_[other] == absent && joins(other)) add(other);
  });
  return true;
}

bool ClusterFinder::find_core(Model& model, u32 seed) {
  if (model.bodies.info[seed].has(BodyInfo::tangled) && is_left_soft(model, seed)) return false;
  places_.extend(model.bodies.info.size(), absent);
  cluster_.heap = has_need_ = false;
  blocker_ = 0;
  add(seed);
  for (u32 next = 0; next < cluster_.bodies.size(); ++next) {
    const u32 body = cluster_.bodies[next];
    // A machine in a heap is no part of the heap's columns.
    const bool slender = model.bodies.info[body].first_joint == 0 && is_slender(model, body);
    const auto joins = [&](u32 other) {
      return slender && model.bodies.info[other].first_joint == 0 && is_slender(model, other);
    };
    if (!visit(model, body, joins) || ties_.size() > cluster_.bodies.size() + max_loops) {
      give_up(model);
      close(false);
      return false;
    }
  }
  core_ = {cluster_.bodies.size(), touches_.size(), ties_.size()};
  return true;
}

void ClusterFinder::add_heap(Model& model, Need need) {
  has_need_ = has_need_ || need == Need::given;
  if (!has_need_ && need == Need::in_core) return;
  const auto joins = [&](u32 body) {
    if (is_left_soft(model, body)) blocker_ = body;
    return blocker_ == 0;
  };
  for (u32 i = 0; i < core_.touches && blocker_ == 0; ++i) {
    const u32 other = touches_[i].other;
    if (other != 0 && places_[other] == absent && joins(other)) add(other);
  }
  cluster_.heap = cluster_.bodies.size() > core_.bodies;
  if (!cluster_.heap) return;
  // The links of a chain cost little, and do not count.
  u32 loose = 0;
  bool small = blocker_ == 0;
  for (u32 next = core_.bodies; next < cluster_.bodies.size() && small; ++next) {
    const u32 body = cluster_.bodies[next];
    loose += contact_count_of(model, body) > 0 ? 1 : 0;
    small = visit(model, body, joins) && blocker_ == 0 && loose <= max_heap &&
            ties_.size() <= cluster_.bodies.size() + max_loops;
  }
  if (!small) return give_up(model);
  if (!has_need_) shrink_to_core();
}

void ClusterFinder::shrink_to_core() {
  while (cluster_.bodies.size() > core_.bodies) places_[cluster_.bodies.pop()] = absent;
  cluster_.ties.resize(core_.bodies);
  touches_.resize(core_.touches);
  ties_.resize(core_.ties);
  cluster_.heap = false;
}

// Bodies take the time of one that stopped the search, and no new one, or else a heap's marks would outlive the heap.
void ClusterFinder::give_up(Model& model) {
  const u64 until = blocker_ != 0 ? model.bodies.info[blocker_].soft_until : model.settings.step_count + soft_steps;
  for (const u32 body : cluster_.bodies.span().subspan(cluster_.heap ? core_.bodies : 0)) {
    model.bodies.info[body].soft_until = until;
    model.bodies.info[body].set(BodyInfo::tangled, !cluster_.heap);
  }
  if (cluster_.heap) shrink_to_core();
}

void ClusterFinder::finish(const Model& model) {
  cluster_.contacts.clear();
  cluster_.joints.clear();
  for (u8& ties : cluster_.ties) ties &= ~Cluster::bordered;
  for (const auto& [edge, body, other] : touches_) {
    if (other != 0 && places_[other] >= taken_place) {
      cluster_.ties[places_[body]] |= Cluster::bordered;
    } else if (other == 0 || edge % 2 == 0) {
      cluster_.contacts.push(edge / 2);
    }
  }
  const auto is_here = [&](u32 body) { return !model.bodies.info[body].is_dynamic() || places_[body] < taken_place; };
  for (const Edge& tie : ties_) {
    if (std::ranges::all_of(bodies_of(model.joints, tie.edge / 2), is_here)) cluster_.joints.push(tie.edge / 2);
  }
}

void ClusterFinder::close(bool taken) {
  for (const u32 body : cluster_.bodies) places_[body] = taken ? taken_place : absent;
  cluster_.bodies.clear();
  cluster_.ties.clear();
  touches_.clear();
  ties_.clear();
}

}  // namespace ledge
