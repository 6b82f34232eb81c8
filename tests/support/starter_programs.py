"""Filling in starters, compiling many at once with warnings as errors, and running them."""

import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal

from pctool.contest.stub import Returns, Stub
from pctool.rendering.starters.layout import layout_of
from pctool.rendering.starters.names import (
    CPP_NAMING,
    JAVA_NAMING,
    PYTHON_NAMING,
    Names,
    function_name,
)
from pctool.rendering.starters.render import render_starter
from pctool.spec.syntax.tree import field_names
from pctool.spec.validate.validator import read_document

LANGUAGES = ("python", "java", "cpp")
GXX = ("g++", "-std=c++17", "-Wall", "-Wextra", "-Wshadow", "-Werror")
JAVAC = ("javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-encoding", "ascii")
JAVA = ("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto")
_NOTHING = Returns(None)

# Each language's `show_value` writes a value as `shown` below does.
_SHOW_PYTHON = """
def show_value(value):
    if isinstance(value, (list, tuple)):
        return "[" + "".join(show_value(item) + "," for item in value) + "]"
    return f"{value:.6f}" if isinstance(value, float) else str(value)
"""
_SHOW_JAVA = """
class Shown {
    static String value(Object value) {
        StringBuilder text = new StringBuilder("[");
        if (value instanceof Double) return String.format(java.util.Locale.ROOT, "%.6f", value);
        if (value.equals('\\0')) return "";
        if (value.getClass().isArray()) {
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
                text.append(value(java.lang.reflect.Array.get(value, i))).append(',');
            }
        } else if (value.getClass().isMemberClass()) {
            for (java.lang.reflect.Field member : value.getClass().getDeclaredFields()) {
                try {
                    text.append(value(member.get(value))).append(',');
                } catch (IllegalAccessException error) {
                    throw new AssertionError(error);
                }
            }
        } else {
            return value.toString();
        }
        return text.append(']').toString();
    }
}
"""
_SHOW_CPP = """
#include <cstdio>
#include <string>
#include <tuple>
#include <vector>
std::string show_value(int value) { return std::to_string(value); }
std::string show_value(long long value) { return std::to_string(value); }
std::string show_value(double value) { return std::to_string(value); }
std::string show_value(char value) { return std::string(value != 0, value); }
std::string show_value(const std::string& value) { return value; }
template <typename Row, size_t = std::tuple_size<Row>::value>
std::string show_value(const Row& row) {
    auto show_all = [](auto&... item) { return (... + (show_value(item) + ",")); };
    return "[" + std::apply(show_all, row) + "]";
}
template <typename Item>
std::string show_value(const std::vector<Item>& items) {
    std::string text = "[";
    for (const Item& item : items) text += show_value(item) + ",";
    return text + "]";
}
"""


@dataclass(frozen=True)
class Task:
    spec: object
    bodies: dict  # by language: what goes before the stub's own `return`
    returns: Returns = _NOTHING
    function: str = ""
    title: str = "Puzzle"


def shown(value):
    if isinstance(value, list | tuple):
        return "[" + "".join(f"{shown(item)}," for item in value) + "]"
    return f"{value:.6f}" if isinstance(value, Decimal | float) else str(value)


def echo_task(spec, function="", title="Puzzle"):
    """A task whose stub prints each parameter on a line."""
    layout = layout_of(spec)
    taken = [function_name(function, PYTHON_NAMING)] if function else []
    forms = {
        "python": (Names(PYTHON_NAMING, layout.shapes, taken), "print(show_value({}))"),
        "java": (Names(JAVA_NAMING, layout.shapes), "say(Shown.value({}));"),
        "cpp": (Names(CPP_NAMING, layout.shapes), "::puts(::show_value({}).c_str());"),
    }
    bodies = {
        language: [form.format(names.of_field[name]) for name in layout.parameters]
        for language, (names, form) in forms.items()
    }
    return Task(spec, bodies, function=function, title=title)


def expected_echo(spec, data):
    """What the validator read, as `echo_task` prints it."""
    document = read_document(spec, data)
    per_case = field_names(spec.cases.body) if spec.cases else ()
    layout = layout_of(spec)
    lines = []
    for case in range(len(document[per_case[0]]) if per_case else 1):
        for name in layout.parameters:
            value = document[name][case] if name in per_case else document[name]
            lines.append(shown(_as_stored(value, layout.shapes[name])))
    return "".join(f"{line}\n" for line in lines)


def _as_stored(value, shape):
    if shape.kind == "list":
        return [_as_stored(item, shape.items[0]) for item in value]
    return float(value) if shape.kind == "float" else value


class Batch:
    """The starters of many tasks, built with one run of each compiler."""

    def __init__(self, folder, tasks, cpp_flags=("-D_GLIBCXX_ASSERTIONS",)):
        self.folder = folder
        units, calls = [_SHOW_CPP], []
        (folder / "Shown.java").write_text(_SHOW_JAVA)
        for number, task in enumerate(tasks):
            texts = {language: _filled(task, number, language) for language in LANGUAGES}
            (folder / f"task{number}.py").write_text(_SHOW_PYTHON + texts["python"], "utf-8")
            say = "static void say(String line) { System.out.print(line + '\\n'); }\n}\n"
            (folder / f"Task{number}.java").write_text(texts["java"].removesuffix("}\n") + say)
            # Renamed, main can no longer leave out its return.
            cpp = texts["cpp"].removesuffix("}\n") + "return 0; }\n"
            (folder / f"task{number}.cpp").write_text(cpp, "utf-8")
            units.append(
                f"#define starter starter{number}\n#define main() main{number}()\n"
                f'#include "task{number}.cpp"\n#undef main\n#undef starter\n'
            )
            calls.append(f"if (atoi(argv[1]) == {number}) main{number}();")
        units.append(f"int main(int, char** argv) {{ {' '.join(calls)} }}\n")
        (folder / "all.cpp").write_text("".join(units))
        run([*GXX, *cpp_flags, "-o", "all", "all.cpp"], folder)
        run([*JAVAC, *sorted(path.name for path in folder.glob("*.java"))], folder)

    def command(self, number, language):
        return {
            "python": [sys.executable, "-S", f"task{number}.py"],
            "java": [*JAVA, "-cp", ".", f"Task{number}"],
            "cpp": ["./all", str(number)],
        }[language]

    def outputs(self, number, data):
        return {
            language: run(self.command(number, language), self.folder, data)
            for language in LANGUAGES
        }


def run(command, folder, data=b""):
    done = subprocess.run(command, cwd=folder, input=data, capture_output=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, b""), done.stderr.decode(errors="replace")[:4000]
    return done.stdout.decode()


def _filled(task, number, language):
    function = task.function or f"solve_task{number}"
    stub = Stub(function, task.returns, task.title, "task", f"Task{number}")
    text = render_starter(task.spec, stub, language).text
    body = "\n    ".join(task.bodies.get(language, ()))
    return text.replace("Write your solution here.", f"\n    {body}")
