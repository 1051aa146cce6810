"""Writes the C++ API again on top of the C one, so that the C++ tests can run through C. See tests/c/through_c.hpp."""

from .model import Api, Call, Kind, Member, Passing, Role
from .signatures import by_pointer, pointee, self_name, shape_of
from .sources import NOTICE

# The classes that are not a view, a mechanic or a struct, and where each keeps its handle.
HANDLES = {"World": "state_->handle", "Contact": "reinterpret_cast<LedgeContact*>(edit_)"}


def is_covered(call: Call) -> bool:
    passes_handle = any(it.type.kind == Kind.HANDLE and it.type.cpp != "Module" for it in call.parameters)
    on_other_handle = call.owner is not None and call.owner.role == Role.HANDLE and call.owner.name not in HANDLES
    is_opaque = call.owner is not None and call.owner.type.length > 0
    return not (call.is_inline or is_opaque or passes_handle or on_other_handle or call.result.type.kind == Kind.HANDLE)


def self_arguments(call: Call) -> list[str]:
    if call.owner is None or not call.has_self:
        return []
    if call.owner.role == Role.VIEW:
        return ["world_->handle", f"to_c<{call.owner.type.c}>(id_)"]
    if call.owner.role == Role.VALUE:
        return [f"passed.pointer<{call.owner.type.c}>(*this)"]
    return [HANDLES.get(call.owner.name, "state_->handle")]


def arguments(parameter: Member) -> list[str]:
    type_, name = parameter.type, parameter.name
    if type_.kind == Kind.FUNCTION:
        return [f"{name} ? trampoline({name}) : nullptr", f"state_->keep({name})"]
    if type_.kind == Kind.HANDLE:
        return [f"module_handle({name})"]
    if type_.kind == Kind.LIST:
        return [f"passed.items<{type_.inner.c}>({name})", f"static_cast<uint32_t>({name}.size())"]
    if type_.kind == Kind.OPTIONAL:
        return [f"{name} ? passed.pointer<{pointee(type_).c}>(*{name}) : nullptr"]
    return [f"passed.{'pointer' if by_pointer(parameter) else 'value'}<{type_.c}>({name})"]


def definition(call: Call) -> str:
    shape, result = shape_of(call), call.result.type
    passed = self_arguments(call) + [text for it in call.parameters if not it.is_output for text in arguments(it)]
    lines = ["[[maybe_unused]] Passed passed;"] if any("passed." in text for text in passed) else []
    if shape.buffered:
        lines.append("thread_local const Results results;")
        passed.append("results.buffer")
    lines += [f"{output.type.c} c_{output.name}{{}};" for output in shape.outputs]
    passed += [f"&c_{output.name}" for output in shape.outputs]
    if result.kind == Kind.OPTIONAL:
        lines.append(f"{result.inner.c} found{{}};")
        passed.append("&found")
    lines.append(f"{'const auto returned = ' if shape.returned else ''}{call.c}({', '.join(passed)});")
    for output in shape.outputs:
        target = f"if ({output.name} != nullptr) *" if output.passing == Passing.POINTER else ""
        lines.append(f"{target}{output.name} = received<{output.type.cpp}>(c_{output.name});")
    if result.kind == Kind.OPTIONAL:
        lines += ["if (!returned) return {};", f"return received<{result.inner.cpp}>(found);"]
    elif result.kind == Kind.STATUS:
        lines.append("return status_of(returned);")
    elif shape.returned:
        target = "return" if shape.returned is call.result else f"{shape.returned.name} ="
        lines.append(f"{target} received<{shape.returned.type.cpp}>(returned);")
    declared = ", ".join(f"{it.spelling} {it.name}" for it in call.parameters)
    name = "::".join(filter(None, [call.scope, call.name]))
    head = f"{call.result.spelling} {name}({declared}){' const' if call.is_const else ''}".replace("ledge::", "")
    return head + " {\n" + "\n".join(lines) + "\n}\n"


def source(api: Api) -> str:
    parts = [f'// Each C++ call, made through C.\n{NOTICE}#include "c/through_c.hpp"\n\nnamespace ledge {{\n']
    parts.append("using namespace c;\n")
    for owner in api.owners:
        if owner.role == Role.MECHANIC:
            name = owner.name
            parts.append(f"struct {name}::State {{ {owner.type.c}* handle; }};\n")
            handle = f"ledge_world_add_{self_name(owner)}(adding_mechanic(world))"
            parts.append(f"{name}::{name}(World& world) : state_(new State{{{handle}}}) {{}}\n")
            parts.append(f"{name}::~{name}() = default;\n")
            # The real one is called in its place.
            parts += [f"{hook.replace('ledge::', '')} {{ std::abort(); }}\n" for hook in owner.overrides]
    parts += [definition(call) for call in api.calls if is_covered(call) and call.result.passing == Passing.VALUE]
    return "\n".join(parts) + "\n}  // namespace ledge\n"
