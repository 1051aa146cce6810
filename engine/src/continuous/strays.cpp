#include "continuous/continuous.hpp"
#include "continuous/last_step.hpp"
#include "model/pairing.hpp"
#include "model/seams.hpp"

namespace ledge {
namespace {

// The earliest deep hit of one body.
class Stray {
 public:
  Stray(Model& model, const Hooks& hooks, u32 body)
      : model_(model), hooks_(hooks), body_(body), motion_(model.bodies.motion[body]), slop_(model.tuning().slop) {}

  // The sensors on its real path were not paired with it, since it was expected elsewhere.
  void pair_with_sensors() {
    model_.for_each_piece(body_, [&](u32 piece) {
      model_.broadphase.query(layers::sensor, reach_of(piece), [&](u32 sensor) {
        const PiecePair pair{sensor, piece};
        add_contacts(model_, {&pair, 1});
      });
    });
  }

  // Returns the layers that must be swept again: a shove takes the body off the path that was checked, and what is
  // firmer than the shover has the last word.
  u32 sweep(u32 obstacle_layers) {
    const Vec2 move = motion_.place.position - motion_.past.center;
    fraction_ = 1;
    model_.for_each_piece(body_, [&](u32 piece) {
      if (model_.shape_of(piece).has(ShapeInfo::sensor)) return;
      std::optional<Sweep> path;
      model_.broadphase.query(obstacle_layers, reach_of(piece), [&](u32 obstacle) {
        if (!may_collide(model_, model_.shape_of(piece), model_.shape_of(obstacle))) return;
        if (!path) path = last_sweep(model_, piece);
        meet(piece, *path, obstacle);
      });
    });
    if (fraction_ == 1) return 0;
    motion_.speed.angle =
        wrap_angle(motion_.past.angle + fraction_ * wrap_angle(motion_.speed.angle - motion_.past.angle));
    motion_.place = {motion_.past.center + fraction_ * move + shove_, Rotation::of(motion_.speed.angle)};
    if (shove_ == Vec2{0, 0} || shover_ == Layer::static_) return 0;
    return shover_ == Layer::kinematic ? layers::of(Layer::static_) : layers::level;
  }

 private:
  Aabb reach_of(u32 piece) const {
    const float turn = std::min(std::abs(wrap_angle(motion_.speed.angle - motion_.past.angle)), 2.f);
    return model_.pieces.bounds[piece]
        .swept(motion_.place.position - motion_.past.center)
        .grown(turn * motion_.size.arm);
  }

  void meet(u32 piece, const Sweep& path, u32 obstacle) {
    const Sweep other = last_sweep(model_, obstacle);
    std::optional<Impact> impact = first_impact(path, other, 0.25f * slop_, fraction_);
    if (!impact) return;
    // A shallow hit is the solver's to settle. So is one that was there from the start, or that is on a join,
    // unless the middle of the piece goes in as well.
    const bool deep = (1 - impact->fraction) * closing_at(*impact, path, other) > 0.5f * motion_.size.core + 2 * slop_;
    if (impact->fraction == 0 || !deep || on_a_join(obstacle, *impact)) impact = core_impact(path, other, obstacle);
    if (!impact) return;

    const u32 bits = model_.shape_of(piece).hooks | model_.shape_of(obstacle).hooks;
    const Table<PieceInfo>& pieces = model_.pieces.info;
    if (bits != 0 &&
        !hooks_.accepts(bits, {model_.shape_id(pieces[piece].shape), model_.shape_id(pieces[obstacle].shape),
                               path.at(0), other.at(0), impact->point, -impact->normal})) {
      return;
    }
    fraction_ = impact->fraction;
    // An obstacle that comes on takes the body with it for the rest of the step.
    shove_ = (1 - fraction_) * std::min(glm::dot(other.move, impact->normal), 0.f) * impact->normal;
    shover_ = model_.broadphase.proxy(obstacle).layer();
  }

  std::optional<Impact> core_impact(Sweep path, const Sweep& other, u32 obstacle) {
    const Circle core = core_of(path.piece);
    path.piece = Convex::of(Circle{0.5f * core.radius, core.center});
    const std::optional<Impact> impact = first_impact(path, other, 0.25f * slop_, fraction_);
    if (!impact || (impact->fraction > 0 && !on_a_join(obstacle, *impact))) return impact;

    // It is already squeezed in. All that is left is to keep its very centre from crossing, seen from the obstacle.
    const Vec2 from = path.at(0, other.pivot).points[0];
    const Vec2 move = Rotation::of(-other.turn) * path.at(1, other.pivot + other.move).points[0] - from;
    const std::optional<RayHit> hit = cast_ray_at(other.piece, from, move, fraction_);
    if (!hit || hit->normal == Vec2{0, 0}) return {};
    const Impact crossing{std::max(hit->fraction + 2 * slop_ / glm::dot(move, hit->normal), 0.f),
                          other.pivot + from + hit->fraction * move, -hit->normal};
    return on_a_join(obstacle, crossing) ? std::nullopt : std::optional(crossing);
  }

  bool on_a_join(u32 obstacle, const Impact& impact) {
    const Exposure* exposure = keep_exposure(model_, obstacle);
    if (exposure == nullptr) return false;
    const Seams seams{*exposure, model_.bodies.motion[model_.pieces.info[obstacle].body].transform()};
    return !seams.admits(-impact.normal, {impact.normal, {{{impact.point, 0}}}, 1});
  }

  Model& model_;
  const Hooks& hooks_;
  u32 body_;
  Motion& motion_;
  float slop_;
  float fraction_ = 1;
  Vec2 shove_{0, 0};
  Layer shover_{};
};

}  // namespace

void catch_strays(Model& model, const Hooks& hooks, std::span<const u32> bodies) {
  const u32 level = model.broadphase.occupied(layers::level);
  const bool any_bullets = !model.broadphase.tree(Layer::bullet).empty();
  const bool any_sensors = !model.broadphase.tree(Layer::sensor).empty();
  if (level == 0 && !any_bullets && !any_sensors) return;
  for (const u32 body : bodies) {
    const bool bullet = any_bullets && model.bodies.info[body].has(BodyInfo::bullet);
    Stray stray(model, hooks, body);
    for (u32 obstacles = bullet ? layers::solid : level; obstacles != 0;) obstacles = stray.sweep(obstacles);
    if (any_sensors) stray.pair_with_sensors();
  }
}

}  // namespace ledge
