#include "exact/system.hpp"

namespace ledge {
namespace {

// Products of blocks in one factoring: a fixed allowance, which a small heap needs, and a truss's worth for each body.
constexpr u32 base_budget = 1200;
constexpr u32 budget_per_body = 12;

constexpr u32 joint_family_count = static_cast<u32>(JointFamily::gear) + 1;

u32 node_at(const Array<u32>& offsets, u32 ticket) { return offsets[ticket] / u32{sizeof(Record)}; }
Triple triple_of(const Record& record) { return {record.x, record.y, record.z}; }

}  // namespace

System::System(Memory* memory)
    : signature_(memory),
      new_signature_(memory),
      links_(memory),
      pattern_{memory},
      bodies_(memory),
      homes_(memory),
      guests_(memory),
      slot_storage_(memory),
      joints_{{memory}},
      joint_parts_(memory),
      joint_batches_(memory),
      contacts_{memory},
      tags_(memory),
      contact_batches_(memory),
      rare_rows_(memory),
      notes_(memory),
      rows_(memory),
      impulses_(memory),
      solver_(memory) {}

bool System::matches(const Model& model, const Cluster& cluster) {
  Array<u32>& next = new_signature_;
  next.clear();
  const auto note = [&](u32 body) {
    next.push(body << 2 | static_cast<u32>(model.bodies.info[body].type));
    next.push(model.bodies.info[body].source);
  };
  next.push(cluster.bodies.size());
  next.push(cluster.joints.size());
  for (const u32 body : cluster.bodies) next.push(body);
  for (const u32 joint : cluster.joints) {
    const JointFamily family = model.joints.info[joint].family;
    next.push(joint << 3 | static_cast<u32>(family));
    const std::array<u32, 4> ends = bodies_of(model.joints, joint);
    for (const u32 body : std::span(ends).first(family == JointFamily::gear ? 4 : 2)) note(body);
  }
  for (const u32 contact : cluster.contacts) {
    const Pair& pair = model.contacts.pair(contact);
    next.push(contact << 1 | (pair.has(Pair::rich) ? 1 : 0));
    note(pair.body_a);
    note(pair.body_b);
  }
  signature_.swap(next);
  return std::ranges::equal(signature_, next);
}

bool System::build(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Planner& planner) {
  if (matches(model, cluster)) return true;
  links_.clear();
  const auto link = [&](u32 a, u32 b) {
    if (a != b && model.bodies.info[a].is_dynamic() && model.bodies.info[b].is_dynamic())
      links_.push({finder.place_of(a), finder.place_of(b)});
  };
  for (const u32 joint : cluster.joints) {
    const std::array<u32, 4> ends = bodies_of(model.joints, joint);
    for (u32 i = 1; i < ends.size(); ++i) {
      for (u32 j = 0; j < i && ends[i] != 0; ++j) link(ends[j], ends[i]);
    }
  }
  for (const u32 contact : cluster.contacts) {
    const Pair& pair = model.contacts.pair(contact);
    link(model.bodies.owner(pair.body_a), model.bodies.owner(pair.body_b));
  }
  const u32 count = cluster.bodies.size();
  if (!planner.plan(count, links_.span(), base_budget + budget_per_body * count, pattern_)) {
    signature_.clear();
    return false;
  }

  bodies_.assign(count + 1, 0);
  for (u32 place = 0; place < count; ++place) bodies_[pattern_.node_of[place]] = cluster.bodies[place];
  homes_.resize(count);
  guests_.clear();
  target_ = model.targets.for_items(std::max(cluster.joints.size(), cluster.contacts.size()));
  first_contact_row_ = lay_out_joints(model, cluster, finder);
  lay_out_contacts(model, cluster, finder);
  const u32 rows = first_contact_row_ + contact_row_count * contacts_.item.size();
  rows_.resize(rows);
  impulses_.resize(rows);
  const auto is_gear = [&](u32 joint) { return model.joints.info[joint].family == JointFamily::gear; };
  solver_.make_room(
      pattern_, {bodies_.size(), first_contact_row_, static_cast<u32>(std::ranges::count_if(cluster.joints, is_gear)),
                 cluster.contacts.size()});
  bodies_.extend(round_up(bodies_.size(), target_.lanes), 0);
  slot_storage_.resize(Slots::storage_for(bodies_.size()));
  slots_ = Slots::in(slot_storage_.data(), bodies_.size());
  return true;
}

// Nothing is written to a fixed body's slot that matters, so all that are static can share the world's.
u32 System::node_for(const Model& model, const ClusterFinder& finder, u32 body) {
  const BodyInfo& info = model.bodies.info[body];
  if (info.type == BodyType::static_) return pattern_.nodes();
  const u32 node = info.is_dynamic() ? pattern_.node_of[finder.place_of(model.bodies.owner(body))] : absent;
  if (info.is_dynamic() && info.source == 0) return node;
  if (bodies_.back() == body) return bodies_.size() - 1;
  guests_.push({node, {}});
  return bodies_.push(body);
}

// Returns how many rows they take.
u32 System::lay_out_joints(const Model& model, const Cluster& cluster, const ClusterFinder& finder) {
  joints_.clear();
  joint_parts_.clear();
  u32 bytes = 0, rows = 0;
  Array<u32>& alike = new_signature_;
  for (u32 index = 0; index < joint_family_count; ++index) {
    const auto family = static_cast<JointFamily>(index);
    alike.clear();
    for (const u32 joint : cluster.joints) {
      if (model.joints.info[joint].family == family) alike.push(joint);
    }
    if (alike.empty()) continue;
    const JointRun run{family, false, joints_.item.size(), blocks_of(alike.size(), target_.lanes), bytes};
    joint_parts_.push({run, rows});
    joints_.push_batches(
        model.joints, alike.size(), target_.lanes, [&](u32 i) { return alike[i]; },
        [&](u32 body) { return node_for(model, finder, body); });
    bytes += run.batches * joint_batch_bytes(target_, family);
    rows += run.batches * target_.lanes * joint_row_count(family);
  }
  alike.clear();
  joint_batches_.resize(bytes);
  return rows;
}

void System::lay_out_contacts(const Model& model, const Cluster& cluster, const ClusterFinder& finder) {
  contacts_.clear();
  tags_.clear();
  for (const BatchKind kind : {BatchKind::rich, BatchKind::two_points}) {
    for (const u32 contact : cluster.contacts) {
      const Pair& pair = model.contacts.pair(contact);
      if (pair.has(Pair::rich) != (kind == BatchKind::rich)) continue;
      const u32 node_a = node_for(model, finder, pair.body_a);
      contacts_.push(contact, node_a, node_for(model, finder, pair.body_b));
    }
    while (contacts_.item.size() % target_.lanes != 0) contacts_.push(0, pattern_.nodes(), pattern_.nodes());
    tags_.extend(contacts_.item.size() / target_.lanes, {kind, 1});
  }
  contact_batches_.resize(contacts_.item.size() * contact_batch_floats);
  rare_rows_.resize(contacts_.item.size() * contact_rare_floats);
  notes_.resize(tags_.size());
}

void System::describe_joints(RowPass pass, Model& model, const Substep& step) {
  for (const auto& [run, first_row] : joint_parts_) {
    const JointJob job{step, slots_, joints_, run, model.bodies.motion.data(), model.joints, joint_batches_.data()};
    ledge::describe_joints(target_, pass, job, RowSheet{rows_.data(), impulses_.data()}.from(first_row));
  }
}

void System::describe_contacts(RowPass pass, Model& model, const Substep& step, ContactFindings& found) {
  if (tags_.empty()) return;
  const ContactJob job{step,
                       slots_,
                       contacts_.item.data(),
                       contacts_.offset_a.data(),
                       contacts_.offset_b.data(),
                       tags_.data(),
                       tags_.size(),
                       model.contacts.records.data(),
                       model.contacts.extras.data(),
                       contact_batches_.data(),
                       rare_rows_.data(),
                       notes_.data()};
  const RowSheet sheet = RowSheet{rows_.data(), impulses_.data()}.from(first_contact_row_);
  ledge::describe_contacts(target_, pass, job, tags_.size(), sheet, found);
}

// In the order of the cluster, whatever the number of lanes.
void System::add_rows() {
  const u32 lanes = target_.lanes;
  for (const auto& [run, first_row] : joint_parts_) {
    const bool gears = run.family == JointFamily::gear;
    const u32 count = joint_row_count(run.family);
    for (u32 i = 0; i < run.batches * lanes; ++i) {
      const u32 ticket = run.first_ticket + i + (gears ? i - i % lanes : 0);
      if (joints_.item[ticket] == 0) break;
      const u32 row = first_row + (i - i % lanes) * count + i % lanes;
      const u32 a = node_at(joints_.offset_a, ticket), b = node_at(joints_.offset_b, ticket);
      if (gears)
        solver_.add_gear(row, lanes,
                         {a, b, node_at(joints_.offset_a, ticket + lanes), node_at(joints_.offset_b, ticket + lanes)});
      for (u32 k = 0; k < count && !gears; ++k) solver_.add_joint_row(row + k * lanes, a, b);
    }
  }
  for (u32 i = 0; i < contacts_.item.size(); ++i) {
    if (contacts_.item[i] == 0) continue;
    solver_.add_contact(first_contact_row_ + (i - i % lanes) * contact_row_count + i % lanes, lanes,
                        node_at(contacts_.offset_a, i), node_at(contacts_.offset_b, i));
  }
}

void System::open(Model& model, const Substep& step, ContactFindings& found) {
  slots_.offset = BodyKernels::of(target_).load(step, model.bodies.motion.data(), bodies_.span(), slots_, 0);
  const Vec2 first = model.bodies.motion[bodies_[0]].place.position;
  Aabb box{first, first};
  double mass = 0;
  for (u32 node = 0; node < solver_.nodes.size(); ++node) {
    const Motion& motion = model.bodies.motion[bodies_[node]];
    const BodyInfo& info = model.bodies.info[bodies_[node]];
    const float inverse = motion.inertia.inverse_mass;
    solver_.nodes[node] = {triple_of(slots_.velocity[node]),
                           {info.has(BodyInfo::lock_x) ? 0 : inverse, info.has(BodyInfo::lock_y) ? 0 : inverse,
                            motion.inertia.inverse_inertia}};
    if (node >= pattern_.nodes()) continue;
    mass += 1.0 / inverse;
    box = box.merged(Aabb{motion.place.position, motion.place.position}.grown(motion.size.arm + motion.size.core));
  }
  for (u32 i = 0, node = pattern_.nodes() + 1; i < guests_.size(); ++i, ++node) {
    if (guests_[i].source == absent) continue;
    const VelocityMap map = guests_[i].map = VelocityMap::of(model.bodies, bodies_[node]);
    solver_.nodes[node] = {{map.drift.x, map.drift.y, map.spin}, {}, guests_[i].source, map.rotation.inverse()};
    slots_.moved[node] = map(slots_.moved[guests_[i].source], 0);
  }
  elapsed_ = 0;
  // The rows that no kernel writes must be those that a constraint lacks.
  for (RowRecord& row : rows_) row.bounds = {};
  describe_joints(RowPass::open, model, step);
  describe_contacts(RowPass::open, model, step, found);
  const double length = std::max(glm::length(box.upper - box.lower), step.tuning.slop);
  solver_.begin(pattern_, step, {rows_.data(), impulses_.data()}, {mass, length});
  add_rows();
}

void System::follow(Model& model, const Substep& step, const Slots& group, ContactFindings& found) {
  for (u32 node = 0; node < homes_.size(); ++node) slots_.moved[node] = group.moved[homes_[node]];
  elapsed_ += step.h;
  for (u32 i = 0, node = pattern_.nodes() + 1; i < guests_.size(); ++i, ++node) {
    const Record velocity = slots_.velocity[node];
    Record& moved = slots_.moved[node];
    moved = guests_[i].source != absent ? guests_[i].map(slots_.moved[guests_[i].source], elapsed_)
                                        : Record{moved.x + step.h * velocity.x, moved.y + step.h * velocity.y,
                                                 moved.z + step.h * velocity.z, 0};
  }
  describe_joints(RowPass::follow, model, step);
  describe_contacts(RowPass::follow, model, step, found);
  solver_.follow();
}

void System::solve(Pass pass, const Slots& group) {
  for (u32 node = 0; node < homes_.size(); ++node)
    solver_.nodes[node].velocity = triple_of(group.velocity[homes_[node]]);
  pass == Pass::prepare ? solver_.warm_start() : solver_.solve(pass);
  for (u32 node = 0; node < homes_.size(); ++node) {
    const auto [x, y, turn] = solver_.nodes[node].velocity;
    group.velocity[homes_[node]] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(turn), 0};
  }
}

void System::run(Pass pass, Model& model, const Substep& step, const Slots& group, ContactFindings& found) {
  switch (pass) {
    case Pass::prepare:
      open(model, step, found);
      return solve(pass, group);
    case Pass::push:
      return solve(pass, group);
    case Pass::relax:
    case Pass::last_relax:
      follow(model, step, group, found);
      solve(pass, group);
      if (pass == Pass::last_relax) describe_joints(RowPass::store, model, step);
      return describe_contacts(pass == Pass::last_relax ? RowPass::store : RowPass::adopt, model, step, found);
    case Pass::bounce:
      if (std::ranges::none_of(notes_, &BatchNotes::bouncy)) return;
      describe_contacts(RowPass::aim_bounce, model, step, found);
      // A row gives by a sixty-fifth of each change, and the second solve takes that back.
      solve(pass, group);
      solve(pass, group);
      return describe_contacts(RowPass::store_bounce, model, step, found);
  }
}

}  // namespace ledge
