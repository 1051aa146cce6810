#include "solver/solver.hpp"

#include <cmath>
#include <numeric>

#include "base/sort.hpp"
#include "contacts/contact_kernels.hpp"
#include "solver/easing.hpp"
#include "solver/group_solver.hpp"

namespace ledge {
namespace {

// Below this a group's colours are too short to be worth a meeting of threads after each.
constexpr u32 shared_group_weight = 2500;

u32 substep_count(const Settings& settings) {
  const float needed = std::ceil(settings.time_step * Tuning::substep_rate - 0.05f);
  return std::max(settings.min_substeps, static_cast<u32>(std::clamp<float>(needed, 1, Tuning::max_substeps)));
}

// Bodies that fall together press on each other with no force, and yet a heap of them must come to rest.
float least_bounce_speed(const Settings& settings) {
  if (settings.scaled_bounce == 0) return settings.bounce_speed;
  constexpr float share_of_gravity = 0.1f;
  constexpr float noise = 1e-3f;  // Metres per second.
  return std::clamp(share_of_gravity * bounce_time * glm::length(settings.gravity), noise * settings.tuning.meter,
                    settings.bounce_speed);
}

Substep substep_of(const Settings& settings, u32 count) {
  const float h = settings.time_step / static_cast<float>(count);
  const float soften = std::min(1.05f / (h * Tuning::substep_rate), 1.f);  // Only when the substeps have run out.
  return {.dt = settings.time_step,
          .h = h,
          .per_h = 1 / h,
          .warm = settings.substep > 0 ? std::min(h / settings.substep, 16.f) : 1,
          .gravity = settings.gravity,
          .least_bounce_speed = least_bounce_speed(settings),
          .bounce_speed = settings.bounce_speed,
          .tuning = settings.tuning,
          .contact_hertz = soften * Tuning::contact_hertz,
          .joint_hertz = soften * Tuning::joint_hertz};
}

}  // namespace

void Workspace::make_room(const Group& group, u32 lanes, bool rare) {
  const auto at_least = [](auto& array, u32 count) {
    if (array.size() >= count) return;
    array.clear();
    array.resize(count);
  };
  at_least(slots, Slots::storage_for(group.slots()));
  at_least(contact_batches, group.batches * lanes * contact_batch_floats);
  if (rare) at_least(rare_rows, group.batches * lanes * contact_rare_floats);
  at_least(notes, group.batches);
  at_least(joint_batches, group.joint_bytes);
  at_least(copy_maps, group.copies.size());
}

Solver::Solver(Memory* memory)
    : layout(memory),
      touch_changes(memory),
      strayed(memory),
      blown_up(memory),
      memory_(memory),
      systems_(memory),
      grouped_systems_(memory),
      system_starts_(memory),
      workspaces_(memory),
      order_(memory),
      spare_order_(memory) {}

void Solver::arrange(Model& model, std::span<const u32> joining) {
  substeps_ = substep_count(model.settings);
  step_ = substep_of(model.settings, substeps_);
  if (!model.bodies.field.empty()) step_.fields = model.bodies.field.data();
  model.settings.substep = step_.h;
  start_easing(model, joining);
  systems_.update(model, step_, joining);
  layout.update(model, systems_, joining);

  // A counting sort by group.
  const std::span<System> systems = systems_.all();
  grouped_systems_.resize(static_cast<u32>(systems.size()));
  if (systems.empty()) return;
  system_starts_.assign(layout.groups.size() + 2, 0);
  const auto group_of = [&](const System& system) { return layout.seat(system.bodies()[0]).group; };
  for (const System& system : systems) ++system_starts_[group_of(system) + 2];
  std::partial_sum(system_starts_.begin(), system_starts_.end(), system_starts_.begin());
  for (System& system : systems) {
    grouped_systems_[system_starts_[group_of(system) + 1]++] = &system;
    std::ranges::transform(system.bodies(), system.homes().begin(), [&](u32 body) { return layout.seat(body).slot; });
  }
}

std::span<System* const> Solver::systems_of(const Group& group) const {
  if (grouped_systems_.empty()) return {};
  const auto index = static_cast<u32>(&group - layout.groups.data());
  return grouped_systems_.span().subspan(system_starts_[index], system_starts_[index + 1] - system_starts_[index]);
}

void Solver::solve(Model& model, Crew& crew, std::span<const u32> suspects) {
  while (workspaces_.size() < crew.size()) workspaces_.push_back({memory_});
  if (layout.any_lively) systems_.blows.reflect_lively(model, step_);

  // Each worker takes small groups whole. Then all of them share each large one, a colour at a time.
  u32 total = 0;
  for (const Group& group : layout.groups) total += group.weight();
  const auto shared = [&](const Group& group) {
    return crew.shares_groups() && group.weight() > std::max(shared_group_weight, total / (2 * crew.size()));
  };
  // A group too large to fit in a cache stays with this thread, so that only one workspace has to hold it.
  const auto large = [](const Group& group) { return group.weight() > 2 * shared_group_weight; };
  for (const Group& group : layout.groups) {
    const std::size_t users = large(group) ? 1 : crew.size();
    for (Workspace& workspace : std::span(workspaces_).first(users))
      workspace.make_room(group, layout.target.lanes, layout.any_rare);
  }
  const auto run = [&](const Group& group, u32 worker, Crew* helpers) {
    if (group.members.size() > 0)
      solve_group({model, layout, group, systems_of(group), step_, substeps_, workspaces_, worker, helpers});
  };
  const u32 last = layout.groups.size() - 1;
  crew.for_each(last, 1, [&](Block block) {
    const Group& group = layout.groups[block.index];
    if (!shared(group) && !large(group)) run(group, block.worker, nullptr);
  });
  for (u32 index = 0; index <= last; ++index) {
    const Group& group = layout.groups[index];
    if (shared(group) || large(group) || index == last) run(group, 0, shared(group) ? &crew : nullptr);
  }
  for (const u32 body : suspects) workspaces_[0].bodies.strayed.push(body);
  systems_.blows.finish(model, workspaces_[0].contacts.changed, workspaces_[0].bodies.strayed);
  gather_findings(model);
}

void Solver::gather_findings(Model& model) {
  const auto merge = [&](Array<u32>& all, const auto& list_of) {
    order_.clear();
    for (Workspace& workspace : workspaces_) {
      for (const u32 index : list_of(workspace)) order_.push(keyed(index, 0));
      list_of(workspace).clear();
    }
    all.clear();
    if (order_.empty()) return;
    for (Workspace& workspace : workspaces_)
      list_of(workspace).reserve(order_.size());  // Whoever finds them next time.
    sort_keyed(order_, spare_order_);
    for (const u64 item : order_) {
      if (all.empty() || all.back() != item >> 32) all.push(static_cast<u32>(item >> 32));
    }
  };
  merge(touch_changes, [](Workspace& workspace) -> Array<u32>& { return workspace.contacts.changed; });
  for (Workspace& workspace : workspaces_) {
    for (const u32 contact : workspace.contacts.squeezed) {
      const Pair& pair = model.contacts.pair(contact);
      if (pair.has(Pair::image)) continue;
      workspace.bodies.strayed.push(pair.has(Pair::fixed_a) ? pair.body_b : pair.body_a);
    }
    workspace.contacts.squeezed.clear();
  }
  merge(strayed, [](Workspace& workspace) -> Array<u32>& { return workspace.bodies.strayed; });
  merge(blown_up, [](Workspace& workspace) -> Array<u32>& { return workspace.bodies.blown_up; });

  any_rested = false;
  Settings& settings = model.settings;
  settings.top_speed = settings.top_kinematic_speed = 0;
  for (Workspace& workspace : workspaces_) {
    any_rested = std::exchange(workspace.bodies.any_rested, false) || any_rested;
    settings.top_speed = std::max(settings.top_speed, std::exchange(workspace.bodies.top_speed, 0.f));
    settings.top_kinematic_speed =
        std::max(settings.top_kinematic_speed, std::exchange(workspace.bodies.top_kinematic_speed, 0.f));
  }
}

}  // namespace ledge
