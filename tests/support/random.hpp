// Seeded random numbers that are the same everywhere, which the standard distributions are not.
#pragma once

#include <ledge/geometry.hpp>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <span>

namespace ledge::test {

/// Compilers evaluate a call's arguments in different orders: draw at most once per call, or within braces.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  /// Lets a fuzzer choose: each draw takes two bytes of `choices`, for as long as they last.
  explicit Random(std::span<const std::uint8_t> choices) : engine_(0), choices_(choices) {}

  /// Whether any of the fuzzer's choices are left.
  bool has_choices() const { return choices_.size() >= 2; }

  /// 64 random bits.
  std::uint64_t bits() {
    if (!has_choices()) return engine_();
    const std::uint64_t choice = choices_[0] + 256U * choices_[1];
    choices_ = choices_.subspan(2);
    return choice * 0x0001000100010001U;
  }
  /// From `low` to `high`.
  float uniform(float low, float high) { return low + (high - low) * (static_cast<float>(bits() >> 40) * 0x1p-24f); }
  /// From `low` to `high`, both included.
  int integer(int low, int high) { return low + static_cast<int>(bits() % static_cast<std::uint64_t>(high - low + 1)); }
  /// True with that probability.
  bool chance(float probability = 0.5f) { return uniform(0, 1) < probability; }
  /// -1 or 1.
  float sign() { return chance() ? 1.f : -1.f; }
  /// Any angle.
  float angle() { return uniform(-pi, pi); }
  /// Any unit vector.
  Vec2 direction() { return Rotation::of(angle()) * Vec2{1, 0}; }
  /// A point with both coordinates within `reach` of zero.
  Vec2 point(float reach) { return {uniform(-reach, reach), uniform(-reach, reach)}; }

  /// One of the items.
  template <class List>
  auto pick(const List& items) {
    return std::data(items)[bits() % std::size(items)];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return pick<std::initializer_list<T>>(items);
  }

  /// A box, circle, capsule or regular polygon that fits in a circle of that radius.
  Geometry loose_shape(float reach) {
    switch (integer(0, 3)) {
      case 0:
        return Box{.size = reach * Vec2{uniform(0.5f, 1.4f), uniform(0.5f, 1.4f)}};
      case 1:
        return Circle{.radius = reach};
      case 2:
        return Capsule{{-reach / 2, 0}, {reach / 2, 0}, reach / 2};
      default:
        Polygon polygon;
        for (int sides = integer(3, 8), i = 0; i < sides; ++i) {
          polygon.points.push_back(Rotation::of(2 * pi * static_cast<float>(i) / static_cast<float>(sides)) *
                                   Vec2{reach, 0});
        }
        return polygon;
    }
  }

  /// A box, circle or capsule that reaches `half_height` above and below its origin.
  Geometry upright_shape(float half_height) {
    return pick<Geometry>({Box{.size = {uniform(0.4f, 1.2f), 2 * half_height}}, Circle{.radius = half_height},
                           Capsule{{0, -half_height / 2}, {0, half_height / 2}, half_height / 2}});
  }

 private:
  std::mt19937_64 engine_;
  std::span<const std::uint8_t> choices_;
};

}  // namespace ledge::test
