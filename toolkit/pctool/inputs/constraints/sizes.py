"""How large an input is, as an expression in its sizes, and how large it may get."""

from dataclasses import dataclass
from functools import lru_cache

from pctool.inputs.rows.steps import Block, Choice, Number, Repeat, Step, String, Symbol
from pctool.inputs.rows.values import evaluate, rounded
from pctool.spec.analysis.algebra import combine, plus, times, trend
from pctool.spec.syntax.expressions import Expr, literal
from pctool.spec.syntax.types import UNBOUNDED

# In bytes. A file may hold the largest single case up to the first, and otherwise the second.
MOST_BYTES = 50 * 10**6
_USUAL_BYTES = 4 * 10**6
MOST_FORCED_BYTES = 200 * 10**6  # where the spec or `params` allow no less


@dataclass(frozen=True)
class Costs:
    """Measures in bytes at the widest, or in values, where each character is one."""

    counts_values: bool

    def split(self, block: Block) -> tuple[Expr, list[Step]]:
        """The cost that a block's own values decide, and the steps whose cost varies within."""
        varying = [step for step in block.steps if self.varies(step)]
        plain = [(1, self._plain(step)) for step in block.steps if not self.varies(step)]
        return combine(plain), varying

    def parts(self, block: Block) -> list[Expr]:
        """The costs that grow with the sizes, summed where the same sizes decide them."""
        found: dict[frozenset[str], Expr] = {}
        for cost in (self._plain(step) for step in block.steps if not self.varies(step)):
            if cost.names:
                found[cost.names] = plus(found.get(cost.names, literal(0)), cost)
        return list(found.values())

    def varies(self, step: Step) -> bool:
        if isinstance(step, Choice):
            return any(v or c.names for c, v in map(self.split, step.blocks))
        if isinstance(step, Repeat):
            cost, varying = self.split(step.body)
            return bool(varying or cost.names & step.inner)
        return False

    def largest(self, block: Block, one_case: bool = False) -> int:
        total = 0
        for step in block.steps:
            if isinstance(step, Repeat):
                rounds = 1 if one_case and step.is_cases else max(0, step.count.span.high)
                total += rounds * max(1, self.largest(step.body))
            elif isinstance(step, Choice):
                total += max(map(self.largest, step.blocks))
            else:
                total += self._plain(step).span.high
        return min(total, UNBOUNDED)

    def _plain(self, step: Step) -> Expr:
        if isinstance(step, Repeat):
            return times(
                step.count, self.split(step.body)[0] if self.largest(step.body) else literal(1)
            )
        if isinstance(step, Choice):
            return literal(max(map(self.largest, step.blocks)))
        if isinstance(step, String):
            return step.fixed_length or step.length
        if isinstance(step, Number):
            if step.label.startswith("len("):
                return literal(int(not self.counts_values))
            span = step.unknown.span
            bits = (max(-span.low, span.high) * step.scale).bit_length()
            return literal(1 if self.counts_values else bits * 3 // 10 + 2)
        if isinstance(step, Symbol):
            return literal(1 if self.counts_values else max(len(str(v)) for v in step.values) + 1)
        return literal(0)


@lru_cache(maxsize=1024)
def loop_bytes(loop: Repeat) -> int:
    """Of the numbers and symbols that each round has, at their widest; at least 1."""
    tokens = tuple(step for step in loop.body.steps if isinstance(step, Number | Symbol))
    return max(1, Costs(False).largest(Block(tokens)))


def least_bytes(block: Block, least: dict[str, int] | None = None) -> int:
    """About the size of a propagated block's smallest input, with each number at its widest.

    `least` has the least value of each earlier number.
    """
    known, total = dict(least or {}), 0

    def lowest(expr: Expr) -> int:
        if not all(name in known and trend(expr, name) == 1 for name in expr.names):
            return expr.span.low
        return rounded(evaluate(expr, known), True)

    for step in block.steps:
        if isinstance(step, Repeat):
            rounds = max(0, lowest(step.count))
            middle = {step.position.name: rounds // 2}
            total += rounds * max(1, least_bytes(step.body, known | middle))
        elif isinstance(step, Choice):
            total += min(least_bytes(inner, known) for inner in step.blocks)
        elif isinstance(step, String):
            total += known[step.length.name]
        else:
            total += Costs(False).largest(Block((step,)))
        if isinstance(step, Number) and not step.digits:
            known[step.name] = max(lowest(fact.expr) for fact in step.lows)
    return total


def default_budget(block: Block) -> int:
    """The most bytes in a file, unless a plan's restrictions need more."""
    largest = Costs(False).largest(block, one_case=True)
    return max(largest, _USUAL_BYTES) if largest <= MOST_BYTES else _USUAL_BYTES
