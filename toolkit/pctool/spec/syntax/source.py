"""A spec's text: its syntax tree, its logical lines and comments, and errors located in it."""

import ast
import io
import keyword
import re
import string
import tokenize
import warnings
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import escape

MAX_SPEC_CHARACTERS = 100_000
_OWN_KEYWORDS = {"and", "assert", "elif", "else", "for", "if", "in", "not", "or", "pass"}
_FREE_KEYWORDS = sorted(set(keyword.kwlist) - _OWN_KEYWORDS - {"True", "False", "None"})
_FREE = "|".join(_FREE_KEYWORDS)
_DECLARED_KEYWORD = re.compile(rf"\b({_FREE})[ \t]*:[ \t]*\w+\(|\bmatch[ \t]+({_FREE})[ \t]*:")
_STRING_OR_WORD = re.compile(r"""#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+""")
_FORM = "a spec has Python's syntax, with lines like `n: int(1, 100); k: int(0, n)`"


class SpecError(UserError):
    default_code = "bad-spec"


class Source:
    """With `origin`, the text is one expression, typed at that place in another file."""

    def __init__(self, text: str, path: Path, origin: Location | None = None) -> None:
        self.path, self.origin = path, origin
        self.text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > MAX_SPEC_CHARACTERS:
            message = f"the spec is longer than {MAX_SPEC_CHARACTERS:,} characters"
            raise self.error_at(None, None, message, "shorten it")
        if stray := re.search(r"[\0\f\ud800-\udfff]", self.text):
            line = self.text.count("\n", 0, stray.start()) + 1
            message = f"the character {escape(stray[0])} can't be in a spec"
            raise self.error_at(line, None, message, "remove it, and save the file as UTF-8")
        self.lines = [line.encode() for line in self.text.split("\n")]
        self._logical: dict[int, int] = {}
        self._comments: dict[int, list[str]] = {}
        self.statements = self._parse()

    def _parse(self) -> list[ast.stmt]:
        text, real_names = self._with_keywords_renamed()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # "a\-z" is a fine set
                module = ast.parse(text)
                self._scan(text)
        except SyntaxError as error:
            message = escape(error.msg.split(";")[0])
            remedy = "write it as a power, like 10**5000" if "4300" in message else _FORM
            raise self.error_at(error.lineno, error.offset or None, message, remedy) from None
        except (tokenize.TokenError, ValueError) as error:
            raise self.error_at(len(self.lines), None, escape(str(error.args[0])), _FORM) from None
        except (RecursionError, MemoryError):
            message, remedy = "an expression is nested too deeply", "name its parts: PART = ..."
            longest = max(range(len(self.lines)), key=lambda i: len(self.lines[i]))
            raise self.error_at(longest + 1, None, message, remedy) from None
        for node in ast.walk(module):
            if isinstance(node, ast.Name):
                node.id = real_names.get(node.id, node.id)
        return module.body

    def _with_keywords_renamed(self) -> tuple[str, dict[str, str]]:
        """A field may be called `from` or `class`. Its stand-in is as long, so columns hold."""
        declared = {a or b for a, b in _DECLARED_KEYWORD.findall(self.text)}
        stand_ins: dict[str, str] = {}
        for word in sorted(set(_FREE_KEYWORDS) - {"is"} if self.origin else declared):
            options = (letter + word[1:] for letter in string.ascii_uppercase)
            taken = self.text + " ".join(stand_ins.values())
            stand_ins[word] = next((option for option in options if option not in taken), word)
        text = _STRING_OR_WORD.sub(lambda found: stand_ins.get(found[0], found[0]), self.text)
        return text, {stand_in: word for word, stand_in in stand_ins.items()}

    def _scan(self, text: str) -> None:
        logical = 0
        begun = False
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.NEWLINE:
                logical, begun = logical + 1, False
            elif token.type == tokenize.COMMENT and begun:
                self._comments.setdefault(logical, []).append(token.string.lstrip("#").strip())
            elif token.type in (tokenize.NAME, tokenize.OP, tokenize.STRING, tokenize.NUMBER):
                self._logical.setdefault(token.start[0], logical)
                begun = True

    def logical_line(self, line: int) -> int:
        return self._logical.get(line, -line)

    def comment(self, line: int) -> str:
        return " ".join(self._comments.get(self.logical_line(line), []))

    def segment(self, node: ast.expr | ast.stmt) -> str:
        rows = self.lines[node.lineno - 1 : node.end_lineno]
        rows[-1] = rows[-1][: node.end_col_offset]
        rows[0] = rows[0][node.col_offset :]
        parts = [row.decode(errors="replace") for row in rows]
        if len(parts) > 1:
            parts = [_STRING_OR_WORD.sub(_unless_comment, p).rstrip("\\").strip() for p in parts]
        return " ".join(parts)

    def column(self, node: ast.expr | ast.stmt | ast.pattern) -> int:
        return len(self.lines[node.lineno - 1][: node.col_offset].decode(errors="replace")) + 1

    def error(
        self, node: ast.expr | ast.stmt | ast.pattern, message: str, remedy: str
    ) -> SpecError:
        return self.error_at(node.lineno, self.column(node), message, remedy)

    def error_at(
        self, line: int | None, column: int | None, message: str, remedy: str
    ) -> SpecError:
        if self.origin:
            message = f"in the constraint `{excerpt(self.text)}`: {message}"
        return SpecError(self.origin or Location(self.path, line, column), message, remedy)


def _unless_comment(found: re.Match[str]) -> str:
    return "" if found[0].startswith("#") else found[0]


def excerpt(text: str) -> str:
    return escape(text if len(text) <= 100 else text[:97] + "...")
