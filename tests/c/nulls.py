"""Calls every function of the C API with zeros and null pointers. None may crash, and a null handle must be refused.

    nulls.py LIBRARY DESCRIPTION, with bindings/c/examples on the module path
"""

import json
import sys
from pathlib import Path

from ledge import LedgeError, load

ledge = load(sys.argv[1], sys.argv[2])
api = json.loads(Path(sys.argv[2]).read_text())
opaque = {entry["name"] + "*" for entry in api["types"] if "opaque" in entry}

world = ledge.world_create(None)
real = {"LedgeWorld*": world, "LedgeScene*": ledge.scene_create(None), "LedgeBuffer*": ledge.buffer_create()}
for handle in opaque:
    name = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in handle[len("Ledge"):-1])
    if hasattr(ledge, f"world_find{name}") and name != "_module":
        real[handle] = getattr(ledge, f"world_add{name}")(world)

unrefused = []
for entry in api["functions"]:
    function = getattr(ledge, entry["name"].removeprefix("ledge_"))
    types = [parameter.get("type", "").removeprefix("const ") for parameter in entry["parameters"]]
    frees = entry["name"].endswith("_destroy")
    for handles in [{}] if frees else [{}, real]:
        try:
            function(*(handles.get(name, make()) for name, make in zip(types, function.argtypes)))
            if not handles and not frees and opaque & set(types):
                unrefused.append(entry["name"])
        except LedgeError:
            pass
sys.exit(f"These took a null handle: {unrefused}" if unrefused else 0)
