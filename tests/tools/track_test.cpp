#include "cli/track.hpp"

#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

using tools::Track;

Vec2 value_at(const std::vector<Track::Key>& keys, float frame) {
  const auto after =
      std::ranges::find_if(keys, [&](const Track::Key& key) { return static_cast<float>(key.frame) > frame; });
  const Track::Key& before = *std::prev(after);
  if (after == keys.end()) return before.value;
  const float share = (frame - static_cast<float>(before.frame)) / static_cast<float>(after->frame - before.frame);
  return glm::mix(before.value, after->value, share);
}

TEST_CASE("an animation's few keyframes stay near every sample, through rests and jumps") {
  std::vector<Vec2> samples;
  for (int frame = 0; frame < 400; ++frame) {
    const float time = static_cast<float>(std::clamp(frame, 50, 200) + std::max(frame - 300, 0)) / 60;
    samples.push_back(polar(3, time) + Vec2(frame >= 120 ? 40 : 0, 0));
  }
  Track track({0, samples[0]}, 0.01f);
  for (std::size_t frame = 1; frame < samples.size(); ++frame) track.add({frame, samples[frame]}, frame == 120);
  const std::vector<Track::Key> keys = track.keys(samples.size() - 1);
  CHECK(keys.size() < 50);
  for (std::size_t frame = 0; frame < samples.size(); ++frame) {
    REQUIRE(value_at(keys, static_cast<float>(frame)) == near(samples[frame], 0.015));
  }
  CHECK(value_at(keys, 119.9f) == near(samples[119], 0.015));
}

}  // namespace
}  // namespace ledge::test
