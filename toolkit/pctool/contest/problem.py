"""One problem's folder. Each part is loaded when it is first needed."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pctool.base.errors import Location, UserError, suggest
from pctool.base.files import digest_values
from pctool.base.text import clean_bytes, is_plain, read_bytes
from pctool.contest.config.keys import (
    CheckerConfig,
    InteractorConfig,
    LanguageConfig,
    ProblemConfig,
    ValidatorConfig,
)
from pctool.contest.config.schema import Locator
from pctool.contest.folders import visible_entries
from pctool.contest.graders import Kit, load_graders, load_kits
from pctool.contest.outputs import load_outputs
from pctool.contest.per_test import input_settings
from pctool.contest.solutions import Solution, load_solutions, named
from pctool.contest.stub import Stub, function_from
from pctool.contest.suite.order import in_order
from pctool.contest.suite.tests import Test, list_tests
from pctool.execution.jobs import Checker, InputSettings, Interactor, Limits
from pctool.execution.languages.definitions import Languages, stock, untrusted, with_overrides
from pctool.execution.languages.graders import Graders, with_grader
from pctool.execution.languages.programs import Program, load_program

if TYPE_CHECKING:
    from pctool.contest.suite.lock import Lock
    from pctool.spec.syntax.tree import Spec

SPEC_NAME = "input.spec"


@dataclass(frozen=True)
class Validator:
    program: Program
    config: ValidatorConfig


@dataclass(frozen=True, eq=False)
class Problem:
    path: Path
    number: int
    slug: str
    config: ProblemConfig  # with the contest's defaults
    locate: Locator  # where a key stands: locate("generate", 0, "kill")
    # Not called until it is needed, as it reads the other problems' files.
    contest_label: Callable[[], str] | None = None

    @cached_property
    def label(self) -> str:
        """What contestants call it, such as 3, C or C1."""
        return self.contest_label() if self.contest_label else self.config.label or str(self.number)

    @cached_property
    def spec(self) -> "Spec | None":
        from pctool.spec.parse.parser import load_spec

        return load_spec(self.path / SPEC_NAME) if (self.path / SPEC_NAME).exists() else None

    @cached_property
    def languages(self) -> Languages:
        """Every program of the problem is in one of these, which is how `sandbox` reaches it."""
        languages = languages_of(self.config.languages, self.locate)
        return untrusted(languages, self.path) if self.config.sandbox else languages

    @cached_property
    def stock_languages(self) -> Languages:
        """For programs that must work from their own files alone, as on a judge."""
        return {name: stock(language) for name, language in self.languages.items()}

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.config.time_limit, self.config.memory_limit, self.config.output_limit)

    @property
    def stub(self) -> Stub:
        return Stub(
            self.config.function or function_from(self.slug),
            self.config.returns.returns(),
            self.config.name,
            self.slug,
            self.config.java_class or f"Problem{self.number}",
        )

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        outputs = self.outputs if self.config.output_only else None
        found = load_solutions(self.path / "solutions", self.languages, outputs)
        return tuple(replace(each, program=self.graded(each.program)) for each in found)

    def graded(self, program: Program) -> Program:
        """Any solution as it is judged: with its language's grader, if the problem has graders."""
        return with_grader(program, self.graders) if self.config.grader else program

    @cached_property
    def graders(self) -> Graders:
        if self.config.grader == "files":
            return load_graders(self.path, self.languages, self.locate("grader"))
        return {language: kit.grader for language, kit in self.kits.items()}

    @cached_property
    def kits(self) -> Mapping[str, Kit]:
        """What contestants get of the graders, by language."""
        if self.config.grader != "derived":
            return load_kits(self.path, self.graders) if self.config.grader else {}
        if self.spec is None:
            message = f"a grader is derived from {SPEC_NAME}, and there is none"
            raise UserError(self.locate("grader"), message, "write it, or use `grader: files`")
        from pctool.rendering.graders.derived import derived_kits

        return derived_kits(self.spec, self.stub, self.languages, self.path)

    def outputs(self, path: Path, name: str, is_voter: bool = False) -> Program:
        """What a folder, a zip or a file hands in for an output-only problem."""
        tests, python = self.tests(), self.stock_languages["python"]
        return load_outputs(path, name, tests, python, self.limits, is_voter)

    @property
    def has_interaction(self) -> bool:
        """Whether a solution and the jury's program take turns: live, or from pass to pass."""
        return self.config.interactor is not None or self.config.passes > 1

    @property
    def judge_role(self) -> str:
        """The program that has the first word on an output."""
        return "interactor" if self.config.interactor else "checker"

    @property
    def writers(self) -> tuple[Solution, ...]:
        """Their programs; a writer may have several."""
        return tuple(solution for solution in self.solutions if solution.role == "writer")

    def solution(self, name: str, location: Location | None = None) -> Solution:
        return named(self.solutions, name, location)[0]

    @cached_property
    def checker(self) -> Checker:
        config = self.config.checker
        if config.program and config.protocol:
            program = self.program(
                config.program, self.locate("checker", "program"), args=_all_args(config)
            )
            checker = Checker("program", None, None, program, config.protocol, tuple(config.args))
            per_input = self._per_input(config)
            passes = 1 if self.config.interactor else self.config.passes
            return replace(checker, max_score=config.max_score, per_input=per_input, passes=passes)
        ignore_case = config.compare == "nocase"
        if config.float is not None:
            return Checker("float", config.float, config.float, ignore_case=ignore_case)
        if config.abs is not None or config.rel is not None:
            return Checker("float", config.abs, config.rel, ignore_case=ignore_case)
        return Checker(config.compare)

    @cached_property
    def interactor(self) -> Interactor | None:
        config = self.config.interactor
        if config is None:
            return None
        program = self.program(
            config.program, self.locate("interactor", "program"), args=_all_args(config)
        )
        per_input = self._per_input(config)
        interactor = Interactor(program, config.protocol, tuple(config.args), config.max_score)
        return replace(interactor, per_input=per_input, passes=self.config.passes)

    def _per_input(self, config: CheckerConfig | InteractorConfig) -> tuple[InputSettings, ...]:
        tests = self.tests() if config.per_test else []
        return input_settings(config, tests, self.input_bytes)

    @cached_property
    def validators(self) -> tuple[Validator, ...]:
        return tuple(
            Validator(
                self.program(
                    config.program, self.locate("validator", index), args=_all_args(config)
                ),
                config,
            )
            for index, config in enumerate(self.config.validator)
        )

    @cached_property
    def judging_digest(self) -> str:
        """Of the checker and the interactor: an agreement holds only under the same ones."""
        interactor = self.config.interactor
        talker = self.interactor.program if self.interactor else None
        return digest_values(
            _settings(self.config.checker, self.checker.program),
            self.checker.program and self.checker.program.digest,
            interactor and _settings(interactor, talker),
            talker and talker.digest,
            *([self.config.passes] if self.config.passes > 1 else []),
        )

    def program(
        self, name: str, location: Location, folder: str = "", args: Sequence[str] = ()
    ) -> Program:
        """A program that problem.yaml names, in the problem's folder or in one below it."""
        path = self.path / folder / name.removeprefix(f"{folder}/")
        if not path.exists():
            known = [entry.name for entry in visible_entries(path.parent)]
            remedy = suggest(path.name, known) if known else "create it"
            raise UserError(location, f"{path.relative_to(self.path)} does not exist", remedy)
        return load_program(path, self.languages, name, args, with_data=True)

    def tests(self) -> list[Test]:
        """In judging order."""
        return in_order(list_tests(self.path), self.config.order)

    def lock(self) -> "Lock":
        """To read. Changes go through `suite.editing`."""
        from pctool.contest.suite.lock import LOCK_NAME, load_lock

        return load_lock(self.path / LOCK_NAME)

    def input_bytes(self, test: Test) -> bytes:
        """As programs and packages get it; the person's file is never rewritten."""
        data = clean_bytes(read_bytes(test.input_path), test.input_path)
        if test.is_typed and not is_plain(test.input_path) and self.spec is not None:
            from pctool.spec.validate.validator import tidy

            return tidy(self.spec, data)
        return data

    def answer_bytes(self, test: Test) -> bytes | None:
        path = test.answer_path()
        return None if path is None else clean_bytes(read_bytes(path), path)


def _settings(config: CheckerConfig | InteractorConfig, program: Program | None) -> object:
    """Without the folders of the files that its arguments name, which differ between checkouts."""
    text = json.dumps(config.model_dump(exclude_defaults=True))
    for file in program.outside if program else ():
        if file.kind == "argument":
            text = text.replace(json.dumps(str(file.path).removesuffix(file.name))[1:-1], "")
    return json.loads(text)


def _all_args(config: CheckerConfig | InteractorConfig | ValidatorConfig) -> list[str]:
    return [*config.args, *(word for entry in config.per_test for word in entry.args or ())]


def languages_of(configs: Mapping[str, LanguageConfig], locate: Locator) -> Languages:
    overrides: dict[str, dict[str, object]] = {}
    languages = with_overrides(overrides)
    for name, config in configs.items():
        # One at a time, so that an error points at its own language.
        overrides[name] = config.model_dump(exclude_none=True)
        languages = with_overrides(overrides, locate("languages", name))
    return languages
