"""A character rides an elevator, then walks through a portal. It prints the world's hash.

    python3 elevator.py PREFIX/lib/libledge_c.so PREFIX/share/ledge/ledge.json
"""

import sys
from typing import Any

from ledge import load

ledge = load(sys.argv[1], sys.argv[2])
world = ledge.world_create(None)
platforms = ledge.world_add_platforms(world)
portals = ledge.world_add_portals(world)
characters = ledge.world_add_characters(world)


def add_box(body_type: int, position: tuple[float, float], size: tuple[float, float]) -> Any:
    definition = ledge.default_body_def()
    definition.type = body_type
    definition.position = position
    body = ledge.world_create_body(world, definition)
    ledge.world_create_shape(world, body, ledge.Geometry(kind=ledge.GEOMETRY_BOX, box=ledge.Box(size)), None)
    return body


add_box(ledge.BODY_TYPE_STATIC, (6, 4), (8, 1))
add_box(ledge.BODY_TYPE_STATIC, (-30, 0), (40, 1))
elevator = add_box(ledge.BODY_TYPE_KINEMATIC, (0, 0), (4, 1))
hero = add_box(ledge.BODY_TYPE_DYNAMIC, (0, 1.25), (0.5, 1.5))
ledge.characters_add(characters, hero, None)

ride = ledge.default_platform_def()
ride.path = ((ledge.Vec2 * 2)((0, 0), (0, 4)), 2)
ride.speed = (True, 2)
ride.mode = ledge.PATH_MODE_ONCE
ledge.platforms_add(platforms, elevator, ride)

door = ledge.default_portal_def()
door.a = ledge.Mouth(position=(6, 5.75), angle=ledge.PI)
door.b = ledge.Mouth(position=(-40, 1.75))
door.width = 3
ledge.portals_add(portals, door)

crossings = 0
for _ in range(300):
    if ledge.platforms_state(platforms, elevator).finished:
        ledge.characters_move(characters, hero, 1)
    ledge.world_step(world, 1 / 60)
    crossings += ledge.portals_crossings(portals).count

arrived = crossings == 1 and ledge.characters_state(characters, hero).grounded
print(ledge.world_hash(world))
ledge.world_destroy(world)
sys.exit(0 if arrived else 1)
