"""Describes the finished C header as JSON, from which other languages' bindings can be made."""

import json
import re

from clang import cindex
from clang.cindex import Cursor, CursorKind, TypeKind

from .reader import doc_of, parse

Entry = dict[str, object]


def declared(cursor: Cursor) -> Entry:
    """A member or parameter. A type is its C spelling, a callback, or an unnamed union."""
    type_ = cursor.type
    if type_.kind == TypeKind.POINTER and "(*)" in type_.spelling:
        return {"name": cursor.spelling, "callback": function(cursor, type_.get_pointee().get_canonical())}
    entry: Entry = {"name": cursor.spelling, "type": spelled(type_)}
    if type_.kind == TypeKind.CONSTANTARRAY:
        entry |= {"type": spelled(type_.element_type), "length": type_.element_count}
    return entry


def spelled(type_: cindex.Type) -> str:
    return re.sub(r"\b_Bool\b", "bool", type_.spelling).replace("struct ", "").replace(" *", "*")


def documented(entry: Entry, cursor: Cursor) -> Entry:
    return entry | {"doc": doc_of(cursor)} if doc_of(cursor) else entry


def function(cursor: Cursor, prototype: cindex.Type) -> Entry:
    parameters = [declared(child) for child in cursor.get_children() if child.kind == CursorKind.PARM_DECL]
    for entry in parameters:
        nullable = rf"A null `{entry['name']}`|`{entry['name']}` may be null"
        if re.search(nullable, doc_of(cursor)) or entry.get("type") == "const LedgeQueryFilter*":
            entry["optional"] = True
    return {"result": spelled(prototype.get_result()), "parameters": parameters}


def members(record: Cursor) -> list[Entry]:
    found: list[Entry] = []
    for child in record.get_children():
        if child.kind == CursorKind.UNION_DECL:
            found.append({"union": members(child)})
        elif child.kind == CursorKind.FIELD_DECL:
            found.append(documented(declared(child), child))
    return found


def describe(header: str) -> str:
    groups: dict[str, list[Entry]] = {"constants": [], "types": [], "functions": []}
    definition = r'^#define (LEDGE_\w+)[ \\\n]+(?:U?INT64_C\()?(-?\d[\d.e+-]*|UINT64_MAX|".*?")'
    for name, value in re.findall(definition, header, re.MULTILINE):
        number = json.loads(value.replace("UINT64_MAX", str(2**64 - 1)))
        groups["constants"].append({"name": name, "value": number})
    types = groups["types"]
    for cursor in parse("ledge.h", header, ["-xc", "-std=c11"]).get_children():
        if cursor.location.file.name != "ledge.h":
            continue
        entry = documented({"name": cursor.spelling}, cursor)
        if cursor.kind == CursorKind.FUNCTION_DECL:
            groups["functions"].append(entry | function(cursor, cursor.type))
        elif cursor.kind == CursorKind.ENUM_DECL:
            cases = cursor.get_children()
            types[-1]["values"] = [documented({"name": it.spelling, "value": it.enum_value}, it) for it in cases]
        elif cursor.kind == CursorKind.TYPEDEF_DECL:
            meant = cursor.underlying_typedef_type
            record = meant.get_declaration()
            if meant.kind == TypeKind.FUNCTIONPROTO:
                types.append(entry | {"callback": function(cursor, meant)})
            elif record.kind != CursorKind.STRUCT_DECL:
                types.append(entry | {"enum": spelled(meant)})
            elif record.is_definition():
                types.append(entry | {"members": members(record)})
            else:
                types.append(entry | {"opaque": True})
    # One entry a line keeps changes readable.
    lists = (f'"{name}": [\n' + ",\n".join(map(json.dumps, group)) + "\n]" for name, group in groups.items())
    return "{\n" + ",\n".join(lists) + "\n}\n"
