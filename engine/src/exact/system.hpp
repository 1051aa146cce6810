// One cluster, as it is solved exactly. It has the kernels describe its rows, and solves those after each soft pass.
#pragma once

#include "constraint/body_kernels.hpp"
#include "constraint/velocity_map.hpp"
#include "contacts/contact_kernels.hpp"
#include "exact/cluster.hpp"
#include "exact/row_solver.hpp"
#include "joints/joint_kernels.hpp"

namespace ledge {

class System {
 public:
  explicit System(Memory* memory);

  // Sets it up for a cluster, unless it already is. False if that is too dense to factor quickly.
  bool build(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Planner& planner);

  // Its dynamic bodies, by node.
  std::span<const u32> bodies() const { return bodies_.span().first(pattern_.nodes()); }
  // Where each of those is in its group, for the caller to fill in before a step.
  std::span<u32> homes() { return {homes_.data(), homes_.size()}; }

  // Does one of the group's passes.
  void run(Pass pass, Model& model, const Substep& step, const Slots& group, ContactFindings& found);

 private:
  struct JointPart {
    JointRun run;
    u32 first_row;
  };

  struct Guest {
    u32 source;  // The node of an image's source, or absent.
    VelocityMap map;
  };

  bool matches(const Model& model, const Cluster& cluster);
  u32 node_for(const Model& model, const ClusterFinder& finder, u32 body);
  u32 lay_out_joints(const Model& model, const Cluster& cluster, const ClusterFinder& finder);
  void lay_out_contacts(const Model& model, const Cluster& cluster, const ClusterFinder& finder);

  void open(Model& model, const Substep& step, ContactFindings& found);
  void add_rows();
  void describe_joints(RowPass pass, Model& model, const Substep& step);
  void describe_contacts(RowPass pass, Model& model, const Substep& step, ContactFindings& found);
  void follow(Model& model, const Substep& step, const Slots& group, ContactFindings& found);
  void solve(Pass pass, const Slots& group);

  Array<u32> signature_, new_signature_;  // All that the layout depends on.
  Array<Link> links_;
  Pattern pattern_;
  Target target_;
  Array<u32> bodies_;  // By node: the dynamic ones, the world, then kinematic ones and images; padded to whole batches.
  Array<u32> homes_;
  Array<Guest> guests_;  // The nodes after the world's.
  float elapsed_ = 0;    // Seconds of this step.
  Array<Record> slot_storage_;
  Slots slots_{};

  JointTickets joints_;
  Array<JointPart> joint_parts_;
  Array<std::byte> joint_batches_;
  Tickets contacts_;
  Array<BatchTag> tags_;
  Array<float> contact_batches_, rare_rows_;
  Array<BatchNotes> notes_;
  u32 first_contact_row_ = 0;

  Array<RowRecord> rows_;
  Array<float> impulses_;
  RowSolver solver_;
};

}  // namespace ledge
