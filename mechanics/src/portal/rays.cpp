// Lines through portals.
#include "common/check.hpp"
#include "portal/network.hpp"

namespace ledge::portal {

Entry Network::first_entry(const Ray& ray, std::uint64_t categories) const {
  Entry first;
  for (const Pair& pair : pairs.rows()) {
    if (!pair.open || (pair.mask & categories) == 0) continue;
    for (std::uint32_t end = 0; end < 2; ++end) {
      const Gate& stored = pair.gates[end];
      if (stored.carried && !world.contains(stored.anchor)) continue;
      const std::optional<float> share =
          stored.carried ? current(stored).aperture.entry(ray.from, ray.to) : stored.aperture.entry(ray.from, ray.to);
      if (!share || *share >= first.fraction || !find(pair.id)) continue;
      const auto is_enabled = [&](const Gate& at) { return std::as_const(world).body(at.anchor).is_enabled(); };
      if (is_enabled(pair.gates[0]) && is_enabled(pair.gates[1])) first = {{pair.id, end}, *share};
    }
  }
  return first;
}

namespace {

// Whether a point of a body or an image is one of those that lie behind a mouth, and so are somewhere else.
bool is_elsewhere(const Network& network, BodyId body, Vec2 point) {
  const BodyId source = std::as_const(network.world).body(body).source();
  const Traveller* traveller = network.travellers.find(source);
  if (!traveller) return false;
  for (const Visit& visit : traveller->visits) {
    if (!visit.image || !network.find(visit.gate.portal) || (body != source && body != visit.image)) continue;
    const Aperture aperture = network.current(network.gate(body == source ? visit.gate : visit.gate.other())).aperture;
    const Vec2 at_entry = body == source ? aperture.local(point) : -aperture.local(point);
    const bool gone = visit.has_passed(aperture, at_entry);
    if (gone == (body == source)) return true;
  }
  return false;
}

// The first hit on one straight leg, which may start and end in the surface of a wall.
std::optional<Hit> cast_leg(const Network& network, const Ray& leg, const QueryFilter& filter, const Aperture* start,
                            const Aperture* end) {
  const World& world = network.world;
  const auto in_surface = [](const Aperture* aperture, const Hit& hit) {
    return aperture && aperture->depth(hit.point) <= aperture->skin() && aperture->admits(aperture->local(hit.point).y);
  };
  const auto counts = [&](const Hit& hit) {
    const bool is_traveller = network.travellers.find(world.body(hit.body).source()) != nullptr;
    return is_traveller ? !is_elsewhere(network, hit.body, hit.point)
                        : !in_surface(start, hit) && !in_surface(end, hit);
  };
  std::optional<Hit> first = world.cast_ray(leg, filter);
  if (!first || counts(*first)) return first;
  std::vector<Hit> hits;
  world.cast_ray_all(leg, hits, filter);
  const auto hit = std::ranges::find_if(hits, counts);
  return hit == hits.end() ? std::nullopt : std::optional(*hit);
}

// The part of a leg that is clear of the skin of the walls at its ends. A tile map may be both such a wall and what the
// leg really hits, and a ray reports only its first hit on each shape.
Ray inner_part(const Ray& leg, const Aperture* start, const Aperture* end) {
  const auto share = [&](const Aperture* aperture, Vec2 far) {
    return aperture ? aperture->skin() / std::max(aperture->depth(far), 2 * aperture->skin()) : 0.f;
  };
  return {glm::mix(leg.from, leg.to, share(start, leg.to)), glm::mix(leg.to, leg.from, share(end, leg.from))};
}

}  // namespace
}  // namespace ledge::portal

namespace ledge {

PortalHit Portals::cast_ray(const Ray& ray, const QueryFilter& filter, std::vector<Ray>* legs) const {
  using namespace portal;
  const Network& network = *state_;
  const World& world = network.world;
  const float limit = limits::coordinate * world.units_per_meter();
  if (!Check(world, "Portals::cast_ray")
           .value(within(ray.from, limit) && within(ray.to, limit), "the ray is not finite, or is past the limits")
           .id(!filter.as || world.contains(filter.as), "the id in filter.as is stale or foreign")) {
    return {};
  }
  if (legs) legs->clear();
  const std::uint64_t categories = filter.as ? world.shape(filter.as).filter().category : all_categories;
  const float length = glm::distance(ray.from, ray.to);
  PortalHit result;
  float covered = 0;
  Ray rest = ray;
  std::optional<Aperture> start;
  for (;; ++result.crossings) {
    const Entry entry = network.first_entry(rest, categories);
    const Gate mouth = entry.gate ? network.current(network.gate(entry.gate)) : Gate{};
    const Aperture* from = start ? &*start : nullptr;
    const Aperture* to = entry.gate ? &mouth.aperture : nullptr;
    Ray& leg = result.last_leg;
    leg = {rest.from, glm::mix(rest.from, rest.to, entry.fraction)};
    result.hit = cast_leg(network, inner_part(leg, from, to), filter, from, to);
    if (result.hit) leg.to = result.hit->point;
    covered += glm::distance(leg.from, leg.to);
    if (legs) legs->push_back(leg);
    if (result.hit || !entry.gate || result.crossings == max_ray_crossings) break;
    const Gate exit = network.current(network.gate(entry.gate.other()));
    const Link link(mouth, exit);
    rest = {link(leg.to), link(rest.to)};
    start = exit.aperture;
  }
  if (result.hit) {
    result.hit->fraction = length > 0 ? std::min(covered / length, 1.f) : 0;
    result.hit->shape = world.shape(result.hit->shape).source();
    result.hit->body = world.body(result.hit->body).source();
  }
  return result;
}

}  // namespace ledge
