"""From Python's statements to the spec's, keeping track of what each name means."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import Any

from pctool.spec.analysis.state_types import Inference, Observed, Place
from pctool.spec.parse import queries
from pctool.spec.parse.constraints import Constraints
from pctool.spec.parse.field_types import TYPES, callee, parse_type, plainly_may_be_empty, tokens
from pctool.spec.parse.loops import parse_loop
from pctool.spec.parse.state import StateParser, last_changes, membership
from pctool.spec.parse.typecheck import TypeChecker
from pctool.spec.syntax.expressions import Constant, Expr, literal, named, substitute
from pctool.spec.syntax.source import Source
from pctool.spec.syntax.tree import (
    Action,
    Arm,
    Assert,
    Block,
    Branch,
    Cases,
    Field,
    FieldType,
    For,
    If,
    Let,
    Line,
    Loop,
    Match,
    OneOf,
    State,
    Statement,
    Text,
    expressions_of,
    field_names,
    value_type,
)
from pctool.spec.syntax.types import Type, all_joined, list_of, or_unread
from pctool.spec.validate.runtime.meter import Meter

MAX_NESTING = 12
MAX_BRANCHES = 100
MAX_FIELDS = 500
_STATEMENTS = "a spec has fields (`n: int(1, 9)`), blank(), NAME = ..., actions, assert and blocks"
Remark = Let | Assert | State | Action  # a statement that reads nothing


@dataclass
class Parser:
    """Parses one block. A nested block gets a copy, with a scope of its own."""

    source: Source
    budget: Meter
    constraints: Constraints
    inference: Inference
    scope: dict[str, Expr] = field(default_factory=dict)
    loops: tuple[Loop, ...] = ()
    rounds: tuple[int, ...] = ()  # the most that each loop has
    states: dict[str, Observed] = field(default_factory=dict)
    changes: dict[str, Place] = field(default_factory=dict)  # the last of each name in the block
    conditional: bool = False
    nesting: int = 0
    after_cases: bool = False
    # Shared by all the copies:
    constants: dict[str, Any] = field(default_factory=dict)
    fields: list[Field] = field(default_factory=list)

    @property
    def check(self) -> TypeChecker:
        return TypeChecker(self.source, self.scope, self.budget)

    def _state_parser(self, check: TypeChecker) -> StateParser:
        return StateParser(check, self.inference, self.states, self.rounds)

    def block(self, nodes: Sequence[ast.stmt]) -> Block:
        self.changes = last_changes(nodes)
        body: list[Statement] = []
        for group in self._logical_lines(nodes):
            before, mark = set(self.scope), len(self.constraints.placed)
            with self.inference.tolerant():
                new = self._statements(group)
                body += [*new, *self._due(new, before, mark, group[0].lineno)]
        return tuple(body)

    def _due(
        self, new: Sequence[Statement], before: set[str], mark: int, line: int
    ) -> list[Assert]:
        fresh = (self.scope.keys() - before) | {s.state for s in new if isinstance(s, Action)}
        return self.constraints.due(self.scope, fresh, mark, line, self.loops)

    def _logical_lines(self, nodes: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
        groups = groupby(nodes, lambda node: self.source.logical_line(node.lineno))
        return [list(group) for _, group in groups]

    def _statements(self, group: list[ast.stmt]) -> list[Statement]:
        first = group[0]
        if isinstance(first, ast.For):
            return [self._for(first)]
        if isinstance(first, ast.If):
            return [self._if(first)]
        if isinstance(first, ast.Match):
            return [self._match(first)]
        if any(map(_is_blank, group)):
            if len(group) > 1:
                raise self.source.error(first, "blank() shares its line", "put it on its own")
            self._allow_reading(first)
            return [Line((), first.lineno)]
        start = next((i for i, node in enumerate(group) if isinstance(node, ast.AnnAssign)), None)
        leading = [s for node in group[:start] for s in self._remark(node)]
        if start is None:
            return list(leading)
        fields, trailing = self._line(group[start:])
        return [*leading, Line(fields, first.lineno), *trailing]

    def _line(self, nodes: Sequence[ast.stmt]) -> tuple[tuple[Field, ...], list[Remark]]:
        """A line's fields, and what stands among them, which is put off until the line's end."""
        fields: list[Field] = []
        remarks: list[Remark] = []
        for node in nodes:
            if not isinstance(node, ast.AnnAssign):
                remarks += self._remark(node)
                continue
            with self.inference.tolerant():
                fields.append(self._field(node, fields[-1] if fields else None, remarks))
        return tuple(fields), [*(membership(f) for f in fields if f.member_of), *remarks]

    def _field(self, node: ast.AnnAssign, last: Field | None, put_off: list[Remark]) -> Field:
        if last and (isinstance(last.type, Text) or plainly_may_be_empty(last.type)):
            why = "takes the rest of" if isinstance(last.type, Text) else "may be empty in"
            message = f"'{last.name}' {why} its line, so no field can follow it"
            raise self.source.error(node, message, "put it last, or on a line of its own")
        if node.value is not None:
            remedy = "write `n: int(1, 9)` for a field, and `N = 9` for a constant"
            raise self.source.error(node.value, "a field can't be given a value", remedy)
        inlined: dict[str, Expr] = {}
        for let in (remark for remark in put_off if isinstance(remark, Let)):
            inlined[let.name] = substitute(let.value, inlined)
        check = replace(self.check, scope={**self.scope, **inlined})
        member = self._state_parser(check).member_type(node.annotation, self.fields)
        field_type, items = member or (parse_type(check, node.annotation), None)
        used = {n for e in (*expressions_of(field_type), items) if e for n in e.names}
        for remark in put_off:
            match remark:
                case State(name) | Action(name) if name in used:
                    message = f"this field uses '{name}', which changes only at the line's end"
                    raise self.source.error(node, message, "put the action after the line's fields")
        return self._declare(node.target, field_type, items)

    def _remark(self, node: ast.stmt) -> list[Remark]:
        with self.inference.tolerant():
            pops = self._state_parser(self.check).pops(node) if self.states else ()
            state = self._state_parser(replace(self.check, pops=pops))
            return [*self._own_remark(node, state), *map(state.call, pops)]
        return []

    def _own_remark(self, node: ast.stmt, state: StateParser) -> Iterator[Remark]:
        match node:
            case ast.Assert(test, text):
                message = self.check.constant(text, "str", "the message") if text else None
                yield Assert(state.check.condition(test), message, node.lineno)
            case ast.Assign([ast.Name(name) as target]) if name in self.states:
                yield state.assign(node, target)
            case ast.Assign([target]):
                yield from self._named_value(self._new_name(target), node, state)
            case ast.AugAssign(target):
                yield state.assign(node, target)
            case ast.Expr(ast.Call(ast.Attribute()) as call):
                yield state.call(call)
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case _:
                remedy = _STATEMENTS
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare | ast.Call):
                    remedy = "put `assert` before a condition, and `name:` before a type"
                message = "this kind of statement is not part of the language"
                raise self.source.error(node, message, remedy)

    def _named_value(self, name: str, node: ast.Assign, state: StateParser) -> Iterator[Remark]:
        function = callee(node.value)
        if function in TYPES and (function != "int" or _arity(node.value) != 1):
            remedy = f"write `{name}: {function}(...)`"
            raise self.source.error(node, "a field is declared with a colon", remedy)
        is_value = function not in queries.ACTIONS or (function == "set" and _arity(node.value))
        if not is_value or self.changes.get(name, (0, 0)) > (node.lineno, node.col_offset):
            declaration, self.scope[name] = state.declare(name, node)
            yield declaration
            return
        value = state.check(node.value)
        if value.names & self.inference.unknown:
            self.inference.unknown.add(name)
        self.scope[name] = value if value.is_literal else named(name, value.type)
        if isinstance(value, Constant) and not self.nesting:
            self.constants[name] = value.data
        else:
            yield Let(name, value, node.lineno)

    def _new_name(self, target: ast.expr) -> str:
        if not isinstance(target, ast.Name) or target.id == "_":
            remedy = "give each value one plain name, as in `u: int(1, n); v: int(1, n)`"
            raise self.source.error(target, "a name is needed here", remedy)
        if target.id in self.scope:
            remedy = "rename one; only the branches of one `if` or `match` may share a name"
            raise self.source.error(target, f"'{target.id}' is already declared", remedy)
        return target.id

    def _allow_reading(self, at: ast.expr | ast.stmt) -> None:
        if self.after_cases:
            remedy = "move it before or into the loop, or use range() in place of cases()"
            raise self.source.error(at, "nothing can be read after the cases", remedy)

    def _declare(self, target: ast.expr, field_type: FieldType, items: Expr | None = None) -> Field:
        name = self._new_name(target)
        self._allow_reading(target)
        if len(self.fields) >= MAX_FIELDS:
            message = f"the spec has more than {MAX_FIELDS} fields"
            raise self.source.error(target, message, "use arrays and loops")
        # State may have changed by the time that a constraint is checked.
        steady = {known: value for known, value in self.scope.items() if known not in self.states}
        field_type = self.constraints.narrow(name, field_type, steady, self.loops)
        kind = value_type(field_type)
        about, column = self.source.comment(target.lineno), self.source.column(target)
        self.scope[name] = named(name, kind)
        if items and items.names & self.inference.unknown:
            self.inference.unknown.add(name)
        place = (self.loops, self.conditional, about, target.lineno, column)
        self.fields.append(Field(name, field_type, kind, *place, items))
        return self.fields[-1]

    def _nested(self, at: ast.stmt, **changes: Any) -> "Parser":
        if self.nesting >= MAX_NESTING:
            message = f"blocks are nested more than {MAX_NESTING} deep"
            raise self.source.error(at, message, "flatten the spec")
        scope, states = dict(self.scope), dict(self.states)
        return replace(self, scope=scope, states=states, nesting=self.nesting + 1, **changes)

    def _for(self, node: ast.For) -> For:
        is_anonymous = isinstance(node.target, ast.Name) and node.target.id == "_"
        index = None if is_anonymous else self._new_name(node.target)
        loop, index_type, rounds = parse_loop(self.check, node, index)
        if isinstance(loop, Cases) and (self.nesting or self.after_cases):
            message = "cases() comes at most once, at the top level"
            raise self.source.error(node.iter, message, "use range() here")
        inner = self._nested(
            node, loops=(*self.loops, loop), rounds=(*self.rounds, max(rounds.high, 0))
        )
        if index:
            inner.scope[index] = named(index, index_type)
        body = inner.block(node.body)
        if isinstance(loop, Cases):
            self.after_cases = True
            if not field_names(body):
                raise self.source.error(node, "a case has no field", "declare what each holds")
        for name, meaning in inner.scope.items():
            if name not in self.scope and name != index and name not in inner.states:
                self.scope[name] = named(name, list_of(meaning.type, rounds))
        return For(loop, body)

    def _if(self, node: ast.If) -> If:
        tests: list[tuple[Expr | None, list[ast.stmt]]] = []
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(rest[0], ast.If):
            condition: Expr = literal(True)
            with self.inference.tolerant():
                condition = self.check.condition(rest[0].test)
            tests.append((condition, rest[0].body))
            rest = rest[0].orelse
        tests.append((None, rest))
        parsers = self._branch_parsers(node, len(tests))
        pairs = zip(parsers, tests, strict=True)
        branches = tuple(Branch(test, parser.block(body)) for parser, (test, body) in pairs)
        self._merge(node, parsers, [branch.body for branch in branches])
        return If(branches, node.lineno)

    def _match(self, node: ast.Match) -> Match:
        listed = [list(self._patterns(case, case.pattern)) for case in node.cases]
        values = tokens(self.check, node, [value for group in listed for value in group])
        subject = self._declare(node.subject, OneOf(values))
        assert isinstance(subject.type, OneOf)
        parsers = self._branch_parsers(node, len(listed))
        remaining = iter(values)
        arms = [
            parser._arm(case, tuple(islice(remaining, len(group))))
            for parser, case, group in zip(parsers, node.cases, listed, strict=True)
        ]
        self._merge(node, parsers, [arm.block for arm in arms])
        # A subtask may rule some tokens out. Their arms' names stay, as fields that are never read.
        allowed: Any = subject.type.values
        arms = [replace(arm, values=tuple(v for v in allowed if v in arm.values)) for arm in arms]
        return Match(subject, tuple(arms), node.lineno)

    def _patterns(self, case: ast.match_case, pattern: ast.pattern) -> Iterator[Any]:
        if isinstance(pattern, ast.MatchOr):
            for option in pattern.patterns:
                yield from self._patterns(case, option)
        elif isinstance(pattern, ast.MatchValue) and case.guard is None:
            yield self.check.constant(pattern.value, "", "a pattern")
        else:
            message = "a pattern must be integer or string literals, with no `if`"
            raise self.source.error(pattern, message, 'list every token: case 1 | 2, or case "add"')

    def _arm(self, case: ast.match_case, values: Any) -> Arm:
        before = set(self.scope)
        self.changes = last_changes(case.body)
        groups = self._logical_lines(case.body)
        first_line: list[ast.stmt] = []
        while groups and not any(isinstance(n, ast.AnnAssign | ast.Pass) for n in first_line):
            node = groups[0][0]
            if isinstance(node, ast.For | ast.If | ast.Match) or _is_blank(node):
                message = "a case begins with the rest of the matched token's line"
                raise self.source.error(node, message, "write `pass` first if the line ends there")
            first_line += groups.pop(0)
        fields, remarks = self._line(first_line)
        line = case.pattern.lineno
        due = self._due(remarks, before, len(self.constraints.placed), line)
        body = self.block([node for group in groups for node in group])
        return Arm(values, fields, (*remarks, *due, *body), line)

    def _branch_parsers(self, node: ast.stmt, count: int) -> list["Parser"]:
        if count > MAX_BRANCHES:
            message = f"there are more than {MAX_BRANCHES} branches"
            raise self.source.error(node, message, "merge those that read the same")
        return [self._nested(node, conditional=True) for _ in range(count)]

    def _merge(self, node: ast.stmt, parsers: list["Parser"], bodies: list[Block]) -> None:
        """After the branches, a name has the type that covers them all."""
        read = {name for body in bodies for name in field_names(body)}
        ended = {name for parser in parsers for name in parser.states} | self.scope.keys()
        for name in dict.fromkeys(n for p in parsers for n in p.scope if n not in ended):
            types: list[Type] = [p.scope[name].type for p in parsers if name in p.scope]
            kind = all_joined(types)
            kinds = dict.fromkeys(map(str, types))
            if kind is None or (name in read and len(kinds) > 1):
                message = f"'{name}' has different types in the branches: {' and '.join(kinds)}"
                raise self.source.error(node, message, "give each type a name of its own")
            declared = {len(f.loops) for f in self.fields if f.name == name}
            if len(declared) > 1 or (
                name in read and sum(name in field_names(b) for b in bodies) < len(types)
            ):
                message = f"'{name}' is declared in different ways in the branches"
                raise self.source.error(node, message, "give each a name of its own")
            if len(types) < len(parsers) and kind.kind in ("tuple", "set"):
                continue  # it has no stand-in for "not read", so it ends with its branch
            self.scope[name] = named(name, kind if len(types) == len(parsers) else or_unread(kind))


def _arity(node: ast.expr) -> int:
    return len(node.args) + len(node.keywords) if isinstance(node, ast.Call) else 0


def _is_blank(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and callee(node.value) == "blank" and not _arity(node.value)
