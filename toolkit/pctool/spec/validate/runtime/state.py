"""The sets, multisets, stacks, queues and union-finds of a spec.

There is a method for each action and each query, of the same name. All but `items` take constant
or logarithmic time, amortized.
"""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Iterable
from typing import Any

from pctool.spec.validate.runtime.numerals import brief


class Impossible(ValueError):
    """An action or a query that the state does not allow."""


class _Reversed:
    def __init__(self, member: Any) -> None:
        self.member = member

    def __lt__(self, other: _Reversed) -> Any:
        return other.member < self.member


class Multiset:
    def __init__(self, name: str, members: Iterable[Any] = ()) -> None:
        self.name = name
        self.clear()
        for member in members:
            self.add(member)

    def clear(self) -> None:
        self.counts: dict[Any, int] = {}
        self.length = 0
        # Heaps, each begun by the first `min` or `max`. They may hold members that have left.
        self.rising: list[Any] = []
        self.falling: list[_Reversed] = []

    def add(self, member: Any) -> None:
        count = self.counts[member] = self.counts.get(member, 0) + 1
        self.length += 1
        if self.rising and count == 1:
            heapq.heappush(self.rising, member)
        if self.falling and count == 1:
            heapq.heappush(self.falling, _Reversed(member))

    def remove(self, member: Any) -> None:
        count = self.counts.get(member)
        if not count:
            raise Impossible(f"{brief(member)} is not in {self.name}")
        if count > 1:
            self.counts[member] = count - 1
        else:
            del self.counts[member]
        self.length -= 1

    def discard(self, member: Any) -> None:
        if member in self.counts:
            self.remove(member)

    def __len__(self) -> int:
        return self.length

    def has(self, member: Any) -> bool:
        return member in self.counts

    def count(self, member: Any) -> int:
        return self.counts.get(member, 0)

    def items(self) -> list[Any]:
        return [member for member in sorted(self.counts) for _ in range(self.counts[member])]

    def min(self) -> Any:
        self.require_members()
        self.rising = self.rising or sorted(self.counts)
        while self.rising[0] not in self.counts:
            heapq.heappop(self.rising)
        return self.rising[0]

    def max(self) -> Any:
        self.require_members()
        self.falling = self.falling or list(map(_Reversed, sorted(self.counts, reverse=True)))
        while self.falling[0].member not in self.counts:
            heapq.heappop(self.falling)
        return self.falling[0].member

    def require_members(self) -> None:
        if not self.length:
            raise Impossible(f"{self.name} is empty")


class Set(Multiset):
    def add(self, member: Any) -> None:
        if member not in self.counts:
            super().add(member)


class Stack(Multiset):
    end = -1  # of `order`, where members leave

    def clear(self) -> None:
        super().clear()
        self.order: deque[Any] = deque()  # oldest first

    def add(self, member: Any) -> None:
        super().add(member)
        self.order.append(member)

    def top(self) -> Any:
        self.require_members()
        return self.order[self.end]

    def pop(self) -> None:
        self.remove(self.top())
        del self.order[self.end]

    def items(self) -> list[Any]:
        return list(self.order)


class Queue(Stack):
    end = 0


class UnionFind:
    """Only the vertices that were joined take room, as `n` may be huge."""

    def __init__(self, name: str, n: int, start: int = 1) -> None:
        if n < 0:
            raise Impossible(f"{name} can't have {brief(n)} vertices")
        self.name, self.start, self.stop = name, start, start + n
        self.components = n
        self.parents: dict[int, int] = {}
        self.sizes: dict[int, int] = {}

    def find(self, vertex: int) -> int:
        """The least vertex of its component."""
        if not self.start <= vertex < self.stop:
            ends = f"{brief(self.start)} to {brief(self.stop - 1)}"
            raise Impossible(f"{brief(vertex)} is not among the vertices of {self.name}, {ends}")
        parents = self.parents
        while vertex in parents:
            above = parents[vertex]
            parents[vertex] = above = parents.get(above, above)
            vertex = above
        return vertex

    def union(self, u: int, v: int) -> None:
        low, high = sorted((self.find(u), self.find(v)))
        if low != high:
            self.parents[high] = low
            self.sizes[low] = self.sizes.get(low, 1) + self.sizes.pop(high, 1)
            self.components -= 1

    def same(self, u: int, v: int) -> bool:
        return self.find(u) == self.find(v)

    def size(self, vertex: int) -> int:
        return self.sizes.get(self.find(vertex), 1)

    def __len__(self) -> int:
        return self.components
