"""Inputs that are built for a purpose, where no feedback leads to them step by step."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.languages.programs import Program
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.feedback.answers import LONGEST
from pctool.fuzz.feedback.targets import Hunter
from pctool.fuzz.loop import Loop
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.suite.found import FoundTests
from pctool.inputs.collisions import Hash, guessed_hashes

_COLLISION_PARENTS = 12
_SMALLEST_BLOCK, _LARGEST_BLOCK, _VALUES_PER_BLOCK, _SEAM_TRIES = 16, 5_000, 8, 4
_MOST_BYTES_TO_SOLVE = 2_500_000
_NEARLY = 0.7


class Attacks:
    def __init__(
        self,
        loop: Loop,
        maker: Maker,
        hunter: Hunter,
        found: FoundTests,
        run: Callable[[Sequence[Entry], Scale], object],
    ) -> None:
        self._loop, self._maker, self._hunter, self._found = loop, maker, hunter, found
        self._run = run
        self._guesses: dict[str, list[tuple[Hash, ...]]] = {}

    def hashes(self) -> list[list[tuple[Hash, ...]]]:
        """For each wrong survivor that may hash, the guesses that are yet to be tried."""
        programs = self._survivors()
        for program in programs:
            if program.name not in self._guesses:
                source = program.files[program.entry]
                self._guesses[program.name] = guessed_hashes(source, _constants(source))
        return [guesses for program in programs if (guesses := self._guesses[program.name])]

    def collisions(self, rng: Random, count: int) -> None:
        names = [program.name for program in self._survivors()]
        parents = self._loop.corpus.pick(rng, Scale.SMALL, _COLLISION_PARENTS, names)
        for guesses in self.hashes():
            turn, guesses[:] = guesses[:count], guesses[count:]
            made = [self._maker.with_collision(rng, parents, hashes) for hashes in turn]
            self._run([entry for entries in made for entry in entries], Scale.MEDIUM)

    def blocks(self) -> list[int]:
        """The numbers in the wrong survivors' sources that may be the size of a block."""
        numbers = {n for each in self._survivors() for n in _constants(each.files[each.entry])}
        longest = max((test.input.size for test in self._found.entries()), default=0)
        most = min(_LARGEST_BLOCK, longest // (4 * _VALUES_PER_BLOCK))
        return sorted(n for n in numbers if _SMALLEST_BLOCK <= n <= most)

    def seams(self, rng: Random, count: int) -> None:
        """The default plan's pure shapes, a few blocks long, and broken where the blocks meet."""
        if blocks := self.blocks():
            block = rng.choice(blocks)
            presets = self._maker.presets(rng, _VALUES_PER_BLOCK * block)
            parents = self._maker.make(rng.sample(presets, min(count, len(presets))))
            made = self._maker.at_seams(rng, parents, block, _SEAM_TRIES)
            self._run(made, Scale.MEDIUM if block < Scale.MEDIUM else Scale.LARGE)

    def lacks_large_answers(self) -> bool:
        """Whether some class of answer has been seen only on inputs far shorter than others."""
        lengths: dict[str, float] = {}
        for scale in Scale if self._maker.can_mutate else ():
            for (_, title), (score, _) in self._loop.corpus.records(scale).items():
                if title.startswith(LONGEST):
                    lengths[title] = max(score, lengths.get(title, 0))
        return min(lengths.values(), default=0) < _NEARLY * max(lengths.values(), default=0)

    def rare_answer(self, rng: Random, _: int) -> None:
        """In a large test, a comparison that never came out equal is made to."""
        tests = [test for test in self._found.entries() if test.input.size < _MOST_BYTES_TO_SOLVE]
        if tests:
            [parent] = rng.choices(tests, [test.length**2 + 1 for test in tests])
            if operands := self._loop.operands_of(parent):
                self._run(self._maker.solved(rng, parent, operands), Scale.FULL)

    def _survivors(self) -> list[Program]:
        solutions = (target.solution for target in self._hunter.hunted if self._maker.guide)
        return list({s.name: s.program for s in solutions if s.role == "wrong"}.values())


_constants = cache(constants_in)
