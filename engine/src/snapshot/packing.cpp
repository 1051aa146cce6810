// A packed array is its first rows as they are, then chunks, then its last bytes as they are.
// A chunk is a bit for each of its words, then the words whose bit is set.
#include "snapshot/packing.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "snapshot/packing.cpp"
#include <hwy/foreach_target.h>

#include "simd/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

constexpr std::size_t vector_bytes = 8 * sizeof(u32);  // What one byte of bits stands for.
constexpr std::size_t flag_bytes = 64;
constexpr std::size_t chunk_bytes = flag_bytes * vector_bytes;

// Whole rows and whole vectors; and enough of them that unpacking need not wait for what it has just written.
std::size_t distance_for(std::size_t row_bytes) {
  constexpr std::size_t shortest = 256;
  const std::size_t unit = std::lcm(row_bytes, vector_bytes);
  return (shortest + unit - 1) / unit * unit;
}

// Where the chunks of an array begin and end, in bytes.
struct Chunks {
  Chunks(std::size_t size, std::size_t row_bytes) : distance(distance_for(row_bytes)) {
    // The plain bytes at the end make it safe to load a whole vector at the last packed word.
    const std::size_t count = size > distance + vector_bytes ? (size - distance - vector_bytes) / chunk_bytes : 0;
    begin = std::min(distance, size);
    end = begin + count * chunk_bytes;
  }

  std::size_t distance;  // Back to the word that is compared.
  std::size_t begin, end;
};

}  // namespace

void pack_array(std::span<const std::byte> rows, std::size_t row_bytes, Writer& out) {
  const Chunks chunks(rows.size(), row_bytes);
  out.write_bytes(rows.first(chunks.begin));
  for (const std::byte* at = rows.data() + chunks.begin; at < rows.data() + chunks.end;) {
    struct {
      u8 flags[flag_bytes];
      u32 kept[chunk_bytes / sizeof(u32)];
    } chunk;
    u32* end = chunk.kept;
    for (u8& flags : chunk.flags) {
      u32 all = 0;
      for (u32 lane = 0; lane < 8; lane += word_lanes, at += word_lanes * sizeof(u32)) {
        u8 bits[8];
        hn::StoreMaskBits(few_words, hn::Ne(load_words(at), load_words(at - chunks.distance)), bits);
        all |= u32{bits[0]} << lane;
        end = append_chosen(end, load_words(at), bits[0]);
      }
      flags = static_cast<u8>(all);
    }
    out.write_bytes(std::as_bytes(std::span(&chunk, 1))
                        .first(flag_bytes + static_cast<std::size_t>(end - chunk.kept) * sizeof(u32)));
  }
  out.write_bytes(rows.subspan(chunks.end));
}

bool unpack_array(Reader& in, std::span<std::byte> rows, std::size_t row_bytes) {
  const Chunks chunks(rows.size(), row_bytes);
  if (!in.read_bytes(rows.first(chunks.begin))) return false;
  for (std::byte* at = rows.data() + chunks.begin; at < rows.data() + chunks.end;) {
    std::array<u64, flag_bytes / sizeof(u64)> all_flags{};
    if (!in.read(all_flags)) return false;
    std::size_t size = 0;
    for (const u64 flags : all_flags) size += hwy::PopCount(flags) * sizeof(u32);
    if (size + vector_bytes > in.rest().size()) return false;
    const std::byte* kept = in.rest().data();
    in = Reader(in.rest().subspan(size));

    for (const u8 flags : std::bit_cast<std::array<u8, flag_bytes>>(all_flags)) {
      for (u32 lane = 0; lane < 8; lane += word_lanes, at += word_lanes * sizeof(u32)) {
        const u32 bits = word_bits(flags, lane);
        store_words(spread_chosen(load_words(kept), bits, load_words(at - chunks.distance)), at);
        kept += hwy::PopCount(bits) * sizeof(u32);
      }
    }
  }
  return in.read_bytes(rows.subspan(chunks.end));
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(pack_array);
HWY_EXPORT(unpack_array);

void pack_rows(Target target, std::span<const std::byte> rows, std::size_t row_bytes, Writer& out) {
  LEDGE_KERNEL(target, pack_array)(rows, row_bytes, out);
}

bool unpack_rows(Target target, Reader& in, std::span<std::byte> rows, std::size_t row_bytes) {
  return LEDGE_KERNEL(target, unpack_array)(in, rows, row_bytes);
}

}  // namespace ledge
#endif
