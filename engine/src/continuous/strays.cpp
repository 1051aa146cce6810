#include "continuous/continuous.hpp"
#include "continuous/last_step.hpp"
#include "islands/waking.hpp"
#include "pairs/pairing.hpp"
#include "surface/internal_edges.hpp"

namespace ledge {
namespace {

// Radians. A centre's path is an arc if either body turns. A chord of this much is within 1% of the radius from it.
constexpr float turn_per_chord = 0.25f;

// A box around all that a piece passed through. It must still be placed as at the start of the step.
Aabb swept_bounds(const Model& model, u32 piece) {
  const Motion& motion = model.bodies.motion[model.pieces.info[piece].body];
  const float turn = std::abs(wrap_angle(motion.speed.angle - motion.past.angle));
  const float chord = std::min(turn, 2.f) * motion.size.arm;  // No chord is longer than two radii.
  return model.pieces.bounds[piece].swept(motion.place.position - motion.past.center).grown(chord);
}

// When a piece's centre comes within `max_skin` of an obstacle, or halfway to it if that is nearer. The fraction stops
// `margin` short of that, so that no squeeze, however long, wears the last of the gap away.
std::optional<Impact> center_impact(const Sweep& path, const Sweep& obstacle, float max_skin, float margin,
                                    float max_fraction) {
  const Circle core = core_of(path.piece);
  const auto seen_from_obstacle = [&](float fraction) {
    const Vec2 arm = path.turn == 0 ? core.center : Rotation::of(fraction * path.turn) * core.center;
    const Vec2 place = (path.pivot - obstacle.pivot) + fraction * (path.move - obstacle.move) + arm;
    return obstacle.turn == 0 ? place : Rotation::of(-fraction * obstacle.turn) * place;
  };
  Vec2 from = seen_from_obstacle(0);
  const float clearance = distance(obstacle.piece, Convex{{from}}).distance;
  if (clearance == 0) return {};  // It is buried, which the narrowphase sees to.
  const float skin = std::min(max_skin, 0.5f * clearance);
  Convex target = obstacle.piece;
  target.radius += skin;

  const int chords = 1 + static_cast<int>((std::abs(path.turn) + std::abs(obstacle.turn)) / turn_per_chord);
  const float share = 1 / static_cast<float>(chords);
  for (int chord = 0; chord < chords; ++chord) {
    const float start = share * static_cast<float>(chord);
    const Vec2 move = seen_from_obstacle(start + share) - from;
    const std::optional<RayHit> hit = cast_ray_at(target, from, move, 1);
    if (hit && hit->normal != Vec2{0, 0}) {
      const float fraction = std::max(start + share * (hit->fraction + margin / glm::dot(move, hit->normal)), 0.f);
      if (fraction >= max_fraction) return {};
      const Transform place{obstacle.pivot + fraction * obstacle.move, Rotation::of(fraction * obstacle.turn)};
      return Impact{fraction, place * (from + hit->fraction * move - skin * hit->normal),
                    place.rotation * -hit->normal};
    }
    from += move;
  }
  return {};
}

// How far an obstacle pushes what it has hit, in the rest of the step.
Vec2 shove_of(const Sweep& obstacle, const Impact& impact) {
  const float left = 1 - impact.fraction;
  const Vec2 arm = impact.point - (obstacle.pivot + impact.fraction * obstacle.move);
  const Vec2 carried = left * obstacle.move + (Rotation::of(left * obstacle.turn) * arm - arm);
  const Vec2 normal = Rotation::of(0.5f * left * obstacle.turn) * impact.normal;
  return std::min(glm::dot(carried, normal), 0.f) * normal;
}

// Takes one body back to its earliest hit.
class Stray {
 public:
  Stray(Model& model, const Hooks& hooks, u32 body)
      : model_(model), hooks_(hooks), body_(body), motion_(model.bodies.motion[body]), slop_(model.tuning().slop) {}

  // The sensors on its real path were not paired with it, since it was expected elsewhere.
  void pair_with_sensors() {
    model_.for_each_piece(body_, [&](u32 piece) {
      model_.broadphase.query(layers::sensor, swept_bounds(model_, piece), [&](u32 sensor) {
        const PiecePair pair{sensor, piece};
        add_contacts(model_, {&pair, 1});
      });
    });
  }

  // A shove takes the body off the path that was checked, so what is firmer than the shover is swept again, and has
  // the last word.
  void sweep(u32 obstacle_layers) {
    model_.for_each_piece(body_, [&](u32 piece) {
      if (model_.shape_of(piece).has(ShapeInfo::sensor)) return;
      std::optional<Sweep> path;
      model_.broadphase.query(obstacle_layers, swept_bounds(model_, piece), [&](u32 obstacle) {
        if (!may_collide(model_, model_.shape_of(piece), model_.shape_of(obstacle))) return;
        if (!path) path = last_sweep(model_, piece);
        const Sweep other = last_sweep(model_, obstacle);
        if (!stop_piece(piece, *path, obstacle, other)) stop_center(piece, *path, obstacle, other);
      });
    });
    go_back();
  }

  // For a flipper's piece that may have swept through one of this body's.
  void yield_to(u32 piece, u32 flipper, const Sweep& stroke) {
    if (!stop_center(piece, last_sweep(model_, piece), flipper, stroke)) return;
    wake(model_, body_);
    // The flipper may have stopped by the next step, so the blow is dealt now. A light one deals less.
    const Motion& dealer = model_.bodies.motion[model_.pieces.info[flipper].body];
    if (shove_ != Vec2{0, 0}) {
      const Vec2 way = unit(shove_);
      const float speed = glm::length(shove_) / ((1 - fraction_) * model_.settings.time_step);
      const float share = motion_.inertia.inverse_mass / (motion_.inertia.inverse_mass + dealer.inertia.inverse_mass);
      motion_.speed.velocity += share * std::max(speed - glm::dot(motion_.speed.velocity, way), 0.f) * way;
      model_.settings.top_speed = std::max(model_.settings.top_speed, glm::length(motion_.speed.velocity));
    }
    go_back();
  }

 private:
  // Stops a deep hit where it begins. A shallow one is the solver's to settle, as is one that was there from the start.
  bool stop_piece(u32 piece, const Sweep& path, u32 obstacle, const Sweep& other) {
    const std::optional<Impact> impact = first_impact(path, other, Tuning::impact_gap * slop_, fraction_);
    if (!impact) return true;  // Nor can its centre come near.
    const float depth = (1 - impact->fraction) * closing_at(*impact, path, other);
    return impact->fraction > 0 && depth > Tuning::deep_share * motion_.size.core + model_.tuning().allowed_overlap() &&
           stop_at(*impact, piece, path, obstacle, other);
  }

  bool stop_center(u32 piece, const Sweep& path, u32 obstacle, const Sweep& other) {
    // The skin keeps it out of cracks. But it may meet the skin round an internal edge, and go on to cross a real face.
    for (const float skin : {Tuning::deep_share * motion_.size.core, 0.f}) {
      const std::optional<Impact> impact =
          center_impact(path, other, skin, model_.tuning().allowed_overlap(), fraction_);
      if (!impact) break;
      if (stop_at(*impact, piece, path, obstacle, other)) return true;
    }
    return false;
  }

  bool stop_at(const Impact& impact, u32 piece, const Sweep& path, u32 obstacle, const Sweep& other) {
    if (is_hidden(piece, path, obstacle, impact)) return false;
    const u32 bits = model_.shape_of(piece).hooks | model_.shape_of(obstacle).hooks;
    const Table<PieceInfo>& pieces = model_.pieces.info;
    if (bits != 0 &&
        !hooks_.accepts(bits, {model_.shape_id(pieces[piece].shape), model_.shape_id(pieces[obstacle].shape),
                               path.at(0), other.at(0), impact.point, -impact.normal})) {
      return false;
    }
    fraction_ = impact.fraction;
    shove_ = shove_of(other, impact);
    shover_ = model_.broadphase.proxy(obstacle).layer();
    return true;
  }

  void go_back() {
    const float fraction = std::exchange(fraction_, 1.f);
    if (fraction == 1) return;
    const Motion::Past& past = motion_.past;
    motion_.speed.angle = wrap_angle(past.angle + fraction * wrap_angle(motion_.speed.angle - past.angle));
    motion_.place = {past.center + fraction * (motion_.place.position - past.center) + shove_,
                     Rotation::of(motion_.speed.angle)};
    if (shove_ != Vec2{0, 0} && shover_ != Layer::static_)
      sweep(shover_ == Layer::kinematic ? layers::of(Layer::static_) : layers::level);
  }

  // Whether an impact of the piece that is being swept is on an internal edge.
  bool is_hidden(u32 piece, const Sweep& path, u32 obstacle, const Impact& impact) {
    const Convex start = path.at(0), now = path.at(impact.fraction);
    const u32 shape = model_.pieces.info[piece].shape;
    const auto is_solid = [&](u32 neighbour) {
      return may_collide(model_, model_.shapes[shape], model_.shape_of(neighbour)) &&
             hooks_accept_touch(model_, hooks_, shape, start, now, neighbour);
    };
    const Aabb region = now.bounds().merged({impact.point, impact.point}).grown(model_.tuning().speculative);
    const std::optional<Exposure> exposure =
        exposure_to(model_, obstacle, keep_exposure(model_, obstacle), region, is_solid);
    if (!exposure) return false;
    const Motion& owner = model_.bodies.motion[model_.pieces.info[obstacle].body];
    const Sweep other = last_sweep(model_, obstacle);
    const Rotation rotation = Rotation::of(owner.past.angle + impact.fraction * other.turn);
    const Surface surface{*exposure,
                          {other.pivot + impact.fraction * other.move - rotation * owner.size.center, rotation}};
    return !surface.admits(-impact.normal, {impact.normal, {{{impact.point, 0}}}, 1});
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

// Whether a body moves as the game tells it to: it is kinematic, or a motor drives it against the level.
bool is_driven(const Model& model, u32 body) {
  if (!model.bodies.info[body].is_dynamic()) return true;
  for (const u32 edge : model.joints_of(body)) {
    const JointRecord& joint = model.joints.records[edge / 2];
    const auto runs = [](const JointDrive& drive) {
      return drive.bounds.max_motor_force > 0 && drive.bounds.motor_speed != 0;
    };
    const u32 base = model.joints.info[edge / 2].bodies[1 - edge % 2];
    if (!model.bodies.info[base].is_dynamic() && (runs(joint.angular) || runs(joint.linear))) return true;
  }
  return false;
}

// Rules out, cheaply, a body that both began and ended the step wholly in front of one of a stroke's faces.
class StrokeFaces {
 public:
  explicit StrokeFaces(const Sweep& stroke) : stroke_(stroke), undo_(Rotation::of(-stroke.turn)) {
    // Beyond one chord, the two ends say too little of the path between them.
    if (stroke.piece.count == 1 || std::abs(stroke.turn) > turn_per_chord) return;
    for (; count_ < static_cast<u32>(stroke.piece.count); ++count_) {
      const Vec2 normal = outward_normal(stroke.piece, static_cast<int>(count_));
      faces_[count_] = {normal, stroke.piece.reach(normal)};
    }
  }

  bool miss(const Motion& body) const {
    const Vec2 from = body.past.center - stroke_.pivot;
    const Vec2 to = undo_ * (body.place.position - stroke_.pivot - stroke_.move);
    return std::ranges::any_of(std::span(faces_).first(count_), [&](const Face& face) {
      return std::min(glm::dot(from, face.normal), glm::dot(to, face.normal)) >
             face.level + body.size.arm + body.size.core;
    });
  }

 private:
  struct Face {
    Vec2 normal;
    float level;
  };

  const Sweep& stroke_;
  Rotation undo_;
  std::array<Face, Convex::max_points> faces_{};
  u32 count_ = 0;
};

// A driven body is not held back. It takes along the bodies whose centres it would have swept through.
void sweep_flipper(Model& model, const Hooks& hooks, u32 body) {
  model.for_each_piece(body, [&](u32 flipper) {
    if (model.shape_of(flipper).has(ShapeInfo::sensor)) return;
    const Sweep stroke = last_sweep(model, flipper);
    const StrokeFaces faces(stroke);
    model.broadphase.query(layers::dynamic, stroke.bounds(), [&](u32 piece) {
      const u32 struck = model.pieces.info[piece].body;
      if (faces.miss(model.bodies.motion[struck])) return;
      const BodyInfo& info = model.bodies.info[struck];
      if (info.source != 0 || !may_collide(model, model.shape_of(piece), model.shape_of(flipper))) return;
      if (!is_driven(model, struck)) Stray(model, hooks, struck).yield_to(piece, flipper, stroke);
    });
  });
}

}  // namespace

void catch_strays(Model& model, const Hooks& hooks, std::span<const u32> bodies) {
  const u32 level = model.broadphase.occupied(layers::level);
  const bool any_bullets = !model.broadphase.tree(Layer::bullet).empty();
  const bool any_sensors = !model.broadphase.tree(Layer::sensor).empty();
  for (const u32 body : level != 0 || any_bullets || any_sensors ? bodies : bodies.first(0)) {
    const BodyInfo& info = model.bodies.info[body];
    if (!info.is_dynamic()) continue;
    Stray stray(model, hooks, body);
    if (const u32 obstacles = info.has(BodyInfo::bullet) ? layers::solid : level; obstacles != 0)
      stray.sweep(obstacles);
    if (any_sensors) stray.pair_with_sensors();
  }
  for (const u32 body : bodies) {
    if (is_driven(model, body)) sweep_flipper(model, hooks, body);
  }
}

}  // namespace ledge
