// Runs scene files, and prints a hash of each that must not depend on how this game is built.
#include <iostream>
#include <ledge/ledge.hpp>
#include <ledge/scene.hpp>
#include <span>

// Gives this game its own copies of the headers' inline arithmetic. The linker must not hand them to Ledge.
float use_inline_math(ledge::Transform a, const ledge::Transform& b) {
  a = a.inverse() * b;
  const ledge::Vec2 v = glm::normalize(glm::mix(a * b.position, ledge::perp(b.position) / 3.f, 0.3f));
  return ledge::cross(v, a.rotation * v) + glm::dot(v, v) + glm::distance(v, b.position) + glm::length(v);
}

int main(int argc, char** argv) {
  ledge::Scene scene;
  if (scene.parse("{")) return 1;  // The loader throws within itself, whether or not this game has exceptions.
  for (const char* file : std::span(argv + 1, argv + argc)) {
    ledge::Status status = scene.load(file);
    while (status && scene.world().step_count() < scene.info().steps) status = scene.step();
    if (status && scene.world().find<ledge::Platforms>() == nullptr) status.error = "the game sees no Platforms";
    if (!status) {
      std::cerr << status.error << '\n';
      return 1;
    }
    std::cout << scene.world().hash() << '\n';
  }
}
