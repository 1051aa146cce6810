// The contacts' part of the layout: a counting sort by group, colour and kind.
#include <numeric>

#include "base/bits.hpp"
#include "exact/strain.hpp"
#include "solver/layout.hpp"

namespace ledge {
namespace {

constexpr u32 kind_count = 5;
constexpr u32 keys_per_group = 256;
static_assert((color_count + 1) * kind_count + 4 <= keys_per_group);

// Until their counts are known, slots are numbered within the region that their top bits name.
enum Region : u32 { member, guest, copy, still };
constexpr u32 region_shift = 30;

void mark_runs(std::span<BatchTag> color) {
  for (std::size_t next = color.size(); next-- > 1;) {
    if (color[next - 1].kind == color[next].kind) color[next - 1].run = std::min<u8>(color[next].run + 1, longest_run);
  }
}

}  // namespace

void Layout::seat_contacts(const Model& model, const Systems& systems) {
  for (Group& group : groups) {
    group.guests = group.copies = {};
    group.stills = 0;
  }
  new_guests_.clear();
  new_copies_.clear();
  sort_contacts(model, systems);
  seat_visitors(model);
  lay_out_batches();

  // The ends of the keys are free, and hold each group's regions.
  constexpr u32 regions = keys_per_group - 4;
  for (u32 index = 0; index < groups.size(); ++index) {
    const Group& group = groups[index];
    u32* start = &counts_[index * keys_per_group + regions];
    start[member] = 0;
    start[guest] = group.members.size() + group.joint_guests.size();
    start[copy] = group.moving_slots();
    start[still] = start[copy] + group.copies.size();
  }
  u32* const next = counts_.data();
  u32* const items = contacts.item.data();
  u32* const offsets_a = contacts.offset_a.data();
  u32* const offsets_b = contacts.offset_b.data();
  for (const Entry entry : entries_) {
    const u32* start = next + (entry.key | (keys_per_group - 1)) - 3;
    const auto offset = [start](u32 slot) { return (start[slot >> region_shift] + slot) * u32{sizeof(Record)}; };
    const u32 ticket = next[entry.key]++;
    items[ticket] = entry.contact;
    offsets_a[ticket] = offset(entry.slot_a);
    offsets_b[ticket] = offset(entry.slot_b);
  }
}

// Lists the solved contacts with their keys and slots, and counts each key.
void Layout::sort_contacts(const Model& model, const Systems& systems) {
  counts_.assign(groups.size() * keys_per_group, 0);
  entries_.clear();
  u32 states = 0;
  u32 colors = 0;
  float restitution = 0;
  u32* const counts = counts_.data();
  const Seat* const seats = seats_.data();
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    const Array<Pair>& pairs = model.contacts.buckets[bucket];
    constexpr u32 chunk = 256;
    for (u32 first = 0; first < pairs.size(); first += chunk) {
      // Whether a pair is solved cannot be predicted, so those that are get picked out without a branch.
      std::array<const Pair*, chunk> solved;
      u32 count = 0;
      for (const Pair& pair : pairs.span().subspan(first, std::min(chunk, pairs.size() - first))) {
        solved[count] = &pair;
        count += pair.has(Pair::idle) ? 0 : 1;
      }
      if (systems.contact_count() > 0) {
        const auto is_exact = [&](const Pair* pair) { return systems.has_contact(pair->tail.contact); };
        count = static_cast<u32>(std::remove_if(solved.begin(), solved.begin() + count, is_exact) - solved.begin());
      }
      entries_.resize(entries_.size() + count);
      Entry* entry = entries_.end() - count;
      for (const Pair* pair : std::span(solved.data(), count)) {
        states |= pair->tail.state;
        colors |= u32{1} << pair->color();
        restitution = std::max(restitution, pair->tail.restitution);
        const bool grounded = (pair->tail.state & (Pair::fixed_a | Pair::moving_a)) == Pair::fixed_a;
        const u32 kind = pair->has(Pair::rich) ? 0 : (grounded ? 5 : 3) - pair->point_count();
        Seat a = seats[pair->body_a];
        Seat b = seats[pair->body_b];
        if (pair->has(Pair::moving_a | Pair::moving_b) || pair->color() == split_color) {
          a.group = pair->has(Pair::fixed_a) ? b.group : a.group;
          a.slot = stand_in(model, *pair, 0, a.group);
          b.slot = stand_in(model, *pair, 1, a.group);
        } else if (pair->has(Pair::fixed_a | Pair::fixed_b)) {
          const bool fixed_a = pair->has(Pair::fixed_a);
          a.group = fixed_a ? b.group : a.group;
          const u32 slot = still << region_shift | groups[a.group].stills++;
          a.slot = fixed_a ? slot : a.slot;
          b.slot = fixed_a ? b.slot : slot;
        }
        const u32 key = a.group * keys_per_group + pair->color() * kind_count + kind;
        ++counts[key];
        *entry++ = {pair->tail.contact, a.slot, b.slot, key};
      }
    }
  }
  contact_count = entries_.size() + systems.contact_count();
  colors_used_ = colors;
  any_lively = (states & Pair::special) != 0 || restitution >= lively_restitution || systems.contact_count() > 0;
  any_rare = (states & Pair::special) != 0 || restitution > 0;
}

inline u32 Layout::stand_in(const Model& model, const Pair& pair, u32 side, u32 group) {
  const u32 body = pair.body(side);
  if (pair.has(Pair::moving_a << side)) {
    new_guests_.push({group, groups[group].guests.end, body});
    return guest << region_shift | groups[group].guests.end++;
  }
  if (pair.has(Pair::fixed_a << side)) return still << region_shift | groups[group].stills++;
  if (pair.color() != split_color) return seats_[body].slot;
  splits_.extend(seats_.size(), 0);
  ++splits_[model.bodies.owner(body)];
  new_copies_.push({group, groups[group].copies.end, body});
  return copy << region_shift | groups[group].copies.end++;
}

void Layout::seat_visitors(const Model& model) {
  u32 guest_count = 0;
  u32 copy_count = 0;
  for (Group& group : groups) {
    group.guests = {guest_count, guest_count + round_up(group.guests.end, target.lanes)};
    group.copies = {copy_count, copy_count + group.copies.end};
    guest_count = group.guests.end;
    copy_count = group.copies.end;
  }
  guests.assign(guest_count, 0);
  for (const Visitor& visitor : new_guests_) guests[groups[visitor.group].guests.begin + visitor.index] = visitor.body;
  copies.resize(copy_count);
  for (const Visitor& visitor : new_copies_) {
    const float share = 1 / static_cast<float>(splits_[model.bodies.owner(visitor.body)]);
    copies[groups[visitor.group].copies.begin + visitor.index] = {visitor.body, seats_[visitor.body].slot, share};
  }
  for (const Visitor& visitor : new_copies_) splits_[model.bodies.owner(visitor.body)] = 0;
}

// Turns each key's count into its first ticket, and pads each colour to whole batches.
void Layout::lay_out_batches() {
  const u32 lanes = target.lanes;
  tags.clear();
  u32 ticket = 0;
  const auto pad = [&](Group& group) {
    const u32 end = tags.size() * lanes;
    for (Array<u32>* list : {&contacts.item, &contacts.offset_a, &contacts.offset_b}) list->resize(end);
    if (ticket == end) return;
    const u32 offset = (group.moving_slots() + group.copies.size() + group.stills++) * u32{sizeof(Record)};
    for (; ticket < end; ++ticket) {
      contacts.item[ticket] = 0;
      contacts.offset_a[ticket] = contacts.offset_b[ticket] = offset;
    }
  };
  for (u32 index = 0; index < groups.size(); ++index) {
    Group& group = groups[index];
    group.first_batch = tags.size();
    group.colors_used = group.contact_count = 0;
    for (const u32 color : SetBits{colors_used_}) {
      u32* count = &counts_[index * keys_per_group + color * kind_count];
      const u32 total = std::reduce(count, count + kind_count);
      const u32 first = tags.size();
      for (u32 kind = 0; kind < kind_count && total > 0; ++kind) {
        const auto named = static_cast<BatchKind>(kind);
        if (named == BatchKind::grounded_two_points && count[kind] > 0 && ticket % lanes != 0)
          tags.back().kind = BatchKind::two_points;
        ticket += std::exchange(count[kind], ticket);
        tags.extend(blocks_of(ticket, lanes), {named, 1});
        // The other kinds can share a batch, but only rich contacts have extras.
        if (named == BatchKind::rich || kind + 1 == kind_count) pad(group);
      }
      mark_runs({tags.begin() + first, tags.end()});
      group.contact_count += total;
      if (total > 0 && color < color_count) group.colors[++group.colors_used] = tags.size() - group.first_batch;
    }
    group.batches = tags.size() - group.first_batch;
  }
}

}  // namespace ledge
