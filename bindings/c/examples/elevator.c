// A character rides an elevator, then walks through a portal. It prints the world's hash.
#include <ledge/ledge.h>

#include <inttypes.h>
#include <stdio.h>

static LedgeBodyId add_box(LedgeWorld* world, LedgeBodyType type, LedgeVec2 position, LedgeVec2 size) {
  LedgeBodyDef def = ledge_default_body_def();
  def.type = type;
  def.position = position;
  const LedgeBodyId body = ledge_world_create_body(world, &def);
  const LedgeGeometry box = {.kind = LEDGE_GEOMETRY_BOX, .box = {.size = size}};
  ledge_world_create_shape(world, body, &box, NULL);
  return body;
}

int main(void) {
  if (!ledge_check_version(LEDGE_VERSION_MAJOR, LEDGE_VERSION_MINOR)) return 1;
  LedgeWorld* world = ledge_world_create(NULL);
  LedgePlatforms* platforms = ledge_world_add_platforms(world);
  LedgePortals* portals = ledge_world_add_portals(world);
  LedgeCharacters* characters = ledge_world_add_characters(world);

  add_box(world, LEDGE_BODY_TYPE_STATIC, (LedgeVec2){6, 4}, (LedgeVec2){8, 1});
  add_box(world, LEDGE_BODY_TYPE_STATIC, (LedgeVec2){-30, 0}, (LedgeVec2){40, 1});
  const LedgeBodyId elevator = add_box(world, LEDGE_BODY_TYPE_KINEMATIC, (LedgeVec2){0, 0}, (LedgeVec2){4, 1});
  const LedgeBodyId hero = add_box(world, LEDGE_BODY_TYPE_DYNAMIC, (LedgeVec2){0, 1.25f}, (LedgeVec2){0.5f, 1.5f});
  ledge_characters_add(characters, hero, NULL);

  const LedgeVec2 path[] = {{0, 0}, {0, 4}};
  LedgePlatformDef ride = ledge_default_platform_def();
  ride.path = (LedgeVec2Array){path, 2};
  ride.speed = (LedgeOptionalFloat){true, 2};
  ride.mode = LEDGE_PATH_MODE_ONCE;
  ledge_platforms_add(platforms, elevator, &ride);

  LedgePortalDef door = ledge_default_portal_def();
  door.a = (LedgeMouth){.position = {6, 5.75f}, .angle = LEDGE_PI};
  door.b = (LedgeMouth){.position = {-40, 1.75f}};
  door.width = 3;
  ledge_portals_add(portals, &door);

  uint32_t crossings = 0;
  for (int step = 0; step < 300; ++step) {
    if (ledge_platforms_state(platforms, elevator).finished) ledge_characters_move(characters, hero, 1);
    ledge_world_step(world, 1 / 60.f);
    crossings += ledge_portals_crossings(portals).count;
  }

  const bool arrived = crossings == 1 && ledge_characters_state(characters, hero).grounded;
  printf("%" PRIu64 "\n", ledge_world_hash(world));
  ledge_world_destroy(world);
  return arrived && !ledge_take_error(NULL) ? 0 : 1;
}
