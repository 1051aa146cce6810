// Moves a batch's rows to and from a `RowSheet`.
#if defined(LEDGE_CONSTRAINT_ROW) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_CONSTRAINT_ROW
#undef LEDGE_CONSTRAINT_ROW
#else
#define LEDGE_CONSTRAINT_ROW
#endif

#include "constraint/row.hpp"
#include "simd/records-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// `RowRecord::Side` for both bodies, and `RowRecord::Bounds::curvature`.
struct Jacobian {
  Quad a, b;
  Lanes curvature = 0.f;
};

HWY_INLINE Jacobian turning_jacobian() { return {{0.f, 0.f, 1.f, 0.f}, {0.f, 0.f, 1.f, 0.f}}; }

// `RowRecord::Law`, and the rest of its bounds.
struct RowLaw {
  Lanes error = 0.f, max_speed = 0.f, speed = 0.f, spring_mass = 0.f;
  Lanes lower = -unlimited, upper = unlimited, friction = 0.f;
};

// A constraint lists its rows to one of these, always in the same order.
class RowCursor {
 public:
  HWY_INLINE RowCursor(RowSheet sheet, RowPass pass) : sheet_(sheet), pass_(pass) {}

  HWY_INLINE void row(const Jacobian& jacobian, const RowLaw& law, Lanes& impulse) {
    if (pass_ == RowPass::open) store(impulse, sheet_.impulses);
    if (pass_ == RowPass::open || pass_ == RowPass::follow) {
      write(jacobian, law);
    } else {
      impulse = load(sheet_.impulses);
    }
    skip();
  }
  // For a row whose Jacobian and bounds have not changed.
  HWY_INLINE void law(const RowLaw& law) {
    put(&RowRecord::law, {law.error, law.max_speed, law.speed, law.spring_mass});
    skip();
  }
  // For a row that no lane has.
  HWY_INLINE void skip() { sheet_ = sheet_.from(lane_count); }

 private:
  template <class Field>
  HWY_INLINE void put(Field field, const Quad& quad) const {
    scatter_at([this, field](u32 lane) { return &(sheet_.rows[lane].*field); }, quad);
  }
  HWY_NOINLINE void write(const Jacobian& jacobian, const RowLaw& law) const {
    put(&RowRecord::a, jacobian.a);
    put(&RowRecord::b, jacobian.b);
    put(&RowRecord::law, {law.error, law.max_speed, law.speed, law.spring_mass});
    put(&RowRecord::bounds, {law.lower, law.upper, law.friction, jacobian.curvature});
  }

  RowSheet sheet_;
  RowPass pass_;
};

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
