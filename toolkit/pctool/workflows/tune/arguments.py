"""The parameters declared by flags, and the command line that carries their values."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from pctool.base.errors import UserError, suggest
from pctool.base.parameters import Parameter, Value
from pctool.search.space import as_number

_NAME = r"[A-Za-z_][\w/.-]*"
_PLACEHOLDER = re.compile(rf"\{{({_NAME})\}}")
_BUILT_IN = ("input", "seed")
_FORMS = "write k=1:100, t=0.0:1.0, rate=1e-6:1.0:log, mode=fast,slow or k=7"


def parse_parameters(flags: Sequence[str]) -> tuple[Parameter, ...]:
    parameters: dict[str, Parameter] = {}
    for flag in flags:
        parameter = _parse_parameter(flag)
        if parameter.name in parameters:
            raise _fault(flag, f"{parameter.name} is declared twice", "keep one of them")
        parameters[parameter.name] = parameter
    return tuple(parameters[name] for name in sorted(parameters))


def _parse_parameter(flag: str) -> Parameter:
    name, _, text = (part.strip() for part in flag.partition("="))
    if not re.fullmatch(_NAME, name) or not text:
        raise _fault(flag, "expected NAME=VALUES", _FORMS)
    if name in _BUILT_IN:
        raise _fault(flag, f"{{{name}}} has a meaning of its own", "choose another name")
    if "," not in text and (":" in text or re.fullmatch(r"-?\d[\d.]*(\.\.|-)-?[\d.]+", text)):
        return _parse_range(flag, name, [part.strip() for part in text.split(":")])
    words = [word.strip() for word in text.split(",")]
    if not all(words):
        raise _fault(flag, "one of the choices is empty", _FORMS)
    return Parameter(name, "choice", choices=tuple(dict.fromkeys(map(typed, words))))


def typed(word: Value) -> Value:
    """A number where that gives back the same word: 200 is one, and 007 is not."""
    number = as_number(word)
    return number if number is not None and str(number) == word else word


def _parse_range(flag: str, name: str, parts: list[str]) -> Parameter:
    log = parts[-1] == "log"
    ends = parts[:-1] if log else parts
    numbers = [number for end in ends if (number := as_number(end)) is not None]
    if len(ends) != 2 or len(numbers) != 2:
        raise _fault(flag, "a range is two numbers with a colon between", _FORMS)
    low, high = numbers
    if high < low:
        remedy = f"put the smaller bound first: {name}={ends[1]}:{ends[0]}"
        raise _fault(flag, "the range is empty", remedy)
    if log and low <= 0:
        raise _fault(flag, "a log scale needs a range above 0", "raise the lower bound")
    if all(
        "." not in end and number == int(number) for end, number in zip(ends, numbers, strict=True)
    ):
        return Parameter(name, "int", int(Decimal(ends[0])), int(Decimal(ends[1])), log=log)
    return Parameter(name, "float", low, high, log=log)


def _fault(flag: str, message: str, remedy: str) -> UserError:
    return UserError(None, f"--param {flag}: {message}", remedy)


@dataclass(frozen=True)
class Template:
    """The words of --args. Unless they place a parameter, values follow as `-P<name> <value>`."""

    words: tuple[str, ...]

    @property
    def names(self) -> set[str]:
        return {name for word in self.words for name in _PLACEHOLDER.findall(word)}

    @property
    def uses_protocol(self) -> bool:
        return self.names.issubset(_BUILT_IN)

    def fill(self, values: Mapping[str, Value], seed: int, input_path: str) -> tuple[str, ...]:
        known = {**values, "seed": seed, "input": input_path}
        words = [_PLACEHOLDER.sub(lambda match: str(known[match[1]]), w) for w in self.words]
        if self.uses_protocol:
            for name, value in (*values.items(), ("seed", seed)):
                words += [f"-P{name}", str(value)]
        return tuple(words)


def parse_template(text: str, parameters: Sequence[Parameter], has_inputs: bool) -> Template:
    try:
        template = Template(tuple(shlex.split(text)))
    except ValueError as error:
        raise UserError(None, f"--args: {str(error).lower()}", "check its quotes") from None
    declared = [parameter.name for parameter in parameters]
    for name in sorted(template.names.difference(declared, _BUILT_IN)):
        remedy = f"add --param {name}=LOW:HIGH, or {suggest(name, [*declared, *_BUILT_IN])}"
        raise UserError(None, f"--args: {{{name}}} is not a parameter", remedy)
    unplaced = [name for name in declared if name not in template.names]
    if unplaced and not template.uses_protocol:
        raise UserError(
            None, f"--args has no place for {unplaced[0]}", f"add {{{unplaced[0]}}} to it"
        )
    if "input" in template.names and not has_inputs:
        raise UserError(
            None, "--args has {input}, but there is no input file", "list some after the program"
        )
    return template
