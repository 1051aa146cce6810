"""Ledge through ctypes, made from the description of the C API that is installed as share/ledge/ledge.json."""

import ctypes
import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any


class LedgeError(Exception):
    """A call was refused."""


def load(library: str, description: str) -> SimpleNamespace:
    """Every constant, type and function, without its prefix: `PI`, `BodyDef` and `world_step`."""
    api = json.loads(Path(description).read_text())
    native = ctypes.CDLL(library)
    types: dict[str, Any] = {"void": None, "void*": ctypes.c_void_p, "char*": ctypes.c_char_p}
    types |= {name: getattr(ctypes, f"c_{name}") for name in ("bool", "char", "float", "double", "size_t")}
    types |= {f"{u}int{n}_t": getattr(ctypes, f"c_{u}int{n}") for u in ("", "u") for n in (8, 16, 32, 64)}

    def named(spelling: str) -> Any:
        name = spelling.replace("const", "").replace(" ", "")
        return types[name] if name in types else ctypes.POINTER(named(name[:-1]))

    def type_of(entry: dict[str, Any]) -> Any:
        if "callback" in entry:
            return ctypes.CFUNCTYPE(named(entry["callback"]["result"]), *map(type_of, entry["callback"]["parameters"]))
        if "union" in entry:
            return record(ctypes.Union, "Union", entry["union"])
        return named(entry["type"]) * entry["length"] if "length" in entry else named(entry["type"])

    def record(base: type, name: str, members: list[dict[str, Any]]) -> type:
        fields = [(member.get("name", "_union"), type_of(member)) for member in members]
        return type(name, (base,), {"_anonymous_": [it for it, _ in fields if it == "_union"], "_fields_": fields})

    names = {constant["name"]: constant["value"] for constant in api["constants"]}
    for entry in api["types"]:
        name = entry["name"]
        if "members" in entry:
            names[name] = types[name] = record(ctypes.Structure, name, entry["members"])
        elif "enum" in entry:
            types[name] = types[entry["enum"]]
            names |= {value["name"]: value["value"] for value in entry["values"]}
        elif "callback" in entry:
            names[name] = types[f"{name}*"] = type_of(entry)
        else:
            types[f"{name}*"] = ctypes.c_void_p

    error = types["LedgeError"]()

    def raise_if_refused(result: Any, _function: Any, _arguments: Any) -> Any:
        if native.ledge_take_error(error):
            raise LedgeError(f"{error.call.decode()}: {error.cause.decode(errors='replace')}")
        return result

    for entry in api["functions"]:
        names[entry["name"]] = function = getattr(native, entry["name"])
        function.restype = named(entry["result"])
        function.argtypes = [type_of(parameter) for parameter in entry["parameters"]]
        if entry["name"] != "ledge_take_error":
            function.errcheck = raise_if_refused

    native.ledge_check_version(names["LEDGE_VERSION_MAJOR"], names["LEDGE_VERSION_MINOR"])
    return SimpleNamespace(**{name[len("ledge"):].lstrip("_"): value for name, value in names.items()})
