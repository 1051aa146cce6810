#include "pairs/prefetch.hpp"

#include <hwy/cache_control.h>

namespace ledge {
namespace {

// With fewer pairs than this, everything is in cache already.
constexpr u32 cached_contacts = 4000;  // This many stay in cache from step to step, with all that they lead to.

bool outgrows_cache(const Model& model) { return model.contacts.links.size() > cached_contacts; }

void warm_piece(const Model& model, u32 piece) {
  const PieceInfo& info = model.pieces.info[piece];
  hwy::Prefetch(&model.shapes[info.shape]);
  hwy::Prefetch(&model.shapes[info.shape].piece_count);
  hwy::Prefetch(&model.bodies.info[info.body]);
}

}  // namespace

void prefetch_pieces(const Model& model, std::span<const PiecePair> pairs) {
  if (!outgrows_cache(model)) return;
  for (const PiecePair pair : pairs.first(std::min<std::size_t>(pairs.size(), prefetch_count))) {
    for (const u32 piece : {pair.a, pair.b}) {
      warm_piece(model, piece);
      hwy::Prefetch(&model.contacts.links[model.pieces.info[piece].first_contact / 2]);
    }
  }
}

void prefetch_visitors(const Model& model, std::span<const Pair> pairs) {
  if (!outgrows_cache(model)) return;
  pairs = pairs.last(std::min<std::size_t>(pairs.size(), prefetch_count));
  for (const Pair& pair : pairs) {
    hwy::Prefetch(&model.pieces.info[pair.piece_b]);
    hwy::Prefetch(&model.pieces.bounds[pair.piece_b]);
    hwy::Prefetch(&model.pieces.placed[pair.piece_b]);
    hwy::Prefetch(&model.contacts.links[pair.tail.contact]);
  }
  for (const Pair& pair : pairs) warm_piece(model, pair.piece_b);
}

void prefetch_contacts(const Model& model, std::span<const u32> contacts, PrefetchDepth depth) {
  if (!outgrows_cache(model)) return;
  contacts = contacts.first(std::min<std::size_t>(contacts.size(), prefetch_count));
  for (const u32 contact : contacts) {
    hwy::Prefetch(&model.contacts.pair(contact));
    hwy::Prefetch(&model.contacts.records[contact]);
  }
  if (depth == PrefetchDepth::contact) return;
  for (const u32 contact : contacts) {
    hwy::Prefetch(&model.pieces.info[model.contacts.pair(contact).piece_a]);
    hwy::Prefetch(&model.pieces.info[model.contacts.pair(contact).piece_b]);
  }
  for (const u32 contact : contacts) {
    const Pair& pair = model.contacts.pair(contact);
    for (u32 side = 0; side < 2; ++side) {
      warm_piece(model, pair.piece(side));
      if (depth == PrefetchDepth::parties) continue;
      hwy::Prefetch(&model.bodies.motion[pair.body(side)]);
      hwy::Prefetch(&model.pieces.placed[pair.piece(side)]);
    }
    if (depth == PrefetchDepth::motion && pair.has(Pair::rich)) hwy::Prefetch(&model.contacts.extras[contact]);
  }
}

}  // namespace ledge
