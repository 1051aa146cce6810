#include "constraint/body_kernels.hpp"

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "constraint/body_kernels.cpp"
#include <hwy/foreach_target.h>

#include "simd/angles-inl.hpp"
#include "simd/boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

namespace {

// What one substep does to a free body: velocity = drag * velocity + push, and likewise for its spin.
struct FreeStep {
  Vectors push;
  Lanes twist, drag, spin_drag;
};

HWY_INLINE FreeStep free_step(const Substep& step, const Quad& inertia, const Quad& force, Vectors gravity) {
  const Mask dynamic = inertia.x > 0.f;
  return {step.h * (inertia.x * front(force) + only_if(dynamic, force.w) * gravity), step.h * inertia.y * force.z,
          1.f / (1.f + step.h * only_if(dynamic, inertia.z)), 1.f / (1.f + step.h * only_if(dynamic, inertia.w))};
}

// A field's drag is implicit, and comes after all else, so that the terminal velocity is exact.
HWY_INLINE FreeStep free_step(const Substep& step, const Quad& inertia, const Quad& force,
                              const Rows<const FieldRecord>& fields) {
  const Quad gravity = gather(fields, &FieldRecord::gravity);
  const Quad load = gather(fields, &FieldRecord::load);
  const Quad flow = gather(fields, &FieldRecord::flow);
  const FreeStep dry = free_step(step, inertia, {force.x + load.x, force.y + load.y, force.z + load.z, force.w},
                                 select(gravity.z > 0.f, front(gravity), spread(step.gravity)));
  const Lanes pull = step.h * only_if(inertia.x > 0.f, load.w);
  const Lanes spin_pull = step.h * only_if(inertia.y > 0.f, flow.w);
  const Lanes kept = 1.f / (1.f + pull);
  const Lanes spin_kept = 1.f / (1.f + spin_pull);
  return {kept * (dry.push + pull * front(flow)), spin_kept * (dry.twist + spin_pull * flow.z), kept * dry.drag,
          spin_kept * dry.spin_drag};
}

}  // namespace

bool load_bodies(const Substep& step, const Motion* motion, std::span<const u32> bodies, const Slots& slots,
                 u32 first) {
  const float max_spin = pi / step.dt;
  Lanes rarest = 0.f;
  for (u32 at = 0; at < bodies.size(); at += lane_count) {
    const auto rows = dealt(rows_listed(motion, &bodies[at]));
    const auto [speed_x, speed_y, spin, angle] = gather(rows, &Motion::speed);
    const auto [remainder_x, remainder_y, easing, unused] = gather(rows, &Motion::rare);
    rarest = max(rarest, abs(remainder_x) + abs(remainder_y) + easing);
    const Quad inertia = gather(rows, &Motion::inertia);
    const Quad force = gather(rows, &Motion::load);
    const auto [push, twist, drag, spin_drag] =
        step.fields == nullptr ? free_step(step, inertia, force, spread(step.gravity))
                               : free_step(step, inertia, force, dealt(rows_listed(step.fields, &bodies[at])));
    const Vectors velocity = drag * Vectors{speed_x, speed_y} + push;
    const Quad start{velocity.x, velocity.y, spin_drag * clamp(spin, -max_spin, max_spin) + twist, 0.f};

    const u32 slot = first + at;
    scatter_dealt(slots.velocity + slot, start);
    scatter_dealt(slots.unconstrained + slot, start);
    scatter_dealt(slots.moved + slot, {remainder_x, remainder_y, 0.f, easing});
    scatter_dealt(slots.acceleration + slot, {push.x, push.y, twist, drag});
    scatter_dealt(slots.damping + slot, {drag, drag, spin_drag, 0.f});
    scatter_dealt(slots.inertia + slot, {inertia.x, inertia.y, 1.f, gather(rows, &Motion::size).w});
  }
  return any(rarest > 0.f);
}

// These two treat every field alike, so they need no transposes.
void accelerate_bodies(const Slots& slots, u32 begin, u32 end) {
  float* const velocity = &slots.velocity->x;
  float* const unconstrained = &slots.unconstrained->x;
  const float* const damping = &slots.damping->x;
  const float* const acceleration = &slots.acceleration->x;
  for (std::size_t i = 4 * std::size_t{begin}; i < 4 * std::size_t{end}; i += lane_count) {
    const Lanes now = load(velocity + i);
    const Lanes free = now * load(damping + i) + load(acceleration + i);
    store(free + (now - load(unconstrained + i)), velocity + i);
    store(free, unconstrained + i);
  }
}

void advance_bodies(const Slots& slots, float h, u32 begin, u32 end) {
  float* const moved = &slots.moved->x;
  const float* const velocity = &slots.velocity->x;
  for (std::size_t i = 4 * std::size_t{begin}; i < 4 * std::size_t{end}; i += lane_count) {
    store(load(moved + i) + h * load(velocity + i), moved + i);
  }
}

namespace {

// Leaves no -0, on which instruction sets may disagree, and no number so small that a game's settings may flush it.
HWY_INLINE Lanes tidy(Lanes value) { return only_if(abs(value) > 1e-20f, value); }

// Each substep moves a body at the velocity of its end, which overshoots a parabola by half a substep's gain.
// This takes that back for a body in free flight. A supported body had no gain, and gets nothing.
// Nor does a swing whose rope is nearly slack, which would gain that height each time.
HWY_INLINE Vectors overshoot(const Substep& step, const Slots& slots, u32 slot, Vectors velocity) {
  const Quad acceleration = gather_dealt(slots.acceleration + slot);
  const Vectors gain = (acceleration.w - 1.f) * velocity + front(acceleration);
  const Vectors constrained = velocity - front(gather_dealt(slots.unconstrained + slot));
  return only_if(dot(constrained, constrained) <= 1e-8f * dot(gain, gain), 0.5f * step.dt) * gain;
}

// `lost` is what rounding took from the move.
HWY_INLINE void keep_rare(const Substep& step, const Rows<Motion>& rows, bool had_any, Vectors lost) {
  const float least = least_remainder * step.tuning.meter;
  if (!had_any && !any(max(abs(lost.x), abs(lost.y)) > least)) return;
  const float weight = std::min(glm::length(step.gravity) / (10 * step.tuning.meter), 1.f);
  const float rate = easing_rate * (1 + weight * (weighted_easing - 1));
  const Lanes easing = gather(rows, &Motion::rare).z / (1 + rate * step.dt);
  scatter(rows, &Motion::rare,
          {only_if(abs(lost.x) > least, lost.x), only_if(abs(lost.y) > least, lost.y),
           only_if(easing * eased_depth * step.tuning.meter > 1.f, easing), 0.f});
}

}  // namespace

void finish_bodies(const Substep& step, Motion* motion, std::span<const u32> bodies, const Slots& slots, u32 first,
                   BodyFindings& found) {
  const Tuning& tuning = step.tuning;
  const float max_spin = pi / step.dt;
  Lanes top_speed = 0.f;
  Lanes top_kinematic_speed = 0.f;
  Lanes longest_rest = 0.f;
  Spare<Motion> spare;
  for (u32 at = 0; at < bodies.size(); at += lane_count) {
    const auto rows = dealt(rows_listed(motion, &bodies[at], spare));
    const u32 slot = first + at;
    const Quad speed = gather_dealt(slots.velocity + slot);
    const Quad moved = gather_dealt(slots.moved + slot);
    const Quad before = gather(rows, &Motion::speed);
    const Quad size = gather(rows, &Motion::size);
    const Lanes arm = size.z, core = size.w;
    const Vectors start = front(gather(rows, &Motion::place));

    const Vectors move = front(moved) - overshoot(step, slots, slot, front(speed));
    const Vectors end = start + move;
    const Lanes pace = length(front(speed));
    // Written so that a NaN fails it. A body that creeps past the speed limit is held to it, but not one that leaps.
    const Mask sound = (abs(end.x) <= tuning.max_coordinate) & (abs(end.y) <= tuning.max_coordinate) &
                       (pace + abs(speed.z) + abs(moved.z) < vast) &
                       (pace <= max(2.f * length(front(before)), tuning.max_speed));
    const Lanes limited = min(tuning.max_speed / max(pace, 1e-9f), 1.f);
    const Vectors velocity = select(sound, limited * front(speed), {0.f, 0.f});
    const Lanes spin = only_if(sound, clamp(speed.z, -max_spin, max_spin));
    const Lanes turned = only_if(sound, clamp(moved.z, -2 * pi, 2 * pi));
    const Lanes angle = wrap(before.w + turned);

    scatter(rows, &Motion::place, quad_of(select(sound, end, start), turn_by(angle)));
    scatter(rows, &Motion::speed, {tidy(velocity.x), tidy(velocity.y), tidy(spin), tidy(angle)});

    const Mask dynamic = gather_dealt(slots.inertia + slot).x > 0.f;
    const Lanes fastest = only_if(sound, limited * pace) + abs(spin) * (arm + core);
    const Vectors path = slots.offset ? move - front(gather(rows, &Motion::rare)) : move;
    const Lanes travel = length(path) + abs(turned) * arm;
    // Being pushed out of an overlap leaves no velocity, but is not rest either.
    const Mask resting = max(fastest, (0.5f / step.dt) * travel) <= only_if(dynamic, tuning.sleep_speed);
    const Lanes rest_time = only_if(resting, gather(rows, &Motion::past).w + step.dt);
    scatter(rows, &Motion::past, {start.x, start.y, before.w, rest_time});
    keep_rare(step, rows, slots.offset, select(sound, move - (end - start), {0.f, 0.f}));
    for (Motion* row : rows.row) row->load = {.gravity_scale = row->load.gravity_scale};
    top_speed = max(top_speed, only_if(dynamic, fastest));
    top_kinematic_speed = max(top_kinematic_speed, only_if(!dynamic, fastest));
    longest_rest = max(longest_rest, only_if(core > 0.f, rest_time));  // Padding has no core.

    const Lanes surprise = length(path - step.dt * front(before)) + max(abs(turned), step.dt * abs(before.z)) * arm;
    const Mask strayed =
        sound & (select(dynamic, min(surprise, travel), abs(turned) * arm) > Tuning::deep_share * core);
    for (const u32 lane : SetBits{bits_of(strayed)}) found.strayed.push(bodies[at + record_in(lane)]);
    for (const u32 lane : SetBits{bits_of(!sound)}) found.blown_up.push(bodies[at + record_in(lane)]);
  }
  found.top_speed = std::max(found.top_speed, greatest(top_speed));
  found.top_kinematic_speed = std::max(found.top_kinematic_speed, greatest(top_kinematic_speed));
  found.any_rested = found.any_rested || greatest(longest_rest) >= time_to_settle;
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(load_bodies);
HWY_EXPORT(accelerate_bodies);
HWY_EXPORT(advance_bodies);
HWY_EXPORT(finish_bodies);

BodyKernels BodyKernels::of(Target target) {
  return {LEDGE_KERNEL(target, load_bodies), LEDGE_KERNEL(target, accelerate_bodies),
          LEDGE_KERNEL(target, advance_bodies), LEDGE_KERNEL(target, finish_bodies)};
}

}  // namespace ledge
#endif
