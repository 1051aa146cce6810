// Which pieces make a contact, and a contact's life from first to last.
#pragma once

#include "model/model.hpp"

namespace ledge {

// Whether two shapes may meet, by their bodies, filters and joints, whatever their body types.
bool may_collide(const Model& model, const ShapeInfo& a, const ShapeInfo& b);

// Piece a has no fewer corners than b.
Bucket bucket_for(const PieceInfo& a, const PieceInfo& b);

// Makes a contact for each of the broadphase's new pairs that needs one.
void find_pairs(Model& model, Crew& crew);
void add_contacts(Model& model, std::span<const PiecePair> pairs);
// The contact between two pieces, or 0.
u32 find_contact(const Model& model, u32 piece_a, u32 piece_b);
// Ends its touch, if any, and removes it.
void destroy_contact(Model& model, u32 contact);

// Before a piece is replaced by another of the same shape: lets the touches that go on pass to it without events.
void hand_over_touches(Model& model, u32 piece, u32 successor);

// After a change to a piece's shape or body: updates its contacts, and removes those that are no longer allowed.
void review_contacts(Model& model, u32 piece);
// After a change that may allow contacts that were refused.
void requery(Model& model, u32 piece);

}  // namespace ledge
