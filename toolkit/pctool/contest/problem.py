"""One problem's folder. Each part is loaded when it is first needed."""

import json
from collections.abc import Mapping, Sequence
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
from pctool.contest.per_test import input_settings
from pctool.contest.solutions import Solution, load_solutions, named
from pctool.contest.stub import Stub, function_from
from pctool.contest.suite.lock import LOCK_NAME, Lock, load_lock
from pctool.contest.suite.tests import Test, list_tests
from pctool.execution.jobs import Checker, InputSettings, Interactor, Limits
from pctool.execution.languages.definitions import Languages, stock, untrusted, with_overrides
from pctool.execution.languages.programs import Program, load_program

if TYPE_CHECKING:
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

    @property
    def label(self) -> str:
        return f"{self.number} {self.config.name}"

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

    @property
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
        return load_solutions(self.path / "solutions", self.languages)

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
            per_input = self._per_input("checker", config)
            return replace(checker, max_score=config.max_score, per_input=per_input)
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
        per_input = self._per_input("interactor", config)
        return Interactor(program, config.protocol, tuple(config.args), config.max_score, per_input)

    def _per_input(
        self, key: str, config: CheckerConfig | InteractorConfig
    ) -> tuple[InputSettings, ...]:
        tests = self.tests() if config.per_test else []
        return input_settings(config, tests, self.input_bytes, self.locate(key, "per_test"))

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
        return list_tests(self.path)

    def lock(self) -> Lock:
        """To read. Changes go through `suite.editing`."""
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
