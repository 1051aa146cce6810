// Loads the level that it is given.
#include <cstdio>
#include <ledge/import.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  ledge::Scene scene;
  const ledge::Status status = ledge::load_level(scene, argv[1]);
  std::fputs(status.error.c_str(), stderr);
  return status && scene.step() ? 0 : 1;
}
