"""What the compiled reader and the compiled writer share: blocks, branches and loop lists."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import Block, For, If, Let, Match, Statement, blocks_of, fields_in
from pctool.spec.syntax.types import Type
from pctool.spec.validate.emit import Emitter, literal_source, variable


def declared(block: Block) -> dict[str, str]:
    """Each field and `Let` of a block, with the source of its stand-in for "not read"."""
    names: dict[str, str] = {}
    for statement in block:
        for inner in blocks_of(statement):
            found = declared(inner)
            names |= dict.fromkeys(found, "[]") if isinstance(statement, For) else found
        if isinstance(statement, Let):
            names[statement.name] = _unread(statement.value.type)
        for field in fields_in((statement,)):
            names.setdefault(field.name, _unread(field.value_type))
    return names


def _unread(kind: Type) -> str:
    return "0" if kind.is_number else "''" if kind.kind == "str" else "[]"


class Program:
    """The body of one generated function, written line by line."""

    def __init__(self) -> None:
        self.emit = Emitter()
        self.lines: list[str] = []
        self.depth = 1
        self.serial = 0
        # From each of these lines on: the spec's line, the field to blame, and what is worked out.
        self.sites: dict[int, tuple[int, str | None, str]] = {0: (1, None, "the spec")}

    def site(self, line: int, field: str | None, what: str) -> None:
        self.sites[len(self.lines) + 1] = (line, field, what)

    def add(self, *lines: str) -> None:
        self.lines += ["    " * self.depth + line for line in lines]

    @contextmanager
    def under(self, head: str) -> Iterator[None]:
        self.add(head)
        self.depth += 1
        length = len(self.lines)
        yield
        if len(self.lines) == length:
            self.add("pass")
        self.depth -= 1

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def module(self, signature: str) -> str:
        return f"{self.emit.definitions()}\n\ndef {signature}:\n" + "\n".join(self.lines) + "\n"

    def set_unread(self, statement: Statement, wanted: Iterable[str]) -> None:
        """Before branches: give their names the values that hold if they are skipped."""
        stand_ins = declared((statement,))
        self.add(*(f"{variable(n)} = {stand_ins[n]}" for n in sorted(wanted) if n in stand_ins))

    def branches(self, statement: If | Match) -> Iterator[Block]:
        """Each branch's block, for the caller to write under its test."""
        if isinstance(statement, If):
            for i, branch in enumerate(statement.branches):
                if test := branch.condition:
                    self.site(statement.line, None, f"`{excerpt(test.text)}`")
                head = f"{'elif' if i else 'if'} {self.emit(test)}:" if test else "else:"
                with self.under(head):
                    yield branch.body
        else:
            subject = variable(statement.field.name)
            for i, arm in enumerate(statement.arms):
                values = self.emit.define(literal_source(arm.values))
                with self.under(f"{'elif' if i else 'if'} {subject} in {values}:"):
                    yield arm.block

    def start_lists(self, names: Iterable[str]) -> dict[str, str]:
        """Before a loop: a list for each name, which is to get a value every round."""
        lists = {name: self.fresh("rounds") for name in names}
        self.add(*(f"{target} = []" for target in lists.values()))
        return lists

    def append_round(self, lists: dict[str, str]) -> None:
        self.add(*(f"{target}.append({variable(name)})" for name, target in lists.items()))

    def finish_lists(self, lists: dict[str, str]) -> None:
        self.add(*(f"{variable(name)} = {target}" for name, target in lists.items()))
