// Any text is refused with a cause, or is a scene that runs, saves and resumes.
#include <ledge/scene.hpp>

#include "playground.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledge::test;
  ledge::Scene scene(quiet_world());
  if (!scene.parse({data, data + size})) return 0;
  for (int step = 0; step < 4 && scene.step();) ++step;
  require_finite(scene.world());
  ledge::Scene resumed(quiet_world());
  const ledge::Status status = resumed.resume(scene.save());
  require(status.error.empty(), ("a saved scene resumes: " + status.error).c_str());
  require(resumed.world().hash() == scene.world().hash(), "a resumed scene is as it was saved");
  return 0;
}
