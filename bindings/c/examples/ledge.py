"""Ledge through ctypes, made from the description of the C API that is installed as share/ledge/ledge.json."""

import ctypes
import json
import keyword
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable

Entry = dict[str, Any]


class LedgeError(Exception):
    """A call was refused."""


# What ids and arrays can do, besides holding their members.
ID_METHODS: dict[str, Callable[..., Any]] = {
    "__eq__": lambda self, other: type(self) is type(other) and bytes(self) == bytes(other),
    "__hash__": lambda self: hash(bytes(self)),
    "__bool__": lambda self: self.index != 0,
}
ARRAY_METHODS: dict[str, Callable[..., Any]] = {
    "__len__": lambda self: self.count,
    "__iter__": lambda self: (self.items[i] for i in range(self.count)),
}


class Binding:
    def __init__(self, library: str, api: Entry) -> None:
        self.names: Entry = {constant["name"]: constant["value"] for constant in api["constants"]}
        self._native = ctypes.CDLL(library)
        self._types: Entry = {"void": None, "void*": ctypes.c_void_p, "char*": ctypes.c_char_p}
        self._types |= {name: getattr(ctypes, f"c_{name}") for name in ("bool", "char", "float", "double", "size_t")}
        self._types |= {f"{u}int{n}_t": getattr(ctypes, f"c_{u}int{n}") for u in ("", "u") for n in (8, 16, 32, 64)}
        self._callbacks: list[Any] = []  # The library may call one at any time, so none is ever freed.
        self._raised: list[BaseException] = []
        for entry in api["types"]:
            self._add_type(entry)
        self._error = self._types["LedgeError"]()
        for entry in api["functions"]:
            self._add_function(entry)

    def _named(self, spelling: str) -> Any:
        name = spelling.replace("const", "").replace(" ", "")
        return self._types[name] if name in self._types else ctypes.POINTER(self._named(name[:-1]))

    def _type_of(self, entry: Entry) -> Any:
        if "callback" in entry:
            parameters = map(self._type_of, entry["callback"]["parameters"])
            return ctypes.CFUNCTYPE(self._named(entry["callback"]["result"]), *parameters)
        if "union" in entry:
            return self._record(ctypes.Union, "Union", entry["union"])
        return self._named(entry["type"]) * entry["length"] if "length" in entry else self._named(entry["type"])

    def _record(self, base: type, name: str, members: list[Entry]) -> type:
        names = [member.get("name", "_union") for member in members]
        names = [f"{it}_" if keyword.iskeyword(it) else it for it in names]  # As in `ray.from_`.
        fields = list(zip(names, map(self._type_of, members)))
        methods: Entry = ID_METHODS if name.endswith("Id") else ARRAY_METHODS if name.endswith("Array") else {}
        anonymous = [it for it in names if it == "_union"]
        return type(name, (base,), {"__slots__": (), "_anonymous_": anonymous, "_fields_": fields, **methods})

    def _add_type(self, entry: Entry) -> None:
        name = entry["name"]
        if "members" in entry:
            self.names[name] = self._types[name] = self._record(ctypes.Structure, name, entry["members"])
        elif "enum" in entry:
            self._types[name] = self._types[entry["enum"]]
            self.names |= {value["name"]: value["value"] for value in entry["values"]}
        elif "callback" in entry:
            self._types[f"{name}*"] = self._type_of(entry)
        else:
            self._types[name] = type(name, (ctypes.Structure,), {})

    def _callback(self, type_: Any, function: Callable[..., Any]) -> Any:
        def guarded(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except BaseException as exception:
                self._raised.append(exception)
                return True

        self._callbacks.append(type_(guarded))
        return self._callbacks[-1]

    def _argument(self, type_: Any, value: Any) -> Any:
        """Lets text, tuples and functions stand for their C types."""
        if isinstance(value, str):
            return value.encode()
        if isinstance(value, tuple):
            return getattr(type_, "_type_", type_)(*value)
        return self._callback(type_, value) if callable(value) and not isinstance(value, type_) else value

    def _add_function(self, entry: Entry) -> None:
        function = getattr(self._native, entry["name"])
        function.restype = self._named(entry["result"])
        function.argtypes = [self._type_of(parameter) for parameter in entry["parameters"]]

        def call(*arguments: Any) -> Any:
            if len(arguments) != len(function.argtypes):
                raise TypeError(f"{entry['name']} takes {len(function.argtypes)} arguments")
            result = function(*map(self._argument, function.argtypes, arguments))
            failed = self._native.ledge_take_error(self._error)
            if self._raised:
                first, self._raised = self._raised[0], []
                raise first
            if failed:
                raise LedgeError(f"{self._error.call.decode()}: {self._error.cause.decode(errors='replace')}")
            return result

        call.__doc__ = entry.get("doc")
        setattr(call, "argtypes", function.argtypes)
        self.names[entry["name"]] = call


def load(library: str, description: str) -> SimpleNamespace:
    """Every constant, type and function, without its prefix: `PI`, `BodyDef` and `world_step`."""
    names = Binding(library, json.loads(Path(description).read_text())).names
    ledge = SimpleNamespace(**{name[len("ledge"):].lstrip("_"): value for name, value in names.items()})
    ledge.check_version(ledge.VERSION_MAJOR, ledge.VERSION_MINOR)
    return ledge
