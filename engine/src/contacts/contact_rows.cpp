// Describes batches of contacts to the exact solver, and takes its impulses back.
#include "contacts/contact_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contacts/contact_rows.cpp"
#include <hwy/foreach_target.h>

#include "constraint/row-inl.hpp"
#include "contacts/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

HWY_INLINE Jacobian jacobian_of(const Row& row, Vectors way) {
  return {quad_of(way, {row.arm_a, 0.f}), quad_of(way, {row.arm_b, 0.f})};
}

HWY_INLINE RowLaw law_of(const Cursor& at, const PointRow& point) {
  return {.error = point.gap,
          .max_speed = at.job.step.tuning.max_push,
          .lower = 0.f,
          .upper = only_if(point.start_gap < vast, unlimited)};
}

HWY_INLINE RowLaw friction_law(Lanes speed, Lanes friction, Lanes max_impulse) {
  const Lanes most = only_if(friction > 0.f, max_impulse);
  return {.speed = speed, .lower = -most, .upper = most, .friction = friction};
}

HWY_NOINLINE void list_rows(const Cursor& at, RowCursor out, bool rich) {
  Batch& batch = at.batch;
  for (PointRow* point : {&batch.first, &batch.second})
    out.row(jacobian_of(*point, batch.normal), law_of(at, *point), point->impulse);
  const Jacobian sliding = jacobian_of(batch.sliding, -perp(batch.normal));
  if (!rich) return out.row(sliding, friction_law(0.f, batch.friction, unlimited), batch.sliding.impulse);
  RareRows& rare = at.rare();
  out.row(sliding, friction_law(rare.surface_speed, batch.friction, rare.max_friction), batch.sliding.impulse);
  out.row(turning_jacobian(), friction_law(0.f, rare.rolling, unlimited), rare.rolling_impulse);
}

HWY_INLINE void aim_bounce(const Cursor& at, RowCursor out) {
  Rebound first, second;
  find_rebounds(at, first, second);
  const auto aim = [&](const PointRow& point, const Rebound& rebound) HWY_ATTR {
    RowLaw law = law_of(at, point);
    law.error = only_if(!rebound.hit, law.error);
    law.speed = only_if(rebound.hit, rebound.speed);
    out.law(law);
  };
  aim(at.batch.first, first);
  aim(at.batch.second, second);
}

template <BatchKind Kind>
HWY_INLINE void describe(const Cursor& at, RowPass pass, RowSheet sheet, ContactFindings& found) {
  RowCursor out(sheet, pass);
  const bool bouncy = at.job.notes[at.index].bouncy;
  switch (pass) {
    case RowPass::open:
      return list_rows(at, out, Kind == BatchKind::rich);
    case RowPass::follow:
      update_gaps<Kind>(at);
      out.law(law_of(at, at.batch.first));
      return out.law(law_of(at, at.batch.second));
    case RowPass::adopt:
    case RowPass::store:
      list_rows(at, out, Kind == BatchKind::rich);
      add_to_totals<Kind>(at);
      if (pass == RowPass::store) store_impulses<Kind>(at, found);
      return;
    case RowPass::aim_bounce:
      if (bouncy) aim_bounce(at, out);
      return;
    case RowPass::store_bounce:
      return store_bounce(at, (load(sheet.impulses) + load(sheet.impulses + lane_count)) - pressure_of<Kind>(at.batch));
  }
}

}  // namespace

void describe_batches(RowPass pass, const ContactJob& job, u32 batches, RowSheet sheet, ContactFindings& found) {
  if (pass == RowPass::open) prepare_batches(job, {0, batches}, found);
  for (u32 index = 0; index < batches; ++index, sheet = sheet.from(contact_row_count * lane_count)) {
    job.tags[index].kind == BatchKind::rich ? describe<BatchKind::rich>({job, index}, pass, sheet, found)
                                            : describe<BatchKind::two_points>({job, index}, pass, sheet, found);
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(describe_batches);

void describe_contacts(Target target, RowPass pass, const ContactJob& job, u32 batches, RowSheet sheet,
                       ContactFindings& found) {
  LEDGE_KERNEL(target, describe_batches)(pass, job, batches, sheet, found);
}

}  // namespace ledge
#endif
