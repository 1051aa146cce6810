// Pairs the mouths of portals, and puts each on the wall that it was drawn against.
#include <algorithm>
#include <glm/geometric.hpp>

#include "draft.hpp"

namespace ledge::importer {
namespace {

// One way in which a drawn mouth could face.
struct Side {
  Point normal;
  double width, depth;
};

// Across its longer side, or any side of a square. A line's first is on its left, as the editor shows it.
std::vector<Side> sides_of(const Thing& thing) {
  const Affine turn = Affine::turn({0, 0}, thing.angle);
  const std::vector<Point>& ends = thing.outline.points;
  if (ends.size() == 2 && ends[0] != ends[1]) {
    const Point along = turn * (ends[1] - ends[0]);
    const Point left = Point{along.y, -along.x} / glm::length(along);
    return {{left, glm::length(along), 0}, {-left, glm::length(along), 0}};
  }
  std::vector<Side> sides{{-turn.y, thing.size.x, thing.size.y},
                          {turn.y, thing.size.x, thing.size.y},
                          {turn.x, thing.size.y, thing.size.x},
                          {-turn.x, thing.size.y, thing.size.x}};
  std::ranges::stable_sort(sides, std::greater<>(), &Side::width);
  return sides;
}

std::vector<Side> allowed_sides(const MouthDraft& mouth) {
  std::vector<Side> sides = sides_of(*mouth.thing);
  const std::string facing = text(mouth.keys, "facing");
  if (facing.empty()) {
    std::erase_if(sides, [widest = sides.front().width](const Side& side) { return side.width < widest; });
    return sides;
  }
  const std::map<std::string, Point> ways{{"left", {-1, 0}}, {"right", {1, 0}}, {"up", {0, -1}}, {"down", {0, 1}}};
  if (!ways.contains(facing)) throw Fault("its facing is " + quote(facing) + ", not left, right, up or down");
  const auto agreement = [&](const Side& side) { return glm::dot(side.normal, ways.at(facing)); };
  const Side best = std::ranges::max(sides, {}, agreement);
  constexpr double least = 0.01;  // A cosine. Anything less is along the line, but for rounding.
  if (agreement(best) < least)
    throw Fault("its facing is " + quote(facing) + ", which is along its line, not across it");
  return {best};
}

struct PlacedMouth {
  Json mouth;
  double width;
};

PlacedMouth place(const MouthDraft& mouth, const World& walls) {
  const std::vector<Side> sides = allowed_sides(mouth);
  const auto facing = [](const Side& side, Point position) {
    return PlacedMouth{{{"position", rounded(position)}, {"angle", angle_of(Vec2(side.normal))}}, side.width};
  };
  for (const Side& side : sides) {
    // A hand may miss the wall by a quarter of a metre.
    const Point reach = side.normal * (side.depth / 2 + walls.units_per_meter() / 4);
    const Ray ray{Vec2(mouth.thing->center + reach), Vec2(mouth.thing->center - reach)};
    const std::optional<Hit> hit = walls.cast_ray(ray, {.kinematics = false, .dynamics = false});
    if (hit && !hit->started_inside) return facing(side, hit->point);
  }
  return facing(sides.front(), mouth.thing->center);
}

}  // namespace

Json write_portals(Draft& draft, const World& walls) {
  // A mouth names the other, or shares a word with it. What it names need not say that it is a mouth.
  std::map<const Thing*, const MouthDraft*> mouths;
  for (const MouthDraft& mouth : draft.mouths) mouths[mouth.thing] = &mouth;
  std::vector<std::pair<const MouthDraft*, const Thing*>> pairs;
  std::map<std::string, std::vector<const MouthDraft*>> by_word;
  for (const MouthDraft& mouth : draft.mouths) {
    const Json& to = member(mouth.keys, "to");
    const Thing* other = to.is_number() ? nullptr : draft.find(to, mouth.id_prefix);
    if (other != nullptr && other != mouth.thing) {
      pairs.emplace_back(&mouth, other);
    } else if (!to.is_null()) {
      by_word[dump(to)].push_back(&mouth);
    }
  }
  for (const auto& [word, ends] : by_word) {
    if (ends.size() == 2) pairs.emplace_back(ends[0], ends[1]->thing);
  }

  Json portals = Json::array();
  std::set<const Thing*> used;
  for (const auto& pair : pairs) {
    const MouthDraft& first = *pair.first;
    if (used.contains(first.thing) || used.contains(pair.second)) continue;
    used.insert({first.thing, pair.second});
    const MouthDraft second =
        mouths.contains(pair.second) ? *mouths[pair.second] : MouthDraft{pair.second, first.place, "", Json::object()};
    const PlacedMouth a = within(first.place, [&] { return place(first, walls); });
    const PlacedMouth b = within(second.place, [&] { return place(second, walls); });
    Json portal{{"name", draft.thing_names.at(first.thing)},
                {"a", a.mouth},
                {"b", b.mouth},
                {"width", rounded(std::min(a.width, b.width))}};
    portal.update(second.keys);
    portal.update(first.keys);
    portal.erase("to");
    portal.erase("facing");
    if (std::abs(a.width - b.width) > 1 && portal["width"] == rounded(std::min(a.width, b.width))) {
      draft.warnings.add(first.place,
                         "its mouths differ in length, and both take the shorter, " + dump(portal["width"]));
    }
    if (portal["width"] == 0)
      throw Fault(first.place + ": a portal needs a width: draw its mouths as lines or rectangles");
    portals.push_back(std::move(portal));
  }
  for (const MouthDraft& mouth : draft.mouths) {
    if (used.contains(mouth.thing)) continue;
    draft.warnings.add(
        mouth.place,
        "the mouth " + quote(draft.thing_names.at(mouth.thing)) +
            " is left out: its \"portal\" must name a free mouth here, or be a word that just one other has");
  }
  return portals;
}

}  // namespace ledge::importer
