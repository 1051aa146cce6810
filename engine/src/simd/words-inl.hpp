// Up to eight integers at a time, picked out or spread apart by the bits of a mask without a branch.
#if defined(LEDGE_SIMD_WORDS) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SIMD_WORDS
#undef LEDGE_SIMD_WORDS
#else
#define LEDGE_SIMD_WORDS
#endif

#include <array>
#include <cstring>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

inline constexpr hn::CappedTag<u32, 8> few_words;
inline constexpr u32 word_lanes = hn::MaxLanes(few_words);
using FewWords = hn::Vec<decltype(few_words)>;

// Highway has tables like these, but GCC copies them to the stack at every call.
struct BitTables {
  std::array<std::array<u8, 8>, 256> positions{};  // Of each byte's set bits.
  std::array<std::array<u8, 8>, 256> ranks{};      // For each of its bits, how many lower ones are set.
};

inline constexpr BitTables bit_tables = [] {
  BitTables tables;
  for (u32 byte = 0; byte < 256; ++byte) {
    for (u8 bit = 0, count = 0; bit < 8; ++bit) {
      tables.ranks[byte][bit] = count;
      if ((byte >> bit & 1) != 0) tables.positions[byte][count++] = bit;
    }
  }
  return tables;
}();

HWY_INLINE FewWords widened(const u8* bytes) {
  return hn::PromoteTo(few_words, hn::LoadU(hn::Rebind<u8, decltype(few_words)>(), bytes));
}

// At any address, and whatever type lies there.
HWY_INLINE FewWords load_words(const void* from) {
  FewWords words;
  std::memcpy(static_cast<void*>(&words), from, word_lanes * sizeof(u32));
  return words;
}
HWY_INLINE void store_words(FewWords words, void* to) { std::memcpy(to, &words, word_lanes * sizeof(u32)); }

// The `word_lanes` bits of a mask from `first` on.
HWY_INLINE u32 word_bits(u32 bits, u32 first) { return (bits >> first) % (1 << word_lanes); }

// Writes the words whose bits are set, and returns where they end. It may write a whole vector whatever the bits.
HWY_INLINE u32* append_chosen(u32* out, FewWords words, u32 bits) {
  store_words(hn::TableLookupLanes(words, hn::IndicesFromVec(few_words, widened(bit_tables.positions[bits].data()))),
              out);
  return out + hwy::PopCount(bits);
}

// The reverse: each lane whose bit is set takes the next of `chosen`, and the others keep `rest`.
HWY_INLINE FewWords spread_chosen(FewWords chosen, u32 bits, FewWords rest) {
  const u8 bytes[8] = {static_cast<u8>(bits)};
  const auto from = hn::IndicesFromVec(few_words, widened(bit_tables.ranks[bits].data()));
  return hn::IfThenElse(hn::LoadMaskBits(few_words, bytes), hn::TableLookupLanes(chosen, from), rest);
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
