#include "model/contacts.hpp"

#include <bit>

#include "geometry/convex.hpp"

namespace ledge {

void Contacts::unlist(u32 contact) {
  const ContactLink& link = links[contact];
  const Pair moved = bucket(link.bucket).remove_unordered(link.index);
  links[moved.tail.contact].index = link.index;
  // Split contacts are summed in the order of their buckets, which the solver's cache must follow.
  solved_changed = solved_changed || moved.color() == split_color;
}

void Contacts::move_to(u32 contact, Bucket to) {
  const Pair moved = pair(contact);
  unlist(contact);
  links[contact].bucket = to;
  links[contact].index = bucket(to).push(moved);
}

void Contacts::give_color(Pair& pair) {
  // The last two are kept for level geometry: a split contact is too weak to hold up a body with a large load.
  const u32 reserved = pair.has(Pair::fixed_a | Pair::fixed_b) ? 0 : u32{3} << (color_count - 2);
  const u32 taken = colors[pair.body_a] | colors[pair.body_b] | reserved;
  const u32 color = pair.has(Pair::image) ? split_color : std::countr_one(taken);
  const u32 bit = color < color_count ? u32{1} << color : 0;
  colors[pair.body_a] |= pair.has(Pair::fixed_a) ? 0 : bit;
  colors[pair.body_b] |= pair.has(Pair::fixed_b) ? 0 : bit;
  pair.set_color(color);
  solved_changed = true;
}

// In a shuffled order: colouring a stack from one end to the other leaves it swaying.
void Contacts::give_colors(std::span<u32> joining) {
  u32 random = 1;
  for (u32 left = static_cast<u32>(joining.size()); left > 0; --left) {
    random = random * 1664525 + 1013904223;
    std::swap(joining[static_cast<u32>(u64{random} * left >> 32)], joining[left - 1]);
    give_color(pair(joining[left - 1]));
  }
}

void Contacts::take_color(Pair& pair) {
  if (pair.color() == no_color) return;
  colors[pair.body_a] &= ~(u32{1} << pair.color());
  colors[pair.body_b] &= ~(u32{1} << pair.color());
  pair.set_color(no_color);
  solved_changed = true;
}

void Contacts::clear_points(Pair& pair) {
  const u32 contact = pair.tail.contact;
  take_color(pair);
  pair.set_point_count(0);
  pair.set(Pair::clean, false);
  records[contact].impulses = {};
  ContactLink& link = links[contact];
  if (link.has(ContactLink::hooked)) {
    for (Array<u32>& list : words) {
      if (contact < list.size()) list[contact] = 0;
    }
  }
  link.set(ContactLink::hooked | ContactLink::disabled, false);
}

Manifold Contacts::manifold(const Pair& pair, Vec2 center_a) const {
  const ContactRecord& record = records[pair.tail.contact];
  const Vec2 normal = record.plane.normal;
  const Vec2 base = center_a + record.plane.depth_a * normal;
  return {normal,
          {{{base + record.first.along_a * tangent_of(normal), record.first.separation},
            {base + record.second.along_a * tangent_of(normal), record.second.separation}}},
          static_cast<int>(pair.point_count())};
}

void Contacts::set_manifold(Pair& pair, const Manifold& manifold, Vec2 center_a, Vec2 center_b) {
  ContactRecord& record = records[pair.tail.contact];
  const Vec2 normal = manifold.normal;
  const Vec2 tangent = tangent_of(normal);
  ManifoldPoint first = manifold.used().front();
  ManifoldPoint second = manifold.used().back();
  if (glm::dot(second.position - first.position, tangent) > 0) std::swap(first, second);
  const auto write = [&](ContactRecord::Point& point, Vec2 position, float separation) {
    point = {glm::dot(position - center_a, tangent), glm::dot(position - center_b, tangent), separation,
             point.material};
  };
  write(record.first, first.position, first.separation);
  write(record.second, second.position, manifold.count == 2 ? second.separation : vast);
  const Vec2 middle = 0.5f * (first.position + second.position);
  record.plane = {normal, glm::dot(middle - center_a, normal), glm::dot(middle - center_b, normal)};

  const auto count = static_cast<u32>(manifold.count);
  solved_changed = solved_changed || count != pair.point_count();
  carry_impulses(record, pair.point_count(), count);
  pair.set(Pair::clean, false);
  pair.set_point_count(count);
}

}  // namespace ledge
