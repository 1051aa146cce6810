#include "narrowphase/narrowphase.hpp"

#include "base/sort.hpp"
#include "islands/waking.hpp"
#include "narrowphase/refine.hpp"
#include "pairs/pairing.hpp"
#include "pairs/prefetch.hpp"
#include "pairs/touches.hpp"
#include "surface/depths.hpp"

namespace ledge {
namespace {

constexpr u32 pairs_per_block = 512;
constexpr u32 cached_pieces = 12000;  // With more awake, what the hooks read does not stay in cache between steps.

void set_point_count(Contacts& contacts, Pair& pair, u32 count) {
  if (count == pair.point_count()) return;
  carry_impulses(contacts.records[pair.tail.contact], pair.point_count(), count);
  pair.set_point_count(count);
  contacts.solved_changed = contacts.solved_changed || !pair.has(Pair::idle);
}

void lose_points(Model& model, Pair& pair) {
  model.contacts.clear_points(pair);
  if (model.contacts.links[pair.tail.contact].has(ContactLink::touching)) set_touching(model, pair.tail.contact, false);
}

// Removes or parks a contact, if its note calls for that.
bool leaves(Model& model, Note note) {
  if ((note.bits & Note::apart) != 0) {
    destroy_contact(model, note.contact);
    return true;
  }
  Pair& pair = model.contacts.pair(note.contact);
  if (!pair.has(Pair::dozing)) return false;
  pair.set(Pair::clean, false);
  if ((note.bits & Note::points) == 0) {
    lose_points(model, pair);
  } else {
    set_point_count(model.contacts, pair, note.bits & Note::points);
  }
  model.contacts.move_to(note.contact, Bucket::parked);
  return true;
}

}  // namespace

void Narrowphase::collide(Model& model, Crew& crew) {
  done_ = {};
  joining_.clear();
  sunk_.clear();
  unsure_.clear();  // A hook may have thrown.
  special_.begin_step();
  collide_the_rest(model, crew);
}

// False if every awake pair already has its manifold.
bool Narrowphase::collide_the_rest(Model& model, Crew& crew) {
  const ManifoldJob job{
      model.pieces,        model.bodies.motion.data(), model.contacts.records.data(),   model.settings.time_step,
      model.tuning().slop, model.tuning().speculative, model.tuning().allowed_overlap()};
  notes_.clear();
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    Array<Pair>& pairs = model.contacts.buckets[bucket];
    if (pairs.size() == done_[bucket]) continue;
    pairs.reserve(pairs.size() + max_lanes);
    const ManifoldKernel kernel = manifold_kernel(model.targets.for_items(pairs.size() - done_[bucket]));
    Pair* first = pairs.data() + done_[bucket];
    findings_.collect(crew, pairs.size() - done_[bucket], pairs_per_block, [&](Block block, Array<Note>& out) {
      kernel(job, static_cast<Bucket>(bucket), {first + block.begin, first + block.end}, out);
    });
    findings_.for_each([&](Note note) {
      if (note.bits == Note::recounted) {
        model.contacts.solved_changed = true;
      } else {
        notes_.push(note);
      }
    });
  }
  return !notes_.empty();
}

void Narrowphase::settle(Model& model, Hooks& hooks, Crew& crew) {
  const Hooks::Lock lock(hooks);
  // Waking brings parked contacts back to the ends of their buckets, and they are due in this same step.
  do {
    u32 kept = 0, special = 0;
    for (u32 i = 0; i < notes_.size(); ++i) {
      if (i % prefetch_count == 0) prefetch_contacts(model, notes_.span().subspan(i), PrefetchDepth::contact);
      if (leaves(model, notes_[i])) continue;
      special += model.contacts.pair(notes_[i].contact).has(Pair::special) ? 1 : 0;
      notes_[kept++] = notes_[i];
    }
    notes_.resize(kept);
    for (u32 bucket = 0; bucket < solid_buckets; ++bucket) done_[bucket] = model.contacts.buckets[bucket].size();
    const bool cold = special > burst_count && model.pieces.awake.size() > cached_pieces;
    if (cold) sort_notes(model.contacts);
    for (u32 i = 0; i < kept; ++i) {
      if (i % prefetch_count == 0 && cold) prefetch_contacts(model, notes_.span().subspan(i), PrefetchDepth::motion);
      update(model, hooks, notes_[i]);
    }
    refine(model, hooks);
    if (!model.pieces.requeried.empty()) find_pairs(model, crew);  // Of bodies that woke for the first time.
  } while (collide_the_rest(model, crew));
  model.contacts.give_colors({joining_.data(), joining_.size()});
}

// By body, which is the order in which games and modules tend to keep their own data.
void Narrowphase::sort_notes(const Contacts& contacts) {
  order_.clear();
  for (const Note note : notes_) {
    const Pair& pair = contacts.pair(note.contact);
    order_.push(keyed(pair.has(Pair::fixed_a) ? pair.body_b : pair.body_a, order_.size()));
  }
  sort_keyed(order_, spare_order_);
  for (u64& item : order_) item = std::bit_cast<u64>(notes_[static_cast<u32>(item)]);
  std::ranges::transform(order_, notes_.begin(), [](u64 item) { return std::bit_cast<Note>(item); });
}

void Narrowphase::update(Model& model, Hooks& hooks, Note note) {
  Contacts& contacts = model.contacts;
  Pair& pair = contacts.pair(note.contact);
  if ((note.bits & Note::points) == 0) return lose_points(model, pair);
  if (!pair.has(Pair::points)) note.bits |= Note::fresh;
  set_point_count(contacts, pair, note.bits & Note::points);
  const Verdict verdict = glance_at_manifold(model, pair, note.bits);
  if (verdict == Verdict::unsure) {
    unsure_.push(note);
    contacts.links[note.contact].set(ContactLink::unsure, true);
  } else if (verdict == Verdict::ghost) {
    lose_points(model, pair);
  } else {
    admit(model, hooks, note.contact);
  }
}

// Deepest first: the hooks' word on what a body is already in decides what that hides from it.
void Narrowphase::refine(Model& model, Hooks& hooks) {
  Contacts& contacts = model.contacts;
  order_.clear();
  for (const Note note : unsure_) {
    const auto bits = std::bit_cast<u32>(contacts.records[note.contact].separation());
    order_.push(keyed(bits >> 31 != 0 ? ~bits : bits | u32{1} << 31, order_.size()));  // In the order of the floats.
  }
  sort_keyed(order_, spare_order_);
  for (const u64 item : order_) {
    const Note note = unsure_[static_cast<u32>(item)];
    Pair& pair = contacts.pair(note.contact);
    contacts.links[note.contact].set(ContactLink::unsure, false);
    const Verdict verdict = refine_manifold(model, hooks, pair, note.bits);
    if (verdict == Verdict::ghost || verdict == Verdict::refused) {
      lose_points(model, pair);
      if (verdict == Verdict::ghost) continue;
      contacts.links[note.contact].set(ContactLink::disabled, true);
      refused_.push(note.contact);
    } else if (admit(model, hooks, note.contact)) {
      const Pair& admitted = contacts.pair(note.contact);
      if (verdict == Verdict::buried) steady_buried_body(model, admitted);
      if (verdict == Verdict::sunk && !admitted.has(Pair::image)) sunk_.push(admitted.body(admitted.loose_side()));
    }
  }
  for (const u32 contact : refused_) contacts.links[contact].set(ContactLink::disabled, false);
  refused_.clear();
  unsure_.clear();
}

// Shows a real contact to the hooks, and has it solved unless they disable it.
bool Narrowphase::admit(Model& model, Hooks& hooks, u32 contact) {
  Pair& pair = model.contacts.pair(contact);
  const bool enabled = !pair.has(Pair::special) || special_.customise(model, hooks, pair);
  model.contacts.links[contact].set(ContactLink::disabled, !enabled);
  if (enabled && pair.has(Pair::idle)) {
    joining_.push(contact);
    const Pair copy = pair;  // Waking may move it.
    if (!copy.has(Pair::fixed_a) && !model.bodies.info[copy.body_a].is_awake()) wake_by_contact(model, copy.body_a);
    if (!copy.has(Pair::fixed_b) && !model.bodies.info[copy.body_b].is_awake()) wake_by_contact(model, copy.body_b);
  }
  return enabled;
}

}  // namespace ledge
