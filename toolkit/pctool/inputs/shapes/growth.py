"""The part of an input that a rule grows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.layout import Axis, Column, Graph, Layout, Path
from pctool.inputs.mutate.row_edits import keep_rows, run_of, set_count
from pctool.spec.validate.document import Document


@dataclass(frozen=True)
class Growth:
    layout: Layout
    document: Document
    path: Path  # of the one case that grows, if the format has cases
    axes: Sequence[Axis]
    dice: Dice
    graph: Graph | None  # if the rule is to see one

    def length(self, axis: Axis) -> int:
        return axis.length(self.document, self.path)

    def rows(self, axis: Axis, order: Sequence[int]) -> None:
        if axis.members:
            keep_rows(self.document, axis, self.path, order)
        else:
            set_count(self.document, axis, self.path, len(order))

    def read(self, column: Column) -> list[int]:
        return run_of(column, self.document, self.path)

    def write(self, column: Column, numbers: Sequence[int]) -> None:
        runs = column.runs(self.document, self.path)
        if len(runs) == 1 and len(column.read(runs[0])) == len(numbers):
            column.write(runs[0], numbers)

    def labels(self) -> list[tuple[Axis, Column]]:
        return [(axis, column) for axis in self.axes for column in axis.labels]

    def numbers(self) -> list[Column]:
        """The columns of this case that are neither labels nor letters."""
        labels = {column for _, column in self.labels()}
        plain = (c for c in self.layout.columns if c.options is None and c not in labels)
        return [column for column in plain if column.depth == len(self.path)]


Rule = Callable[[Growth, int], None]  # given about how many times larger the input is to be
