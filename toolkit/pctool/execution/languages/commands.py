"""What the words of a command, or of a script, name."""

import glob
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

_OPTION = re.compile(r"^(?:-[A-Za-z]+|@)(?=/)")
_BEFORE_OUTPUT = ("-o", "-d", ">", ">>", "tee", "touch", "-MF")
_VARIABLE = re.compile(r"\$[{(]?(\w+)")


def words_of_script(text: str) -> list[str]:
    words: list[str] = []
    for line in text.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words += list(lexer)
        except ValueError:  # a quotation that goes on over several lines
            words += line.split()
    return words


def split_further(words: Sequence[str]) -> list[str]:
    """With what a shell would make of them, as in `sh -c "g++ $FLAGS ..."`."""
    found = []
    for word in words:
        found.append(filled := os.path.expandvars(word) if "$" in word else word)
        if " " in filled:
            found += map(os.path.expandvars, words_of_script(filled))
    return found


def variables_in(words: Sequence[str]) -> list[str]:
    return _VARIABLE.findall(" ".join(words))


def paths_in(words: Sequence[str]) -> Iterator[Path]:
    """The absolute paths that exist. A relative one can only lead into the build's own folder."""
    for before, word in zip(("", *words), words, strict=False):
        if "/" not in word or "\0" in word or before in _BEFORE_OUTPUT:
            continue
        for piece in dict.fromkeys((word, word.partition("=")[2], *re.split("[:=,;]", word))):
            name = _OPTION.sub("", piece)
            name = f"{Path.home()}{name[1:]}" if name.startswith("~/") else name
            if name.startswith("/") and os.access(name, os.R_OK):
                yield Path(os.path.normpath(name))
            elif name.startswith("/") and "*" in Path(name).name:
                yield from sorted(
                    Path(name).parent.glob(
                        glob.escape(Path(name).name).replace("[*]", "*").replace("**", "*")
                    )
                )


def option_values(words: Sequence[str], options: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each of these options with its value, whether written -Ivalue or -I value."""
    for word, following in zip(words, (*words[1:], ""), strict=False):
        if option := next(filter(word.startswith, options), None):
            yield option, word.removeprefix(option) or following
