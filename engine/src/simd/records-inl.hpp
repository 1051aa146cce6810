// Moves 16-byte records in and out of lanes, one record for each lane, by 128-bit loads and 4x4 transposes.
// That is quicker than the processors' own gathers.
#if defined(LEDGE_SIMD_RECORDS) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SIMD_RECORDS
#undef LEDGE_SIMD_RECORDS
#else
#define LEDGE_SIMD_RECORDS
#endif

#include <cstring>
#include <memory>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// The four fields of one record for each lane.
struct Quad {
  Lanes x, y, z, w;
};

HWY_INLINE Vectors front(const Quad& quad) { return {quad.x, quad.y}; }
HWY_INLINE Vectors back(const Quad& quad) { return {quad.z, quad.w}; }
HWY_INLINE Quad quad_of(Vectors first, Vectors second) { return {first.x, first.y, second.x, second.y}; }

#if HWY_TARGET != HWY_SCALAR
// The records of lanes `lane`, `lane + 4` and so on, side by side.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Address& address, u32 lane) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, static_cast<const float*>(static_cast<const void*>(address(lane))));
  } else {
    constexpr hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, address, lane + hn::MaxLanes(half)), load_blocks(half, address, lane));
  }
}

template <class Tag, class Address>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, const Address& address, u32 lane) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(blocks, tag, static_cast<float*>(static_cast<void*>(address(lane))));
  } else {
    constexpr hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, blocks), address, lane);
    store_blocks(half, hn::UpperHalf(half, blocks), address, lane + hn::MaxLanes(half));
  }
}

// Within each 128-bit block.
HWY_INLINE Quad transpose(const Quad& in) {
  constexpr Floats tag;
  const auto xz_low = hn::InterleaveLower(tag, in.x.raw, in.z.raw);
  const auto xz_high = hn::InterleaveUpper(tag, in.x.raw, in.z.raw);
  const auto yw_low = hn::InterleaveLower(tag, in.y.raw, in.w.raw);
  const auto yw_high = hn::InterleaveUpper(tag, in.y.raw, in.w.raw);
  return {hn::InterleaveLower(tag, xz_low, yw_low), hn::InterleaveUpper(tag, xz_low, yw_low),
          hn::InterleaveLower(tag, xz_high, yw_high), hn::InterleaveUpper(tag, xz_high, yw_high)};
}
#else
HWY_INLINE Quad transpose(const Quad& in) { return in; }
#endif

// `address(lane)` points to each lane's record.
template <class Address>
HWY_INLINE Quad gather_at(const Address& address) {
  static_assert(sizeof(*address(0)) == sizeof(Record));
#if HWY_TARGET == HWY_SCALAR
  Record record;
  std::memcpy(&record, address(0), sizeof record);
  return {record.x, record.y, record.z, record.w};
#else
  constexpr Floats tag;
  return transpose({load_blocks(tag, address, 0), load_blocks(tag, address, 1), load_blocks(tag, address, 2),
                    load_blocks(tag, address, 3)});
#endif
}

template <class Address>
HWY_INLINE void scatter_at(const Address& address, const Quad& quad) {
  static_assert(sizeof(*address(0)) == sizeof(Record));
#if HWY_TARGET == HWY_SCALAR
  const Record record{first_lane(quad.x), first_lane(quad.y), first_lane(quad.z), first_lane(quad.w)};
  std::memcpy(static_cast<void*>(address(0)), &record, sizeof record);
#else
  const Quad rows = transpose(quad);
  store_blocks(Floats(), rows.x.raw, address, 0);
  store_blocks(Floats(), rows.y.raw, address, 1);
  store_blocks(Floats(), rows.z.raw, address, 2);
  store_blocks(Floats(), rows.w.raw, address, 3);
#endif
}

// The struct that each lane works on.
template <class T>
struct Rows {
  T* row[lane_count];
};

// The rows `table[index(lane)]`.
template <class T, class Index>
HWY_INLINE Rows<T> rows_of(T* table, const Index& index) {
  Rows<T> rows;
  HWY_UNROLL(16)
  for (u32 lane = 0; lane < lane_count; ++lane) rows.row[lane] = table + index(lane);
  return rows;
}

template <class T>
HWY_INLINE Rows<T> rows_listed(T* table, const u32* indices) {
  return rows_of(table, [indices](u32 lane) { return indices[lane]; });
}

// Room for a row, which costs nothing until it is used.
template <class T>
union Spare {
  Spare() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
  T row;
};

// For writing. Lanes with index 0 are padding: they go to `spare`, so that threads do not share the null entry.
template <class T>
HWY_INLINE Rows<T> rows_listed(T* table, const u32* indices, Spare<T>& spare) {
  Rows<T> rows = rows_listed(table, indices);
  if (indices[lane_count - 1] == 0) [[unlikely]] {
    std::construct_at(&spare.row, table[0]);
    for (T*& row : rows.row) row = row == table ? &spare.row : row;
  }
  return rows;
}

// `field` is a pointer to a 16-byte member of T.
template <class T, class Field>
HWY_INLINE Quad gather(const Rows<T>& rows, Field field) {
  return gather_at([&rows, field](u32 lane) { return &(rows.row[lane]->*field); });
}

template <class T, class Field>
HWY_INLINE void scatter(const Rows<T>& rows, Field field, const Quad& quad) {
  scatter_at([&rows, field](u32 lane) { return &(rows.row[lane]->*field); }, quad);
}

// Consecutive records move as whole vectors, which leaves them in the lanes in this order.
constexpr u32 record_in(u32 lane) { return lane_count < 4 ? lane : lane % 4 * (lane_count / 4) + lane / 4; }

// Puts rows in that same order.
template <class T>
HWY_INLINE Rows<T> dealt(const Rows<T>& rows) {
  Rows<T> result;
  HWY_UNROLL(16)
  for (u32 lane = 0; lane < lane_count; ++lane) result.row[lane] = rows.row[record_in(lane)];
  return result;
}

HWY_INLINE Quad gather_dealt(const Record* records) {
  const float* const from = &records->x;
  return transpose({load(from), load(from + lane_count), load(from + 2 * lane_count), load(from + 3 * lane_count)});
}

HWY_INLINE void scatter_dealt(Record* records, const Quad& quad) {
  const Quad rows = transpose(quad);
  float* const to = &records->x;
  store(rows.x, to);
  store(rows.y, to + lane_count);
  store(rows.z, to + 2 * lane_count);
  store(rows.w, to + 3 * lane_count);
}

// The records at these byte offsets. Offsets save the solver a shift for every access.
HWY_INLINE Quad gather(const Record* records, const u32* offsets) {
  const auto* bytes = reinterpret_cast<const std::byte*>(records);
  return gather_at([bytes, offsets](u32 lane) { return reinterpret_cast<const Record*>(bytes + offsets[lane]); });
}

// Writes three fields, and the third again.
HWY_INLINE void scatter(Record* records, const u32* offsets, Vectors xy, Lanes z) {
  auto* bytes = reinterpret_cast<std::byte*>(records);
  scatter_at([bytes, offsets](u32 lane) { return reinterpret_cast<Record*>(bytes + offsets[lane]); },
             {xy.x, xy.y, z, z});
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
