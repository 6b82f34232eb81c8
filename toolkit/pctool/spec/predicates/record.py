"""All that pctool knows of a predicate: its type, check, wording, drawing and mutation."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pctool.spec.syntax.expressions import Constant, Expr
from pctool.spec.syntax.signature import LIST_NEEDS, Signature

Columns = list[list[int]]
Check = TypeVar("Check", bound=Callable[..., bool])


@dataclass(frozen=True)
class Items:
    """The items of a list, or of several lists taken as tuples."""

    unique: bool = False
    ordered: bool = False
    consecutive: bool = False  # they are the numbers from the argument `start` on


@dataclass(frozen=True)
class Edges:
    """Two lists of vertices: the `n` numbers from `start` on, if there is an argument `n`."""

    spanning: bool = False  # they join all the vertices
    fewest: bool = False  # there are n - 1; with an argument `root`, they lead away from it
    acyclic: bool = False  # they are directed, and have no cycle
    two_sided: bool = False
    plain: bool = False  # none is a loop, and none repeats
    path: bool = False  # they lead from the argument `s` to `t`


@dataclass(frozen=True)
class Polygon:
    """Two lists of coordinates, of an outline that never touches itself."""

    bulging: bool = False  # it turns the same way at every corner


@dataclass(frozen=True)
class Letters:
    brackets: bool = False  # they pair up
    pattern: bool = False  # they fit the argument `regex`


# What the generator, the mutator and the report's pictures know how to build.
Shape = Items | Edges | Polygon | Letters


class Phrases(Protocol):
    """A call's arguments as a statement writes them, by the names of their parameters."""

    @property
    def claim(self) -> "Claim": ...

    def formula(self, parameter: str, /) -> str:
        """Such as `$n - 1$`."""

    def tex(self, parameter: str, /) -> str:
        """A whole list or a value, without the dollar signs."""

    def code(self, parameter: str, /) -> str:
        """A constant string, verbatim."""

    def elements(self) -> str:
        """The typical element of the call's lists, such as `$(u_i, v_i)$`."""


@dataclass(frozen=True)
class Predicate:
    """`draw` and `repair` work on whole numbers, with a column for each list.

    Both also get the other arguments' values, by name. `draw(rng, size, ranges)` makes columns
    where no shape says how. `repair(columns)` gives the nearest that pass, and may drop rows.
    """

    name: str
    signature: Signature
    check: Callable[..., bool]
    wording: Callable[[Phrases], str]
    shape: Shape | None
    draw: Callable[..., Columns] | None
    repair: Callable[..., Columns] | None
    same_as: str | None  # in the plain language, for starters that branch on it
    cost: int  # in steps an item, roughly as measured


@dataclass(frozen=True)
class Claim:
    """One call of a predicate."""

    predicate: Predicate
    args: dict[str, Expr]  # by parameter, without those that are absent
    lists: tuple[Expr, ...]  # the arguments that are lists or strings

    @property
    def shape(self) -> Shape | None:
        return self.predicate.shape

    @property
    def scalars(self) -> dict[str, Expr]:
        """The arguments that are not in `lists`."""
        signature = self.predicate.signature
        needs = dict(zip(signature.names, signature.needs, strict=True))
        return {name: arg for name, arg in self.args.items() if needs[name] not in LIST_NEEDS}

    @property
    def directed(self) -> bool:
        return self.flag("directed") or (isinstance(self.shape, Edges) and self.shape.acyclic)

    def flag(self, parameter: str) -> bool:
        """Whether an argument is plainly True."""
        given = self.args.get(parameter)
        return isinstance(given, Constant) and given.data is True


PREDICATES: dict[str, Predicate] = {}


def predicate(
    parameters: str,
    wording: Callable[[Phrases], str],
    shape: Shape | None = None,
    *,
    draw: Callable[..., Columns] | None = None,
    repair: Callable[..., Columns] | None = None,
    same_as: str | None = None,
    cost: int = 2,
) -> Callable[[Check], Check]:
    """Register a check under its own name and defaults. `parameters` is as in a `Signature`."""

    def register(check: Check) -> Check:
        own = list(inspect.signature(check).parameters.values())
        pairs = zip(Signature(parameters).names, own, strict=True)
        defaults = {name: one.default for name, one in pairs if one.default is not one.empty}
        signature = Signature(parameters, defaults, own[0].kind is own[0].VAR_POSITIONAL)
        PREDICATES[check.__name__] = Predicate(
            check.__name__, signature, check, wording, shape, draw, repair, same_as, cost
        )
        return check

    return register


def same_length(*lists: Sequence[Any]) -> None:
    if len({len(items) for items in lists}) > 1:
        raise ValueError("its lists differ in length")
