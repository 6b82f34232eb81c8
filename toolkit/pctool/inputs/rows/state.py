"""A spec's containers, with two more abilities: to pick a member, and to take a change back."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from pctool.inputs.rows.steps import Member
from pctool.inputs.rows.values import FAILURES, Values, evaluate
from pctool.spec.syntax.expressions import Expr, Query
from pctool.spec.validate.runtime.state import Multiset, Queue, Set, Stack, UnionFind

# The calls that undo each change so far, so that a round which fails can be made again.
Journal = list[tuple[Callable[[Any], Any], Any]]

POOL = "member__pool"  # among the values that a field reads: its pool, if that is a list
PICKS = ("random", "oldest", "newest", "least", "greatest")


def roll_back(journal: Journal, length: int) -> None:
    while len(journal) > length:
        undo, argument = journal.pop()
        undo(argument)


def new_container(kind: str, name: str, journal: Journal, *args: Any) -> "Members | Components":
    if kind == "union_find":
        return Components(name, journal, *args)
    kinds = {"multiset": Members, "set": _Set, "stack": _Stack, "queue": _Queue}
    return kinds[kind](name, journal, *args)


def member_of(member: Member, values: Values, which: str, real: Callable[[], float]) -> Any:
    """A value for a field from its pool, or None if that is empty."""
    whole = whole_member(member.pool, values, which, real)
    return whole if member.place is None or whole is None else whole[member.place]


def whole_member(pool: Expr, values: Values, which: str, real: Callable[[], float]) -> Any:
    if isinstance(pool, Query) and pool.op == "items":
        return values[pool.state].pick(which, real)
    if isinstance(pool, Query) and pool.op == "same":
        with suppress(*FAILURES):
            items = values[pool.state].component(evaluate(pool.args[0], values) or 0)
            return items[int(real() * len(items))]
        return None
    items = values[POOL]
    return items[int(real() * len(items))] if items else None


class Members(Multiset):
    def __init__(self, name: str, journal: Journal, members: Iterable[Any] = ()) -> None:
        # Like the heaps, these two may hold members that have left. `pick` drops those it meets.
        self.by_age: deque[Any] = deque()
        self.in_any_order: list[Any] = []
        self.journal: Journal = []
        super().__init__(name, members)
        self.journal = journal

    def add(self, member: Any) -> None:
        self._restore(member)
        self.journal.append((self._withdraw, member))

    def remove(self, member: Any) -> None:
        self._withdraw(member)
        self.journal.append((self._restore, member))

    def clear(self) -> None:
        self.journal.append((vars(self).update, vars(self).copy()))
        self.by_age, self.in_any_order = deque(), []
        super().clear()

    def _restore(self, member: Any) -> None:
        Multiset.add(self, member)
        self.by_age.append(member)
        self.in_any_order.append(member)

    def _withdraw(self, member: Any) -> None:
        Multiset.remove(self, member)

    def pick(self, which: str, real: Callable[[], float]) -> Any:
        """One of `PICKS`, or None if there are no members."""
        if not self.length:
            return None
        if which in ("least", "greatest"):
            return self.min() if which == "least" else self.max()
        if which == "random":
            pool = self.in_any_order
            while pool[place := int(real() * len(pool))] not in self.counts:
                pool[place] = pool[-1]
                pool.pop()
            return pool[place]
        end = 0 if which == "oldest" else -1
        while self.by_age[end] not in self.counts:
            del self.by_age[end]
        return self.by_age[end]


class _Set(Set, Members):
    pass


class _Stack(Stack, Members):
    def add(self, member: Any) -> None:
        super().add(member)
        self.journal.append((self.order.__delitem__, -1))

    def pop(self) -> None:
        self.journal.append((self.order.append, self.top()))
        super().pop()


class _Queue(Queue, _Stack):
    def pop(self) -> None:
        self.journal.append((self.order.appendleft, self.top()))
        super().pop()


class Components(UnionFind):
    """It links the smaller component below the larger and shortens no path, so links can be cut."""

    def __init__(self, name: str, journal: Journal, n: int, start: int = 1) -> None:
        super().__init__(name, n, start)
        self.journal = journal
        self.links: dict[int, int] = {}
        self.vertices: dict[int, list[int]] = {}  # by root, the least first

    def _root(self, vertex: int) -> int:
        while vertex in self.links:
            vertex = self.links[vertex]
        return vertex

    def component(self, vertex: int) -> list[int]:
        if not self.start <= vertex < self.stop:
            super().find(vertex)  # It raises the error.
        root = self._root(vertex)
        return self.vertices.get(root) or [root]

    def find(self, vertex: int) -> int:
        return self.component(vertex)[0]

    def size(self, vertex: int) -> int:
        return len(self.component(vertex))

    def union(self, u: int, v: int) -> None:
        small, large = sorted((self.component(u), self.component(v)), key=len)
        if small[0] != large[0]:
            below, root = self._root(small[0]), self._root(large[0])
            self.journal.append((self._cut, (below, len(large), large[0])))
            self.links[below], self.vertices[root] = root, large
            large += small
            if small[0] < large[0]:
                large[0], large[-len(small)] = small[0], large[0]
            self.components -= 1

    def _cut(self, link: tuple[int, int, int]) -> None:
        below, size, least = link
        large = self.vertices[self.links.pop(below)]
        large[0] = least
        del large[size:]
        self.components += 1
