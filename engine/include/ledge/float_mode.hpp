// Shields arithmetic from the game's floating-point settings.
#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#elif !defined(__aarch64__) && !defined(__wasm__)
#include <cfenv>
#endif

namespace ledge {

/// Holds this thread to IEEE defaults while it lives: rounding to nearest, no flushing of tiny numbers, and no traps.
/// Ledge's calls make one, so hooks run under it. A module's own calls should make one too.
class FloatMode {
 public:
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

  /// For calls that take nanoseconds. On x86-64, where reading the settings takes longer than that, it looks only
  /// for changed rounding and for the flushing that fast math turns on.
  static constexpr struct Quick {
  } quick{};

#if defined(__x86_64__) || defined(_M_X64) || defined(__aarch64__) || defined(__wasm__)
  // One register holds the settings. <cfenv> would swap more than that, which is slow.
  FloatMode() : FloatMode(read()) {}
  explicit FloatMode(Quick /*tag*/) : FloatMode(seems_standard() ? standard : read()) {}
  ~FloatMode() {
    if (differs()) [[unlikely]]
      write(saved_);
  }

 private:
#if defined(__aarch64__)
  static constexpr std::uint64_t standard = 0, sticky_flags = 0;
  static std::uint64_t read() {
    std::uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
  }
  static void write(std::uint64_t control) { __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory"); }
#elif defined(__wasm__)  // It has no settings.
  static constexpr std::uint64_t standard = 0, sticky_flags = 0;
  static std::uint64_t read() { return standard; }
  static void write(std::uint64_t /*control*/) {}
#else
  static constexpr std::uint64_t standard = 0x1f80, sticky_flags = 0x3f;
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t control) { _mm_setcsr(static_cast<unsigned>(control)); }
#endif

#if defined(__x86_64__)
  // Only rounding to nearest makes these 1 and -1, and a tiny number is not zero unless it is flushed.
  static bool seems_standard() {
    __m128 probe = _mm_setr_ps(0.75f, -0.75f, 1e-40f, 0);
    __asm__ volatile("" : "+x"(probe));  // So that the compiler does not work them out.
    return _mm_cvtsi128_si64(_mm_cvtps_epi32(probe)) == static_cast<std::int64_t>(0xffff'ffff'0000'0001) &&
           _mm_movemask_ps(_mm_cmpeq_ps(probe, _mm_setzero_ps())) == 0b1000;
  }
#else
  static bool seems_standard() { return false; }
#endif

  explicit FloatMode(std::uint64_t found) : saved_(found) {
    if (differs()) [[unlikely]]
      write(standard);
  }
  bool differs() const { return (saved_ & ~sticky_flags) != standard; }

  std::uint64_t saved_;
#else
  FloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  explicit FloatMode(Quick /*tag*/) : FloatMode() {}
  ~FloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace ledge
