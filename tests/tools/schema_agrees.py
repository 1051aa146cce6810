"""Drops each key of a scene and moves each number to and past common limits. The schema and the loader must agree.

    schema_agrees.py LIBRARY DESCRIPTION SCHEMA SCENE, with bindings/c/examples on the module path

The schema must accept whatever loads. It must refuse a missing key that the loader needs, and a bad world setting;
other faults, such as an unknown name or a degenerate shape, are beyond a schema.
"""

import json
import re
import sys
from pathlib import Path

import jsonschema
from ledge import LedgeError, load

ledge = load(sys.argv[1], sys.argv[2])
schema, document = (json.loads(Path(name).read_text()) for name in sys.argv[3:5])
validator = jsonschema.Draft202012Validator(schema)
scene = ledge.scene_create(None)


def load_error():
    try:
        ledge.scene_parse(scene, json.dumps(document).encode())
        return ""
    except LedgeError as error:
        return str(error)


def is_valid(path):
    """Validates only the top-level item that changed, which is much quicker."""
    part = {"version": 1, "bodies": []}
    if len(path) == 1:
        return validator.is_valid({key: [] if key in LISTS else value for key, value in document.items()})
    part[path[0]] = [document[path[0]][path[1]]] if path[0] in LISTS else document[path[0]]
    return validator.is_valid(part)


def members(node, path=()):
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(key, str):
            yield node, path + (key,)
        if isinstance(value, (dict, list)):
            yield from members(value, path + (key,))


LISTS = ("bodies", "joints", "portals", "script")
assert not load_error() and validator.is_valid(document)
faults = []
for parent, path in members(document):
    key, value = path[-1], parent[path[-1]]
    before = dict(parent)
    for change in [None] + ([-2, 0, 2, 100] if type(value) in (int, float) else []):
        if change is None:
            del parent[key]
        else:
            parent[key] = change
        error = load_error()
        is_needed = change is None and re.search(rf"needs \W?{re.escape(key)}\b", error) and path[0] != "script"
        must_refuse = is_needed or (path[0] == "world" and "world" in error and key != "units_per_meter")
        if (not error or must_refuse) and is_valid(path) != (not error):
            faults.append(f"{path} = {change}: {error or 'loads, but the schema refuses it'}")
        parent.clear()
        parent.update(before)
sys.exit("\n".join(faults) or 0)
