"""Turning a spec's names into identifiers that a language accepts."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Listed, not taken from the running Python, so that every machine writes the same starter.
_PYTHON = frozenset(keyword.kwlist) | _words("""
    abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
    compile complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len list locals
    map max memoryview min next object oct open ord pow print property quit range repr reversed
    round set setattr slice sorted staticmethod str sum super tuple type vars zip
    ImportError OSError ValueError
    Fraction ceil chain deque floor gcd islice isqrt length_hint sys
""")

_JAVA = _words("""
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface
    long native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try void volatile while
    Arrays BigInteger Components Math Members String Value java
""")
_JAVA_METHODS = _words("""
    clone equals finalize getClass hashCode main notify notifyAll toString wait yield
""")
_JAVA_CLASSES = _words("""
    ArrayList Boolean Character Collections Comparable Double Exception List Number Object Override
    Integer Long Runnable Runtime Starter StringBuilder System Thread TreeSet Void permits record
    sealed var yield
""")

_CPP = _words("""
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename typeof union unsigned using virtual void volatile
    wchar_t while xor xor_eq
    assert errno i386 linux math_errhandling sched_priority stderr stdin stdout unix
    daylight environ fd_mask fd_set getdate_err jmp_buf optarg opterr optind optopt
    program_invocation_name program_invocation_short_name sigjmp_buf signgam timezone tzname u_char
    u_int u_long u_short uint ulong ushort va_list
    Components Members
    Value pair string tuple vector floor_div floor_mod finish_line has_input length_of
    next_line_is power_of print_answer read_char read_double read_int read_list read_long read_text
    read_word sum_of
""")
# Headers define thousands of macros, and they differ by system, so these go by their form:
# EOF, M_PI, PRId64, L_tmpnam, and the members of C structs, such as sa_handler and ru_utime.
_CPP_MACRO = re.compile(r"[A-Z](?:[A-Z0-9]{2}|[A-Z]?_).*|(?:sa|si|sigev)_.*|.*_t")
_CPP_FUNCTION = re.compile(r".*f(?:32|64).*|(?:fmaximum|fminimum|pthread|sched)_.*")


@cache
def _cpp_globals() -> frozenset[str]:
    """Names in the standard headers that a function can't share, though a variable can."""
    return _words(Path(__file__).with_name("cpp_globals.txt").read_text(encoding="ascii"))


def snake_case(name: str) -> str:
    """The name in ASCII, and without the underscores that mark a name as the system's own."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = "".join(c if c.isascii() else f"u{ord(c):04x}" for c in letters)
    plain = re.sub("__+", "_", plain).lstrip("_")
    return plain if plain[:1].isalpha() else f"x{plain}"


def camel_case(name: str) -> str:
    return re.sub(r"_([^_])", lambda found: found[1].upper(), snake_case(name))


@dataclass(frozen=True)
class Naming:
    spell: Callable[[str], str]
    reserved: Callable[[str], bool]
    reserved_for_function: Callable[[str], bool]


PYTHON_NAMING = Naming(snake_case, _PYTHON.__contains__, lambda _: False)
JAVA_NAMING = Naming(camel_case, _JAVA.__contains__, _JAVA_METHODS.__contains__)
CPP_NAMING = Naming(
    snake_case,
    lambda name: name in _CPP or (name[-1] != "_" and _CPP_MACRO.fullmatch(name) is not None),
    lambda name: name in _cpp_globals() or _CPP_FUNCTION.fullmatch(name) is not None,
)


def is_java_class_name(name: str) -> bool:
    taken = _JAVA | _JAVA_CLASSES
    return name.isascii() and name.isidentifier() and name != "_" and name not in taken


def function_name(name: str, naming: Naming) -> str:
    spelt = naming.spell(name)
    return f"{spelt}_" if naming.reserved(spelt) or naming.reserved_for_function(spelt) else spelt


class Names:
    """The identifiers in use in one starter. Fields choose first, so they keep their names."""

    def __init__(self, naming: Naming, fields: Iterable[str], taken: Iterable[str] = ()) -> None:
        self._naming = naming
        self._taken = set(taken)
        self.of_field: dict[str, str] = {}
        for field in sorted(fields, key=lambda f: naming.spell(f) != f or not self._is_free(f)):
            name = naming.spell(field)
            while not self._is_free(name):
                name += "_"
            self._taken.add(name)
            self.of_field[field] = name

    def fresh(self, *wishes: str) -> str:
        """The first wish that is free, or else the first with a number after it."""
        spelt = [self._naming.spell(wish) for wish in wishes]
        stem = "x" if self._naming.reserved(f"{spelt[0]}2") else spelt[0]
        numbered = (f"{stem}{number}" for number in count(2))
        name = next(filter(self._is_free, spelt), None) or next(filter(self._is_free, numbered))
        self._taken.add(name)
        return name

    def release(self, name: str) -> None:
        self._taken.remove(name)

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and not self._naming.reserved(name)
