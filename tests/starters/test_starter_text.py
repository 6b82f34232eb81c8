"""The stub's signature, the dividing line, and what has no starter."""

import pytest

from pctool.base.errors import UserError
from pctool.contest.stub import Returns, Stub
from pctool.rendering.starters.divider import editable_lines, refresh
from pctool.rendering.starters.render import render_starter
from pctool.spec.parse.parser import parse_spec

STUB = Stub("count_ways", Returns("int", about="the ways"), "Ways", "ways", "Problem4")
CASES = """\
max_size: int(1, 10**18); q: int(1, 9)
for _ in cases(q):
    ch: char("a-z"); new: int(0, 10**30)  # a letter and its price
"""


def starter(source, language, stub=STUB):
    return render_starter(parse_spec(source), stub, language)


@pytest.mark.parametrize(
    ("language", "filename", "signature"),
    [
        ("python", "ways.py", "def count_ways(max_size: int, ch: str, new: int) -> int:"),
        (
            "java",
            "Problem4.java",
            "static long countWays(long maxSize, char ch, BigInteger new_) {",
        ),
        (
            "cpp",
            "ways.cpp",
            "long long count_ways(long long max_size, char ch, const string& new_) {",
        ),
    ],
)
def test_the_documented_stub_is_above_the_line(language, filename, signature):
    made = starter(CASES, language)
    above = made.text.partition("DO NOT EDIT")[0]
    assert made.filename == filename
    assert signature in above
    assert "a letter and its price" in above
    assert "Returns the ways." in above


def test_only_needed_helpers_are_written():
    text = starter("n: int(1, 9)\na: array(n - 1, int(1, 9))\nassert distinct(a)\n", "cpp").text
    assert "read_list" in text
    assert not any(helper in text for helper in ("read_word", "floor_div", "Value", "finish_line"))


@pytest.mark.parametrize("language", ["python", "java", "cpp"])
def test_only_state_that_decides_what_is_read_is_kept(language):
    source = (
        "held = set(); heap = multiset(); spent = 0\n"
        "for _ in range(9):\n"
        "    x: int(1, 99 - spent); held.add(x); heap.add(x); spent += x\n"
        "    y: member(heap); z: int(1, len(held))\n"
    )

    unsteered = starter(source, language).text
    steered = starter(source + "    a: array(len(held), int(0, 9))\n", language).text

    assert not any(word in unsteered for word in ("Members", "held.add", "heap.add", "spent ="))
    assert "held.add" in steered
    assert not any(word in steered for word in ("heap.add", "spent =", "Components"))


@pytest.mark.parametrize("language", ["python", "java", "cpp"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_refresh_replaces_only_what_is_below_the_line(language, newline):
    old, new = (
        starter("n: int(1, 9)\n", language),
        starter("n: int(1, 9)\nblank()\nm: int(1, 9)\n", language),
    )
    solved = old.text.replace("Write your solution here.", "DO NOT EDIT my work")
    solved = solved.replace("\n", newline)

    refreshed = refresh(solved, new)

    cut = len(editable_lines(solved))
    assert refreshed.split(newline)[:cut] == solved.split(newline)[:cut]
    assert refreshed.split(newline)[cut:] == new.text.split("\n")[len(editable_lines(new.text)) :]
    assert refresh(refreshed, new) == refreshed


def test_a_file_without_the_line_is_all_editable_and_is_not_refreshed():
    assert editable_lines("a\nb\n") == editable_lines("a\nb") == range(1, 3)
    assert not editable_lines("")
    with pytest.raises(UserError, match="no DO NOT EDIT line"):
        refresh("print(1)\n", starter(CASES, "python"))


@pytest.mark.parametrize("language", ["python", "java", "cpp"])
def test_a_format_that_hangs_on_a_pattern_is_refused_by_line(language):
    source = 's: word(1, 9, "ab")\nif matches(s, "a+"):\n    n: int(1, 9)\n'
    with pytest.raises(UserError, match=r"input.spec:2: .*matches") as error:
        starter(source, language)
    assert error.value.code == "no-starter"


def test_a_java_class_named_like_one_that_the_starter_uses_is_refused():
    with pytest.raises(UserError, match="'String'"):
        starter(CASES, "java", Stub("f", Returns(None), "T", "t", "String"))


def test_a_member_is_documented_by_what_it_is_a_member_of():
    source = "a: array(3, word(1, 5, 'a-z'))\nleft = set(a)\nx: member(left); left.remove(x)"

    assert "x: a member of left\n" in starter(source, "python").text
