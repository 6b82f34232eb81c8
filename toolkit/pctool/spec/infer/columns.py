"""The narrowest natural type for the tokens that were seen in one field of a draft."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pctool.spec.infer.form import DECIMAL, INTEGER
from pctool.spec.infer.source import number_source, quoted, set_source, with_whole_alphabets

_FEW = 6
_ANY_COUNT, _ANY_DIGITS = 10**9, 19


@dataclass
class Column:
    is_text: bool = False
    seen: int = 0
    some: set[str] = field(default_factory=set)  # all its tokens, while they are few
    chars: set[str] = field(default_factory=set)
    lengths: set[int] = field(default_factory=set)
    is_numeric: bool = True
    ends: list[Decimal] = field(default_factory=list)
    digits: int = 0
    # The counts that no value has exceeded, each with its values at which one has equalled it.
    ceilings: dict[str, set[int]] | None = None
    widths: set[str] | None = None  # the counts that every length has equalled

    def observe(self, tokens: Sequence[str], counts: Mapping[str, int]) -> None:
        """Note the tokens of one test or case, whose earlier counts are given."""
        if not tokens:
            return
        self.seen += len(tokens)
        distinct = set(tokens)
        lengths = set(map(len, distinct))
        if len(self.some) <= _FEW:
            self.some |= distinct
        self.chars.update("".join(distinct))
        self.lengths |= {min(lengths), max(lengths)}
        equal = {name for name, count in counts.items() if lengths == {count}}
        self.widths = equal if self.widths is None else self.widths & equal
        whole = self.is_numeric and all(map(INTEGER, distinct))
        self.is_numeric = whole or (self.is_numeric and all(map(DECIMAL, distinct)))
        if self.is_numeric:
            if not whole:
                self.digits = max(self.digits, *(len(t.partition(".")[2]) for t in distinct))
            self._observe_numbers(list(map(Decimal, distinct)), counts)

    def _observe_numbers(self, values: list[Decimal], counts: Mapping[str, int]) -> None:
        top = max(values)
        self.ends = [min(*values, *self.ends, top), max([top, *self.ends])]
        before = {name: set() for name in counts} if self.ceilings is None else self.ceilings
        self.ceilings = {
            name: met | ({counts[name]} if top == counts[name] and len(met) < 2 else set())
            for name, met in before.items()
            if name in counts and top <= counts[name]
        }

    @property
    def is_number(self) -> bool:
        is_grid = bool(self.widths) and len(self.lengths) > 1 and max(self.lengths) > 3
        return bool(self.ends) and self.is_numeric and not is_grid and not self.is_text

    @property
    def is_whole(self) -> bool:
        return self.is_number and not self.digits

    @property
    def ceiling(self) -> str | None:
        """A count that plainly is the upper bound: it was met at two different values."""
        met = (name for name, values in (self.ceilings or {}).items() if len(values) > 1)
        return next(met, None) if self.is_whole else None

    def type_source(self, is_count: bool) -> str:
        if not self.seen:
            return "int(0, 0)"
        if self.is_number:
            low, high = (number_source(format(end, "f")) for end in self.ends)
            if self.digits:
                return f"float({low}, {high}, digits={self.digits})"
            return f"int({low}, {high if is_count else self.ceiling or high})"
        return self._string_source(min(self.lengths), max(self.lengths))

    def unbounded_source(self, is_count: bool) -> str:
        """The same kind of token, of any size."""
        if not self.seen:
            return f"word(1, {_ANY_COUNT})"
        if not self.is_number:
            return self._string_source(int(not self.is_text), _ANY_COUNT)
        most = f"10**{max(_ANY_DIGITS, *self.lengths)}"
        if self.digits:
            return f"float(-{most}, {most}, digits={self.digits})"
        return f"int(0, {_ANY_COUNT})" if is_count else f"int(-{most}, {most})"

    def _string_source(self, low: int, high: int) -> str:
        charset = quoted(set_source(with_whole_alphabets(self.chars, 5)))
        shortest, longest = min(self.lengths), max(self.lengths)
        if self.is_text:
            return f"text({low}, {high}, {charset})"
        if longest == 1:
            return f"char({charset})"
        if self.widths and shortest < longest:
            return f"word({min(self.widths)}, {min(self.widths)}, {charset})"
        if 1 < len(self.some) <= _FEW and self.seen >= 5 * len(self.some) and longest <= 20:
            return f"oneof({', '.join(map(quoted, sorted(self.some)))})"
        return f"word({low}, {high}, {charset})"
