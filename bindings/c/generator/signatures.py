"""How each C++ call looks in C."""

from dataclasses import dataclass

from .model import Api, Call, Kind, Member, Owner, Passing, Role, Type, camel, snake


@dataclass
class Shape:
    """What becomes of a call's result and output parameters."""

    returned: Member | None  # The result, or else a sole output. An optional one goes through `out`.
    outputs: list[Member]  # Pointers that may be null.
    buffered: bool
    wanted_by: Member | None = None  # The optional output that alone needs the buffer.


def shape_of(call: Call) -> Shape:
    outputs = [parameter for parameter in call.parameters if parameter.is_output]
    users = [output for output in [call.result, *outputs] if output.type.buffered]
    buffered = bool(users)
    if call.result.type.kind != Kind.VOID:
        is_optional = len(users) == 1 and users[0].passing == Passing.POINTER
        return Shape(call.result, outputs, buffered, users[0] if is_optional else None)
    return Shape(outputs[0], [], buffered) if len(outputs) == 1 else Shape(None, outputs, buffered)


def self_name(owner: Owner) -> str:
    return snake(owner.name)


def callback_name(call: Call) -> str:
    return f"Ledge{camel(call.name.removeprefix('on_'))}Fn"


def count_name(call: Call, parameter: Member) -> str:
    lists = [other for other in call.parameters if other.type.kind == Kind.LIST and not other.is_output]
    word = "size" if parameter.type.inner.cpp == "std::byte" else "count"
    return word if len(lists) == 1 else f"{parameter.name}_{word}"


def c_name(call: Call, parameter: Member) -> str:
    """A parameter's name, which must not be that of the object."""
    taken = call.has_self and call.owner is not None and parameter.name == self_name(call.owner)
    return "other" if taken else parameter.name


def by_pointer(parameter: Member) -> bool:
    """Whether C takes a pointer to one value. It does where C++ takes a reference, and for an optional."""
    kind = parameter.type.kind
    return kind == Kind.OPTIONAL or (parameter.passing != Passing.VALUE and kind not in (Kind.LIST, Kind.TEXT))


def pointee(type_: Type) -> Type:
    return type_.inner if type_.kind == Kind.OPTIONAL else type_


def pointer_to(type_: Type) -> str:
    return "const char* const*" if type_.kind == Kind.TEXT else f"const {type_.c}*"


def declare(parameter: Member, name: str) -> str:
    """A parameter that is one value, or one pointer."""
    if parameter.type.kind == Kind.HANDLE and not parameter.spelling.startswith("const "):
        return f"{parameter.type.c}* {name}"
    return f"{pointer_to(pointee(parameter.type))} {name}" if by_pointer(parameter) else f"{parameter.type.c} {name}"


def self_parameters(call: Call) -> list[str]:
    if not call.has_self or call.owner is None:
        return []
    owner, name = call.owner, self_name(call.owner)
    if owner.role == Role.VIEW:
        return [f"{'const ' if call.scope.startswith('Const') else ''}LedgeWorld* world", f"{owner.type.c} {name}"]
    return [f"{'const ' if call.is_const else ''}{owner.type.c}* {name}"]


def prototype(call: Call) -> str:
    shape = shape_of(call)
    parameters = self_parameters(call)
    for parameter in call.parameters:
        type_, name = parameter.type, c_name(call, parameter)
        if parameter.is_output:
            continue
        if type_.kind == Kind.FUNCTION:
            parameters += [f"{callback_name(call)}* {name}", "void* context"]
        elif type_.kind == Kind.LIST:
            items = "const void*" if type_.inner.cpp == "std::byte" else pointer_to(type_.inner)
            items = items.removeprefix("const ") if type_.writable else items
            parameters += [f"{items} {name}", f"uint32_t {count_name(call, parameter)}"]
        else:
            parameters.append(declare(parameter, name))
    if shape.buffered:
        parameters.append("LedgeBuffer* buffer")
    parameters += [f"{output.type.c}* {output.name}" for output in shape.outputs]

    result = shape.returned.type.c if shape.returned else "void"
    if call.result.type.kind == Kind.HANDLE:
        result += "*"
    elif call.result.type.kind == Kind.OPTIONAL:
        result = "bool"
        parameters.append(f"{call.result.type.inner.c}* out")
    return f"{result} {call.c}({', '.join(parameters) or 'void'})"


def maker_name(type_: Type) -> str:
    return "ledge_default_" + snake(type_.c.removeprefix("Ledge"))


def with_makers(api: Api) -> list[Type]:
    """The structs that a caller fills in, but for those where zero says it all, and the one made by hand."""
    filled: set[str] = set()

    def add(type_: Type) -> None:
        filled.add(type_.cpp)
        for inner in [member.type for member in type_.members] + ([type_.item] if type_.item else []):
            add(inner)

    for call in api.calls:
        for parameter in call.parameters:
            if not parameter.is_output and parameter.type.kind != Kind.FUNCTION:
                add(parameter.type)
    filled = (filled | {"DrawOptions"}) - {"Vec2", "Error", "WorldDef"}
    structs = (type_ for type_ in api.types if type_.kind == Kind.STRUCT and type_.members)
    return [type_ for type_ in structs if type_.cpp in filled and not type_.cpp.endswith("Id")]
