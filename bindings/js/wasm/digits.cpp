// libc++'s `to_chars` prints whole numbers above 2^53 from a table that takes 40 kB even gzipped. The linker sends
// those calls here, where `snprintf` gives the same digits.
#include <charconv>
#include <cstdint>
#include <cstdio>

std::to_chars_result print_fixed(char* first, char* last, double value,
                                 std::uint32_t precision) asm("__wrap__ZNSt3__220__d2fixed_buffered_nEPcS0_dj");

std::to_chars_result print_fixed(char* first, char* last, double value, std::uint32_t precision) {
  const int length = std::snprintf(first, last - first, "%.*f", static_cast<int>(precision), value);
  if (length < 0 || length >= last - first) return {last, std::errc::value_too_large};
  return {first + length, std::errc{}};
}
