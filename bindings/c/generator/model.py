"""The public C++ API, reduced to what C can express."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto


class Unsupported(Exception):
    """A public declaration that has no C counterpart."""


class Kind(Enum):
    VOID = auto()
    NUMBER = auto()  # Or a bool.
    ENUM = auto()
    STRUCT = auto()
    VARIANT = auto()
    OPTIONAL = auto()
    ARRAY = auto()  # Of a fixed length.
    LIST = auto()  # A vector or a span.
    TEXT = auto()
    STATUS = auto()
    HANDLE = auto()  # A class, which C holds by pointer.
    HOSTED = auto()  # What a game lends to a world. src/host.cpp converts these.
    FUNCTION = auto()


class Passing(Enum):
    VALUE = auto()
    CONST_REFERENCE = auto()
    REFERENCE = auto()
    POINTER = auto()


@dataclass
class Type:
    kind: Kind
    cpp: str
    c: str
    plain: bool = False  # It has the same bytes in both languages.
    buffered: bool = False  # As a result, it points into a LedgeBuffer.
    doc: str = ""
    section: str = ""
    item: Type | None = None  # What it holds; a variant's tag; an enum's number; a function's result.
    length: int = 0  # Of an array; in pointers, of a struct whose members are private.
    writable: bool = False  # Of a span.
    members: list[Member] = field(default_factory=list)  # Or a function's parameters.
    constants: list[Constant] = field(default_factory=list)  # Of an enum.

    @property
    def inner(self) -> Type:
        assert self.item is not None
        return self.item


@dataclass
class Member:
    """A member of a struct, or a parameter."""

    name: str
    type: Type
    doc: str = ""
    passing: Passing = Passing.VALUE
    has_default: bool = False
    spelling: str = ""  # Of a parameter's type, as C++ declares it.

    @property
    def is_output(self) -> bool:
        return self.passing in (Passing.REFERENCE, Passing.POINTER) and self.type.kind != Kind.HANDLE


@dataclass
class Constant:
    cpp: str
    c: str
    value: str
    doc: str
    section: str = ""


class Role(Enum):
    """How C reaches the object that a call is made on."""

    VALUE = auto()  # A plain struct.
    HANDLE = auto()
    VIEW = auto()  # A world and an id.
    MECHANIC = auto()  # A handle that a world owns.


@dataclass
class Owner:
    """A class or struct that has calls."""

    name: str  # A view has one name, with or without "Const".
    role: Role
    type: Type  # Of a view, its id.
    doc: str
    section: str
    overrides: list[str] = field(default_factory=list)  # A mechanic's hooks, as C++ would define them.


@dataclass
class Call:
    owner: Owner | None
    scope: str  # The C++ class that declares it.
    name: str
    c: str
    doc: str
    section: str
    parameters: list[Member]
    result: Member
    is_const: bool = False
    is_static: bool = False
    is_inline: bool = False

    @property
    def title(self) -> str:
        """Its name in errors and in the manual."""
        return f"{self.owner.name}::{self.name}" if self.owner else self.name

    @property
    def has_self(self) -> bool:
        return self.owner is not None and not self.is_static


@dataclass
class Api:
    sections: dict[str, str] = field(default_factory=dict)  # The opening line of each header, by its stem.
    types: list[Type] = field(default_factory=list)  # Those with names, each after what it holds.
    constants: list[Constant] = field(default_factory=list)
    owners: list[Owner] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.replace("::", "_")).lower().rstrip("_")


def camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))
