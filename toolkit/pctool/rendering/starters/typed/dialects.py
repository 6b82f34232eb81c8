"""How C++ and Java spell what their starters have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from pctool.rendering.starters.code import ATOM, UNARY, Code
from pctool.rendering.starters.comments import unicode_escaped
from pctool.rendering.starters.names import camel_case
from pctool.rendering.starters.shapes import Kind, Shape, widest

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class Dialect(ABC):
    scalar_types: dict[Kind, str]
    scalar_readers: dict[Kind, str]
    empty_scalars: dict[Kind, str]
    member_types: dict[Kind, str]  # in a container of state
    long_suffix: str
    scope: str  # between a class and its static member
    indent: int  # of the reading code
    lambdas_need_finals: bool

    def type_name(self, shape: Shape) -> str:
        if shape.kind == "list":
            return self.list_type(self.type_name(shape.items[0]))
        if shape.kind == "state":
            return f"Members<{self.member_types[shape.items[0].kind]}>"
        return self.tuple_type(shape) if shape.items else self.scalar_types[shape.kind]

    def call(self, helper: str, *arguments: str) -> str:
        return f"{self.helper(helper)}({', '.join(arguments)})"

    def character(self, letter: str) -> str:
        return "'" + (r"\'" if letter == "'" else self.string(letter)[1:-1]) + "'"

    @abstractmethod
    def helper(self, name: str) -> str: ...

    @abstractmethod
    def list_type(self, item: str) -> str: ...

    @abstractmethod
    def tuple_type(self, shape: Shape) -> str: ...

    @abstractmethod
    def parameter(self, shape: Shape, name: str) -> str: ...

    @abstractmethod
    def empty(self, shape: Shape) -> str: ...

    @abstractmethod
    def new_list(self, shape: Shape, count: str) -> str: ...

    @abstractmethod
    def allocate(self, target: Code, count: str, declare: bool, fill: bool) -> list[str]:
        """Statements that make `target` a list. With `fill`, every element is `empty`."""

    @abstractmethod
    def read_list(self, item: Shape, count: str) -> str: ...

    @abstractmethod
    def new_tuple(self, shape: Shape, members: Sequence[str]) -> str: ...

    @abstractmethod
    def member(self, container: Code, index: int) -> Code: ...

    @abstractmethod
    def string(self, text: str) -> str: ...

    @abstractmethod
    def equal_strings(self, left: Code, right: Code, equal: bool) -> Code | None:
        """The comparison, or None where `==` and `!=` do it."""

    @abstractmethod
    def length(self, container: Code) -> str: ...

    @abstractmethod
    def letter(self, string: Code, index: str) -> str: ...

    @abstractmethod
    def total(self, items: Code) -> str: ...

    @abstractmethod
    def widened(self, number: Code) -> str: ...

    @abstractmethod
    def narrowed(self, number: Code) -> Code:
        """A machine integer where an `int` is wanted, as a size or an index."""

    @abstractmethod
    def math(self, function: str, shape: Shape) -> str:
        """The name of `min`, `max`, `abs`, `floor_div` or `floor_mod`."""

    @abstractmethod
    def construct(self, type_name: str, variable: str, argument: str) -> str: ...

    @abstractmethod
    def plain_long(self, number: Code) -> Code:
        """An integer on its way into or out of a container of state."""

    @abstractmethod
    def value_list(self, members: Sequence[str]) -> str: ...

    @abstractmethod
    def function_of(self, parameter: str, result: str) -> str: ...


def _escaped(byte: int) -> str:
    if chr(byte) in '"\\':
        return f"\\{chr(byte)}"
    return chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"


class Cpp(Dialect):
    def __init__(self) -> None:
        self.scalar_types = {
            "int": "int",
            "long": "long long",
            "big": "string",
            "float": "double",
            "char": "char",
            "str": "string",
            "bool": "bool",
            "value": "Value",
        }
        self.scalar_readers = {
            "int": "read_int",
            "long": "read_long",
            "big": "read_word",
            "float": "read_double",
            "char": "read_char",
            "str": "read_word",
        }
        self.empty_scalars = {"big": '"0"', "str": '""', "char": r"'\0'", "bool": "false"}
        self.member_types = {"long": "long long", "value": "Value"}
        self.long_suffix, self.scope, self.indent = "LL", "::", 4
        self.lambdas_need_finals = False

    def helper(self, name: str) -> str:
        return name

    def list_type(self, item: str) -> str:
        return f"vector<{item}>"

    def tuple_type(self, shape: Shape) -> str:
        members = ", ".join(map(self.type_name, shape.items))
        return f"{'pair' if len(shape.items) == 2 else 'tuple'}<{members}>"

    def parameter(self, shape: Shape, name: str) -> str:
        type_name = self.type_name(shape)
        by_reference = shape.items or type_name == "string"
        return f"const {type_name}& {name}" if by_reference else f"{type_name} {name}"

    def empty(self, shape: Shape) -> str:
        return (
            "{}"
            if shape.items or shape.kind == "value"
            else self.empty_scalars.get(shape.kind, "0")
        )

    def new_list(self, shape: Shape, count: str) -> str:
        return f"{self.type_name(shape)}({count})"

    def allocate(self, target: Code, count: str, declare: bool, fill: bool) -> list[str]:
        item = target.shape.items[0]
        size = f"{count}, {self.empty(item)}" if fill and item.kind == "big" else count
        if declare:
            return [f"{self.type_name(target.shape)} {target.text}({size});"]
        return [f"{target.text}.resize({size});"]

    def read_list(self, item: Shape, count: str) -> str:
        return f"read_list({count}, {self.scalar_readers[item.kind]})"

    def new_tuple(self, shape: Shape, members: Sequence[str]) -> str:
        # Braces, unlike a call, evaluate from left to right.
        return f"{{{', '.join(members)}}}"

    def member(self, container: Code, index: int) -> Code:
        shape = container.shape.items[index]
        if len(container.shape.items) == 2:
            return Code(f"{container.text}.{_ORDINALS[index]}", shape)
        return Code(f"std::get<{index}>({container.text})", shape)

    def string(self, text: str) -> str:
        # Two question marks could begin a trigraph.
        return '"' + "".join(map(_escaped, text.encode())).replace("??", r"\?\?") + '"'

    def equal_strings(self, left: Code, right: Code, equal: bool) -> Code | None:
        return None

    def length(self, container: Code) -> str:
        return f"length_of({container.text})"

    def letter(self, string: Code, index: str) -> str:
        return f"{string.text}[{index}]"

    def total(self, items: Code) -> str:
        return f"sum_of({items.text})"

    def widened(self, number: Code) -> str:
        return f"static_cast<long long>({number.text})"

    def narrowed(self, number: Code) -> Code:
        return number

    def math(self, function: str, shape: Shape) -> str:
        if function in ("min", "max"):
            return f"std::{function}<{self.type_name(shape)}>"
        return "std::abs" if function == "abs" else function

    def construct(self, type_name: str, variable: str, argument: str) -> str:
        return f"{type_name} {variable}({argument});"

    def plain_long(self, number: Code) -> Code:
        return number

    def value_list(self, members: Sequence[str]) -> str:
        return f"Value::list({{{', '.join(members)}}})"

    def function_of(self, parameter: str, result: str) -> str:
        return f"[&]([[maybe_unused]] const Value& {parameter}) {{ return {result}; }}"


class Java(Dialect):
    def __init__(self) -> None:
        self.scalar_types = {
            "int": "int",
            "long": "long",
            "big": "BigInteger",
            "float": "double",
            "char": "char",
            "str": "String",
            "bool": "boolean",
            "value": "Value",
        }
        self.scalar_readers = {
            "int": "readInt",
            "long": "readLong",
            "big": "readBigInteger",
            "float": "readDouble",
            "char": "readChar",
            "str": "readWord",
        }
        self.empty_scalars = {
            "big": "BigInteger.ZERO",
            "str": '""',
            "char": r"'\0'",
            "bool": "false",
            "value": "Value.list()",
        }
        self.member_types = {"long": "Long", "value": "Value"}
        self.long_suffix, self.scope, self.indent = "L", ".", 12
        self.lambdas_need_finals = True
        self.records: dict[Shape, str] = {}  # the class of each tuple whose members differ in type

    def helper(self, name: str) -> str:
        return camel_case(name)

    def list_type(self, item: str) -> str:
        return f"{item}[]"

    def tuple_type(self, shape: Shape) -> str:
        if is_uniform(shape):
            return self.list_type(self.type_name(widest(shape.items)))
        return self.records[shape]

    def record_members(self, shape: Shape) -> list[tuple[str, str]]:
        return [(self.type_name(item), _member_name(i)) for i, item in enumerate(shape.items)]

    def parameter(self, shape: Shape, name: str) -> str:
        return f"{self.type_name(shape)} {name}"

    def empty(self, shape: Shape) -> str:
        return self.new_list(shape, "0") if shape.depth else self.empty_scalars.get(shape.kind, "0")

    def new_list(self, shape: Shape, count: str) -> str:
        return f"new {self.type_name(shape)}".replace("[]", f"[{count}]", 1)

    def allocate(self, target: Code, count: str, declare: bool, fill: bool) -> list[str]:
        declared = self.parameter(target.shape, target.text) if declare else target.text
        lines = [f"{declared} = {self.new_list(target.shape, count)};"]
        item = target.shape.items[0]
        if fill and item.kind in ("big", "str", "list", "value"):
            lines.append(f"Arrays.fill({target.text}, {self.empty(item)});")
        return lines

    def read_list(self, item: Shape, count: str) -> str:
        return f"{self.scalar_readers[item.kind]}s({count})"

    def new_tuple(self, shape: Shape, members: Sequence[str]) -> str:
        listed = ", ".join(members)
        return f"new {self.tuple_type(shape)}" + (
            f" {{{listed}}}" if is_uniform(shape) else f"({listed})"
        )

    def member(self, container: Code, index: int) -> Code:
        if is_uniform(container.shape):
            return Code(f"{container.text}[{index}]", widest(container.shape.items))
        return Code(f"{container.text}.{_member_name(index)}", container.shape.items[index])

    def string(self, text: str) -> str:
        return (
            '"'
            + unicode_escaped("".join(_escaped(ord(c)) if c.isascii() else c for c in text))
            + '"'
        )

    def equal_strings(self, left: Code, right: Code, equal: bool) -> Code | None:
        text = f"{left.at_least(ATOM)}.equals({right.text})"
        return Code(text, Shape("bool")) if equal else Code(f"!{text}", Shape("bool"), UNARY)

    def length(self, container: Code) -> str:
        return f"{container.text}.length{'()' if container.shape.kind == 'str' else ''}"

    def letter(self, string: Code, index: str) -> str:
        return f"{string.text}.charAt({index})"

    def total(self, items: Code) -> str:
        widening = ".asLongStream()" if items.shape.items[0].kind == "int" else ""
        return f"Arrays.stream({items.text}){widening}.sum()"

    def widened(self, number: Code) -> str:
        return f"(long) {number.at_least(ATOM)}"

    def narrowed(self, number: Code) -> Code:
        if number.shape.kind == "int":
            return number
        return Code(f"(int) {number.at_least(ATOM)}", Shape("int"), UNARY)

    def math(self, function: str, shape: Shape) -> str:
        return f"Math.{camel_case(function)}"

    def construct(self, type_name: str, variable: str, argument: str) -> str:
        return f"{type_name} {variable} = new {type_name}({argument});"

    def plain_long(self, number: Code) -> Code:
        # An int is not boxed as a Long, and == on two Longs asks whether they are one object.
        return Code(self.widened(number), Shape("long"), UNARY)

    def value_list(self, members: Sequence[str]) -> str:
        return f"Value.list({', '.join(members)})"

    def function_of(self, parameter: str, result: str) -> str:
        return f"{parameter} -> {result}"


def is_uniform(shape: Shape) -> bool:
    """Whether one Java array can hold all members of a tuple."""
    return len(set(shape.items)) == 1 or all(item.is_machine_integer for item in shape.items)


def _member_name(index: int) -> str:
    return _ORDINALS[index] if index < len(_ORDINALS) else f"member{index + 1}"
