"""Reads the public C++ headers with Clang."""

import ctypes
import re
from collections import Counter
from pathlib import Path

from clang import cindex
from clang.cindex import AccessSpecifier, Cursor, CursorKind, TypeKind

from . import rules
from .model import Api, Call, Constant, Kind, Member, Owner, Passing, Role, Type, Unsupported, camel, snake

NUMBERS = {
    "bool": "bool",
    "char": "char",
    "signed char": "int8_t",
    "unsigned char": "uint8_t",
    "short": "int16_t",
    "unsigned short": "uint16_t",
    "int": "int32_t",
    "unsigned int": "uint32_t",
    "long": "int64_t",
    "unsigned long": "uint64_t",
    "float": "float",
    "double": "double",
}
FIRST_KIND = 101  # Of a variant's members, as in src/convert.hpp.
VOID = Type(Kind.VOID, "void", "void")
RECORDS = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL)
FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.FUNCTION_TEMPLATE)
# These declare nothing that C could call.
IGNORED = (
    CursorKind.CXX_ACCESS_SPEC_DECL,
    CursorKind.CXX_BASE_SPECIFIER,
    CursorKind.DESTRUCTOR,
    CursorKind.FIELD_DECL,
    CursorKind.FRIEND_DECL,
    CursorKind.STATIC_ASSERT,
)


def parse(name: str, text: str, flags: list[str]) -> Cursor:
    unit = cindex.Index.create().parse(name, flags, [(name, text)])
    errors = [str(found) for found in unit.diagnostics if found.severity >= cindex.Diagnostic.Error]
    if errors:
        raise Unsupported("\n".join(errors))
    return unit.cursor


def doc_of(cursor: Cursor) -> str:
    lines = (re.sub(r"^\s*///<? ?", "", line) for line in (cursor.raw_comment or "").splitlines())
    return " ".join(line.strip() for line in lines).strip()


def qualified(cursor: Cursor) -> str:
    """Its name within the namespace `ledge`."""
    parent = cursor.semantic_parent
    at_top = parent.kind == CursorKind.TRANSLATION_UNIT or parent.spelling == "ledge"
    return str(cursor.spelling) if at_top else f"{qualified(parent)}::{cursor.spelling}"


def number(c: str) -> Type:
    return Type(Kind.NUMBER, c, c, plain=True)


def literal(cursor: Cursor, type_: Type) -> str:
    """A constant's value, as C spells it."""
    if type_.kind == Kind.TEXT:
        return str(next(token.spelling for token in cursor.get_tokens() if token.spelling.startswith('"')))
    library = cindex.conf.lib
    library.clang_Cursor_Evaluate.argtypes = [Cursor]
    library.clang_Cursor_Evaluate.restype = ctypes.c_void_p
    library.clang_EvalResult_getAsDouble.restype = ctypes.c_double
    library.clang_EvalResult_getAsLongLong.restype = ctypes.c_longlong
    result = ctypes.c_void_p(library.clang_Cursor_Evaluate(cursor))
    if type_.kind != Kind.NUMBER or not result or type_.c == "double":
        raise Unsupported("a constant must be text, an integer or a float")
    if type_.c == "float":
        value = library.clang_EvalResult_getAsDouble(result)
        texts = (f"{value:.{digits}g}" for digits in range(6, 10))
        text = next(text for text in texts if ctypes.c_float(float(text)).value == value)
        return text + ("f" if re.search("[.e]", text) else ".0f")
    whole = library.clang_EvalResult_getAsLongLong(result)
    if type_.c == "uint64_t":
        return "UINT64_MAX" if whole == -1 else f"UINT64_C({whole})"
    return f"INT64_C({whole})" if type_.c == "int64_t" else str(whole)


class Reader:
    def __init__(self, headers: list[Path]) -> None:
        self.api = Api()
        self.faults: list[str] = []
        self.used_rules: set[str] = set()
        self._headers = {str(header): header for header in headers}
        self._named: dict[str, Type] = {}  # By canonical spelling.
        self._enums: dict[str, Type] = {}
        self._variants: dict[str, Cursor] = {}

    def read(self) -> Api:
        folders = {re.sub(r"/include/ledge/.*", "/include", name) for name in self._headers}
        text = "".join(f'#include "{name}"\n' for name in self._headers)
        unit = parse("api.cpp", text, ["-std=c++20", *(f"-I{folder}" for folder in sorted(folders))])
        for cursor in unit.get_children():
            if cursor.kind == CursorKind.NAMESPACE and cursor.spelling == "ledge":
                header = self._headers[cursor.location.file.name]
                self.api.sections.setdefault(header.stem, header.read_text().splitlines()[0].removeprefix("// "))
                self._visit_children(cursor, None)
        self._name_calls()
        return self.api

    # Declarations

    def _visit_children(self, parent: Cursor, owner: Owner | None) -> None:
        doc = ""
        previous = ""
        for cursor in parent.get_children():
            hidden = cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)
            if hidden or cursor.kind in IGNORED or not cursor.kind.is_declaration():
                continue
            # One comment may serve a run of calls.
            follows = cursor.kind in FUNCTIONS and cursor.spelling == previous
            doc = doc_of(cursor) or (doc if follows else "")
            previous = cursor.spelling
            try:
                if not self._is_listed(cursor):
                    self._visit(cursor, owner, doc)
            except Unsupported as fault:
                self.faults.append(f"{qualified(cursor)}: {fault}")

    def _is_listed(self, cursor: Cursor) -> bool:
        names = ", ".join(child.spelling for child in cursor.get_children() if child.kind == CursorKind.PARM_DECL)
        keys = {qualified(cursor), f"{qualified(cursor)}({names})"} & (rules.BY_HAND.keys() | rules.LEFT_OUT.keys())
        self.used_rules |= keys
        return bool(keys)

    def _visit(self, cursor: Cursor, owner: Owner | None, doc: str) -> None:
        if cursor.kind == CursorKind.NAMESPACE:
            self._visit_children(cursor, None)
        elif cursor.kind in RECORDS:
            if cursor.is_definition():
                self._visit_record(cursor)
        elif cursor.kind == CursorKind.ENUM_DECL:
            self._type(cursor.type)
        elif cursor.kind == CursorKind.TYPE_ALIAS_DECL:
            self._alias(cursor)
        elif cursor.kind == CursorKind.VAR_DECL:
            name = qualified(cursor)
            c = "LEDGE_" + snake(name.replace("limits::", "limit_")).upper()
            value = literal(cursor, self._type(cursor.type))
            self.api.constants.append(Constant(name, c, value, doc, self._section(cursor)))
        elif cursor.kind == CursorKind.FUNCTION_TEMPLATE:
            raise Unsupported("a template must be written by hand")
        elif cursor.kind in FUNCTIONS or f"{qualified(cursor)}()" in rules.RENAMED:
            self._visit_call(cursor, owner, doc)
        elif cursor.kind != CursorKind.CONVERSION_FUNCTION or cursor.spelling != "operator bool":
            raise Unsupported(f"{cursor.kind.name} is not understood")

    def _visit_record(self, cursor: Cursor) -> None:
        name = qualified(cursor)
        children = list(cursor.get_children())
        bases = [child.type.spelling for child in children if child.kind == CursorKind.CXX_BASE_SPECIFIER]
        makers = [list(child.get_arguments()) for child in children if child.kind == CursorKind.CONSTRUCTOR]
        if name in rules.INTERFACES:
            role, type_ = Role.HANDLE, VOID
        elif makers and makers[0] and "WorldState" in makers[0][0].type.spelling:
            role, type_, name = Role.VIEW, self._type(makers[0][1].type), name.removeprefix("Const")
        else:
            type_ = self._type(cursor.type)
            is_mechanic = "ledge::Module" in bases
            role = Role.MECHANIC if is_mechanic else Role.HANDLE if type_.kind == Kind.HANDLE else Role.VALUE
        owner = Owner(name, role, type_, doc_of(cursor), self._section(cursor))
        if name not in rules.INTERFACES:
            self.api.owners.append(owner)
        self._visit_children(cursor, owner)

    def _visit_call(self, cursor: Cursor, owner: Owner | None, doc: str) -> None:
        is_constructor = cursor.kind == CursorKind.CONSTRUCTOR
        if cursor.spelling in ("operator=", "operator==") or cursor.is_copy_constructor():
            return
        if owner and owner.role == Role.VIEW and (is_constructor or cursor.spelling == "id"):
            return  # C passes the id itself.
        if owner and owner.role == Role.MECHANIC and (is_constructor or cursor.is_virtual_method()):
            if not is_constructor and cursor.get_definition() is None:
                const = " const" if cursor.is_const_method() else ""
                owner.overrides.append(f"{cursor.result_type.spelling} {owner.name}::{cursor.displayname}{const}")
            return  # The world calls these.
        if cursor.is_virtual_method() or is_constructor:
            raise Unsupported("it must be written by hand")
        returned = cursor.result_type.get_declaration().spelling
        if any(other.role == Role.VIEW and other.name == returned.removeprefix("Const") for other in self.api.owners):
            return  # C passes a world and an id instead.
        call = Call(
            owner=owner,
            scope=qualified(cursor.semantic_parent) if owner else "",
            name=cursor.spelling,
            c="",
            doc=doc,
            section=self._section(cursor),
            parameters=[self._parameter(parameter) for parameter in cursor.get_arguments()],
            result=self._passed("result", cursor.result_type),
            is_const=cursor.is_const_method(),
            is_static=cursor.is_static_method(),
            is_inline=cursor.get_definition() is not None,
        )
        if not any(signature(other) == signature(call) for other in self.api.calls):  # Or it is a const twin.
            self.api.calls.append(call)

    def _name_calls(self) -> None:
        overloads = Counter(call.title for call in self.api.calls)
        for call in self.api.calls:
            by_names = f"{call.title}({', '.join(parameter.name for parameter in call.parameters)})"
            self.used_rules |= {by_names, signature(call)}
            name = rules.RENAMED.get(by_names) or rules.RENAMED_BY_TYPE.get(signature(call))
            if name is None:
                name = call.name
                if overloads[call.title] > 1 and call.parameters:
                    joint = "_of_" if call.is_const and call.result.type.c != "bool" else "_"
                    name += joint + snake(call.parameters[0].type.cpp.removesuffix("Id"))
            call.c = f"ledge_{snake(call.owner.name)}_{name}" if call.owner else f"ledge_{name}"
        uses = Counter(call.c for call in self.api.calls)
        for call in self.api.calls:
            if uses[call.c] > 1 or not call.c.isidentifier():
                self.faults.append(f"{signature(call)}: it needs a name of its own")

    def _section(self, cursor: Cursor) -> str:
        return self._headers[cursor.location.file.name].stem

    # Types

    def _parameter(self, cursor: Cursor) -> Member:
        parameter = self._passed(cursor.spelling, cursor.type)
        parameter.has_default = [token.spelling for token in cursor.get_tokens()][-3:] == ["=", "{", "}"]
        return parameter

    def _passed(self, name: str, clang_type: cindex.Type) -> Member:
        passing, spelling = Passing.VALUE, clang_type.spelling
        if clang_type.kind == TypeKind.POINTER:
            passing, clang_type = Passing.POINTER, clang_type.get_pointee()
        elif clang_type.kind == TypeKind.LVALUEREFERENCE:
            clang_type = clang_type.get_pointee()
            passing = Passing.CONST_REFERENCE if clang_type.is_const_qualified() else Passing.REFERENCE
        member = Member(name, self._type(clang_type), passing=passing, spelling=spelling)
        if passing == Passing.POINTER and clang_type.is_const_qualified() and member.type.kind != Kind.HANDLE:
            raise Unsupported(f"C cannot express {spelling}")
        return member

    def _type(self, written: cindex.Type) -> Type:
        canonical = written.get_canonical()
        key = canonical.spelling.removeprefix("const ")
        declaration = canonical.get_declaration()
        if re.fullmatch(r"(const )?(std::)?size_t", written.spelling):
            return Type(Kind.NUMBER, "std::size_t", "uint64_t")
        if key in NUMBERS:
            return number(NUMBERS[key])
        if key == "std::byte":
            return Type(Kind.NUMBER, key, "uint8_t", plain=True)
        if key == "void":
            return VOID
        if key == "ledge::Status":
            return Type(Kind.STATUS, "Status", "bool")
        if key.startswith("std::") and key not in self._named:
            return self._standard(written, declaration.spelling, key)
        if key not in self._named:
            definition = declaration.get_definition() or declaration
            if not key.startswith("ledge::") or "<" in key or qualified(definition) in rules.INTERFACES:
                raise Unsupported(f"C cannot express {written.spelling}")
            self._named[key] = self._declared(definition)
        return self._named[key]

    def _standard(self, written: cindex.Type, template: str, key: str) -> Type:
        if template in ("basic_string", "basic_string_view", "path"):
            cpp = {"basic_string": "std::string", "path": "std::filesystem::path"}.get(template, "std::string_view")
            return Type(Kind.TEXT, cpp, "const char*", buffered=True)
        if template not in ("function", "array", "optional", "vector", "span"):
            raise Unsupported(f"C cannot express {written.spelling}")
        argument = written.get_template_argument_type(0)
        if template == "function":
            return self._function(argument.get_canonical())
        item = self._type(argument)
        stem = "Byte" if item.cpp == "std::byte" else "String" if item.kind == Kind.TEXT else item.c
        stem = camel(stem.removeprefix("Ledge").removesuffix("_t"))
        if template == "array":
            length = int(re.findall(r"\d+", key)[-1])
            cpp = f"std::array<{item.cpp}, {length}>"
            return Type(Kind.ARRAY, cpp, item.c, item.plain, item.buffered, item=item, length=length)
        if template == "optional":
            cpp = f"std::optional<{item.cpp}>"
            return Type(Kind.OPTIONAL, cpp, f"LedgeOptional{stem}", buffered=item.buffered, item=item)
        if template == "vector":
            return Type(Kind.LIST, f"std::vector<{item.cpp}>", f"Ledge{stem}Array", buffered=True, item=item)
        writable = not argument.is_const_qualified()
        cpp = f"std::span<{'' if writable else 'const '}{item.cpp}>"
        return Type(Kind.LIST, cpp, f"Ledge{stem}Array", buffered=not item.plain, item=item, writable=writable)

    def _function(self, prototype: cindex.Type) -> Type:
        parameters = [self._passed("", argument) for argument in prototype.argument_types()]
        for parameter in parameters:
            if not parameter.type.plain and parameter.type.kind != Kind.HANDLE:
                raise Unsupported(f"a callback cannot take {parameter.spelling}")
            parameter.name = "dt" if parameter.type.c == "float" else snake(parameter.type.cpp).split("_")[-1]
        return Type(Kind.FUNCTION, "", "", item=self._type(prototype.get_result()), members=parameters)

    def _new_type(self, kind: Kind, cursor: Cursor) -> Type:
        name = qualified(cursor)
        c = "Ledge" + rules.RENAMED_TYPES.get(name, name.replace("::", ""))
        return Type(kind, name, c, doc=doc_of(cursor), section=self._section(cursor))

    def _declared(self, cursor: Cursor) -> Type:
        if qualified(cursor) in rules.OPAQUE_VALUES:
            made = self._new_type(Kind.STRUCT, cursor)
            made.plain, made.length = True, rules.OPAQUE_VALUES[made.cpp]
        elif cursor.kind == CursorKind.CLASS_DECL:
            return self._new_type(Kind.HANDLE, cursor)
        elif cursor.kind == CursorKind.ENUM_DECL:
            made = self._enum(cursor)
        else:
            made = self._new_type(Kind.STRUCT, cursor)
            made.members = [self._member(field) for field in cursor.type.get_fields()]
            if not made.members or any(child.kind == CursorKind.CXX_BASE_SPECIFIER for child in cursor.get_children()):
                raise Unsupported(f"{made.cpp} must have members, and no base")
            made.plain = all(member.type.plain for member in made.members)
            made.buffered = any(member.type.buffered for member in made.members)
        self.api.types.append(made)
        return made

    def _member(self, field: Cursor) -> Member:
        hosted = rules.HOSTED.get(field.type.spelling.replace("ledge::", ""))
        type_ = Type(Kind.HOSTED, field.type.spelling, hosted) if hosted else self._type(field.type)
        if type_.kind in (Kind.HANDLE, Kind.FUNCTION, Kind.STATUS) or field.access_specifier != AccessSpecifier.PUBLIC:
            raise Unsupported(f"C cannot express the member {field.spelling}")
        return Member(field.spelling, type_, doc_of(field))

    def _enum(self, cursor: Cursor) -> Type:
        made = self._new_type(Kind.ENUM, cursor)
        made.plain, made.item = True, self._type(cursor.enum_type)
        prefix = snake(made.c)
        cases = [child for child in cursor.get_children() if child.kind == CursorKind.ENUM_CONSTANT_DECL]
        listed = [(case.spelling, case.enum_value, doc_of(case)) for case in cases]
        extra = [case for case in rules.EXTRA_CONSTANTS.get(made.cpp, []) if case[0] not in (it[0] for it in listed)]
        for name, value, doc in listed + extra:
            short = snake(name).removeprefix(prefix.split("_")[-1] + "_")  # Not FLIP_FLIP_X.
            made.constants.append(Constant(name, f"{prefix}_{short}".upper(), str(value), doc))
        self._enums[made.cpp] = made
        if made.cpp in self._variants:
            self._name_alternatives(self._variants[made.cpp], made)
        return made

    def _alias(self, cursor: Cursor) -> None:
        canonical = cursor.underlying_typedef_type.get_canonical()
        template = canonical.get_declaration().spelling
        made = self._new_type(Kind.STRUCT, cursor)
        if template == "vec":
            made.members, made.plain = [Member(name, number("float")) for name in "xy"], True
        elif template == "Id":
            made.members, made.plain = [Member(name, number("uint32_t")) for name in ("index", "generation")], True
            made.doc = made.doc or f"Names a {snake(made.cpp.removesuffix('Id')).replace('_', ' ')}."
        elif template == "variant" and made.cpp in rules.VARIANT_TAGS:
            made.kind = Kind.VARIANT
            arguments = map(canonical.get_template_argument_type, range(canonical.get_num_template_arguments()))
            made.members = [Member("", self._type(argument)) for argument in arguments]
            made.buffered = any(member.type.buffered for member in made.members)
            self._variants[rules.VARIANT_TAGS[made.cpp]] = cursor
        else:
            raise Unsupported("an alias must be of a vector, an id, or a variant that has a tag")
        self._named[canonical.spelling] = made
        self.api.types.append(made)
        if rules.VARIANT_TAGS.get(made.cpp) in self._enums:
            self._name_alternatives(cursor, self._enums[rules.VARIANT_TAGS[made.cpp]])

    def _name_alternatives(self, alias: Cursor, tag: Type) -> None:
        variant = self._named[alias.underlying_typedef_type.get_canonical().spelling]
        variant.item = Type(Kind.ENUM, "", f"{variant.c}Kind", item=number("uint8_t"))
        variant.item.doc = f"Names a member of `{variant.cpp}`. Zero, and the values of `{tag.cpp}`, are refused."
        for index, (member, constant) in enumerate(zip(variant.members, tag.constants)):
            member.name = constant.cpp
            name = f"{snake(variant.c)}_{constant.cpp}".upper()
            variant.item.constants.append(Constant(constant.cpp, name, str(FIRST_KIND + index), ""))


def signature(call: Call) -> str:
    return f"{call.title}({', '.join(parameter.type.cpp for parameter in call.parameters)})"
