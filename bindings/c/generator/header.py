"""Writes <ledge/ledge.h>: ledge.h.in, with each C++ header's declarations in place of its @name@."""

import re
import textwrap

from . import rules
from .model import Api, Call, Constant, Kind, Owner, Role, Type, snake
from .signatures import (
    by_pointer,
    c_name,
    callback_name,
    declare,
    maker_name,
    prototype,
    self_name,
    shape_of,
    with_makers,
)

WIDTH = 120
DEFINED = (Kind.ENUM, Kind.STRUCT, Kind.VARIANT, Kind.OPTIONAL, Kind.LIST)  # The kinds that need a typedef.


class Header:
    def __init__(self, api: Api, template: str) -> None:
        self._api = api
        self._template = template
        self._makers = {type_.c for type_ in with_makers(api)}
        self._written: set[str] = set()
        self._names = self._c_names()

    def text(self, version: list[str]) -> str:
        placed = set(re.findall(r"^@(\w+).*@$", self._template, re.MULTILINE))

        def expand(match: re.Match[str]) -> str:
            if match[1] == "handles":
                handles = (it.type.c for it in self._api.owners if it.role in (Role.HANDLE, Role.MECHANIC))
                return "\n".join(f"typedef struct {name} {name};" for name in sorted(handles))
            names = [name for name in self._api.sections if name not in placed] if match[1] == "others" else [match[1]]
            return "\n".join(self._section(name, match[2]) for name in names)

        text = re.sub(r"^@(\w+) ?(types|calls)?@$", expand, self._template, flags=re.MULTILINE)
        for part, value in zip(("MAJOR", "MINOR", "PATCH"), version):
            text = text.replace(f"@{part}@", value)
        return text

    # Comments

    def _c_names(self) -> dict[str, str]:
        """What to call in C each thing that a comment may name."""
        names = {key: value for key, value in rules.BY_HAND.items() if value.isidentifier()}
        names |= {"Module": "LedgeModuleDef", "Columns": "LedgeColumns"}
        for type_ in self._api.types:
            names[type_.cpp] = type_.c
            names |= {f"{type_.cpp}::{member.name}": f"{type_.c}.{member.name}" for member in type_.members}
            names |= {f"{type_.cpp}::{case.cpp}": case.c for case in type_.constants}
        names |= {key: "LedgeModuleDef." + key.split("::")[1] for key in rules.BY_HAND if key.startswith("Module::")}
        names |= {constant.cpp: constant.c for constant in self._api.constants}
        for owner in self._api.owners:
            names.setdefault(owner.name, f"ledge_{snake(owner.name)}_*" if owner.role == Role.VIEW else owner.type.c)
        for call in self._api.calls:
            if call.owner or "_" in call.name:
                names.setdefault(call.title, call.c)
        return names

    def _reword(self, doc: str, scope: str = "", local: frozenset[str] = frozenset()) -> str:
        for pattern, replacement in rules.REWORDED:
            doc = re.sub(pattern, replacement, doc)

        def rename(match: re.Match[str]) -> str:
            name = match[1]
            if name in local:
                return match[0]
            known = (self._names[key] for key in (f"{scope}::{name}", name) if key in self._names)
            return f"`{next(known, name)}`"

        return re.sub(r"`([\w:]+)`", rename, doc)

    @staticmethod
    def _comment(doc: str, mark: str = "///", indent: int = 0) -> str:
        lines = textwrap.wrap(doc, WIDTH - len(mark) - 1 - indent, break_on_hyphens=False)
        return "".join(f"{mark} {line}\n" for line in lines)

    def _aligned(self, rows: list[tuple[str, str]], indent: int = 2) -> str:
        """Lines with their comments beside them where they fit, and else above."""
        column = max(len(code) for code, _ in rows) + indent + len("  ///< ")
        lines = []
        for code, doc in rows:
            beside = doc and column + len(doc) <= WIDTH
            lines.append(f"{code}  ///< {doc}" if beside else self._comment(doc, indent=indent) + code)
        return "\n".join(lines)

    # Declarations

    def _section(self, name: str, half: str | None) -> str:
        """A header's declarations, or only its "types" or its "calls"."""
        parts = [self._type(type_) for type_ in self._api.types if type_.section == name]
        constants = [constant for constant in self._api.constants if constant.section == name]
        if constants:
            parts.append(self._constants(constants))
        if half != "types":
            calls = [self._call(call) for call in self._api.calls if call.section == name and call.owner is None]
            calls += [self._owner(owner) for owner in self._api.owners if owner.section == name]
            if half == "calls":
                return "\n".join(call for call in calls if call)
            parts += calls
        rule = "// " + "-" * (WIDTH - 3) + "\n"
        title = self._comment(self._reword(self._api.sections[name]), "//")
        return rule + title + "\n" + "\n".join(part for part in parts if part) if any(parts) else ""

    def _constants(self, constants: list[Constant]) -> str:
        rows = [(f"#define {constant.c} {constant.value}", self._reword(constant.doc)) for constant in constants]
        return self._aligned(rows, 0) + "\n"

    def _type(self, type_: Type) -> str:
        """Its definition, after those that it needs, unless they have been written."""
        needs = [member.type for member in type_.members] + ([type_.item] if type_.item else [])
        before = "".join(text + "\n" for text in map(self._type, needs) if text)
        if type_.c in self._written or type_.kind not in DEFINED:
            return before
        self._written.add(type_.c)
        local = frozenset(member.name for member in type_.members)
        text = before + self._comment(self._reword(type_.doc, type_.cpp, local))
        if type_.kind == Kind.ENUM:
            rows = [(f"{case.c} = {case.value},", self._reword(case.doc)) for case in type_.constants]
            return f"{text}typedef {type_.inner.c} {type_.c};\nenum {{\n{self._aligned(rows)}\n}};\n"
        if type_.kind == Kind.OPTIONAL:
            body = f"bool is_set;\n{type_.inner.c} value;"
        elif type_.kind == Kind.LIST:
            items = "const char* const" if type_.inner.kind == Kind.TEXT else f"const {type_.inner.c}"
            body = f"{items}* items;\nuint32_t count;"
        elif type_.length:
            body = f"void* opaque[{type_.length}];"
        else:
            rows = []
            for member in type_.members:
                length = f"[{member.type.length}]" if member.type.kind == Kind.ARRAY else ""
                rows.append((f"{member.type.c} {member.name}{length};", self._reword(member.doc, type_.cpp, local)))
            body = self._aligned(rows)
            if type_.kind == Kind.VARIANT:
                body = f"{type_.inner.c} kind;  ///< Says which member holds.\nunion {{\n{body}\n}};"
        text += f"typedef struct {type_.c} {{\n{body}\n}} {type_.c};\n"
        return text + (f"LEDGE_API {type_.c} {maker_name(type_)}(void);\n" if type_.c in self._makers else "")

    def _owner(self, owner: Owner) -> str:
        calls = [call for call in self._api.calls if call.owner is owner]
        if not calls:
            return ""
        name, c = self_name(owner), owner.type.c
        needs = "".join(self._needs(call) for call in calls)
        text = "" if owner.role == Role.VALUE else self._comment(self._reword(owner.doc, owner.name), "//") + "\n"
        if owner.role == Role.MECHANIC:
            text += "/// Adds them to a world, or returns those that it has. The world owns them.\n"
            text += f"LEDGE_API {c}* ledge_world_add_{name}(LedgeWorld* world);\n"
            text += "/// Those that a world has, or null.\n"
            text += f"LEDGE_API {c}* ledge_world_find_{name}(LedgeWorld* world);\n"
        return needs + text + "".join(self._call(call) for call in calls)

    def _needs(self, call: Call) -> str:
        """The types that a call's prototype names."""
        types = [call.result.type.inner if call.result.type.kind == Kind.OPTIONAL else call.result.type]
        text = ""
        for parameter in call.parameters:
            unwrapped = parameter.type.kind in (Kind.LIST, Kind.OPTIONAL) and not parameter.is_output
            types.append(parameter.type.inner if unwrapped else parameter.type)
            if parameter.type.kind == Kind.FUNCTION and callback_name(call) not in self._written:
                self._written.add(callback_name(call))
                taken = ", ".join(["void* context", *(declare(it, it.name) for it in parameter.type.members)])
                text += f"typedef {parameter.type.inner.c} {callback_name(call)}({taken});\n\n"
        return "".join(written + "\n" for written in map(self._type, types) if written) + text

    def _call(self, call: Call) -> str:
        shape, doc = shape_of(call), call.doc
        if shape.returned and shape.returned.is_output and shape.returned is not call.result:
            doc = re.sub(rf"Replaces `{shape.returned.name}` with (\w)", lambda match: match[1].upper(), doc, count=1)
            doc = doc.replace(f"`{shape.returned.name}`", "the result")
        local = frozenset(parameter.name for parameter in call.parameters)
        notes = [self._reword(doc, call.owner.name if call.owner else "", local)]
        for parameter in call.parameters:
            is_optional = by_pointer(parameter) and (parameter.has_default or parameter.type.kind == Kind.OPTIONAL)
            if is_optional and parameter.type.cpp != "QueryFilter":  # The header's opening says it for all queries.
                notes.append(f"A null `{c_name(call, parameter)}` stands for the default.")
        notes += [f"`{output.name}` may be null." for output in shape.outputs]
        if shape.wanted_by:
            notes[-1] = notes[-1].removesuffix(".") + ", and then so may `buffer`."
        if call.result.type.kind == Kind.OPTIONAL:
            notes.append("False if there is none. `out` may be null.")
        if call.result.type.kind == Kind.STATUS:
            notes.append("False on failure.")
        return self._needs(call) + self._comment(" ".join(notes).strip()) + f"LEDGE_API {prototype(call)};\n"
