"""What the example binding adds to ctypes.

    python_habits.py LIBRARY DESCRIPTION, with bindings/c/examples on the module path
"""

import ctypes
import gc
import sys

from ledge import LedgeError, load


def raises(kind, action):
    try:
        action()
    except kind:
        return True
    return False


ledge = load(sys.argv[1], sys.argv[2])
scene, buffer = ledge.scene_create(None), ledge.buffer_create()
ledge.scene_parse(scene, '{"version": 1, "bodies": [{"name": "ball", "shapes": [{"circle": 1}]}]}')
world, ball = ledge.scene_world(scene), ledge.scene_body(scene, "ball")
assert set(ledge.world_bodies(world, buffer)) == {ball} and ball and not ledge.BodyId()
assert ledge.world_cast_ray(world, ((0, 5), (0, 0)), None, None)
assert raises(LedgeError, lambda: ledge.body_set_velocity(world, ledge.BodyId(), (1, 0)))
assert raises(ctypes.ArgumentError, lambda: ledge.world_step(scene, 0.1))
assert raises(AttributeError, lambda: setattr(ledge.default_body_def(), "positon", (0, 0)))

ledge.world_on_after_step(world, lambda context, dt: 1 / 0, None)
gc.collect()
assert raises(ZeroDivisionError, lambda: ledge.scene_step(scene))
assert ledge.world_step_count(world) == 1
