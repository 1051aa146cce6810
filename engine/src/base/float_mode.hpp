// Shields the step from the game's floating-point settings.
#pragma once

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace ledge {

// Holds this thread to IEEE defaults while it lives. A game linked with -ffast-math flushes tiny numbers to zero,
// which would change results.
class FloatMode {
 public:
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

#if defined(__SSE2__) || defined(_M_X64)
  // Only the SSE register matters here, and <cfenv> would also swap the x87 state, which is slow.
  FloatMode() {
    if (differs()) _mm_setcsr(standard);
  }
  ~FloatMode() {
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned standard = 0x1f80;
  static constexpr unsigned sticky_flags = 0x3f;
  bool differs() const { return (saved_ & ~sticky_flags) != standard; }
  unsigned saved_ = _mm_getcsr();
#else
  FloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~FloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace ledge
