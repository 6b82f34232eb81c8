import random
from pathlib import Path

import pytest

from pctool.base.errors import Location, UserError
from pctool.spec.analysis.bounds import all_bounds, reached_bounds
from pctool.spec.parse.parser import parse_spec, with_constraints
from pctool.spec.syntax.types import Span
from pctool.spec.validate.cases import split_cases
from pctool.spec.validate.runtime.state import Multiset, Queue, Stack, UnionFind
from pctool.spec.validate.validator import read_document, validate
from pctool.spec.validate.writer import write_document
from support.spec_examples import STATE_EXAMPLES

HELD = STATE_EXAMPLES["held"][0]


def lines(text):
    return (text.replace("|", "\n") + "\n").encode()


@pytest.mark.parametrize("name", STATE_EXAMPLES)
def test_a_valid_input_is_read_and_written_back(name):
    source, text = STATE_EXAMPLES[name]
    spec = parse_spec(source)

    assert write_document(spec, read_document(spec, lines(text))) == lines(text)


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("held", "2|+ 5|- 6", 3, "x must be a member of held: x = 6"),
        ("held", "3|+ 5|- 5|- 5", 4, "must be a member of held"),
        ("held", "2|+ 5|? 2", 3, "above the upper bound len(held) = 1"),
        ("stack", "3|push a|pop|pop", 4, "`pile.pop()` is impossible: pile is empty (spec line 6)"),
        ("stack", "3|push a|push b|is a", 4, "assert `seen == pile.top()` fails"),
        ("two queues", "2 2|7 8|move|serve 8", 4, "x == served.popleft()"),
        ("budget", "3|5 1|5 2|1 3", 4, "x: no value can be valid"),
        ("budget", "2|1 5|1 5", 3, "below the lower bound last + 1 = 6"),
        ("forest", "4 3|1 2|2 3|3 1", 4, "not parts.same(u, v)"),
        ("edges", "3 2|1 1 2|2 1 3", 3, "(1, 3) is not in edges"),
        ("edges", "3 2|1 1 2|1 1 2", 3, "(u, v) not in edges"),
        ("cases", "2|1|+ 3|1|- 3", 5, "member of open"),
        ("names", "2|ab ba|1|ab bb", 4, "each of pair must be a member of names"),
        ("heap", "2 2|4 6|0 6|0 4", 3, "x == min(heap)"),
    ],
)
def test_a_violation_names_its_line_and_its_cause(name, text, line, words):
    violation = validate(parse_spec(STATE_EXAMPLES[name][0]), lines(text))

    assert violation.line == line
    assert words in violation.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("s = set()\nx: member(s)", "nothing is ever added"),
        ("s = set()\nx: member(s)\ns.add(y)", "unknown name 'y'"),
        ("s = set()\nx: int(1, 2)\ns.add(x)\ns.add('a')", "holds int"),
        ("s = set()\nx: int(1, 2)\ns.push(x)", "a set has .add(x)"),
        ("s = set()\nx: int(1, 2)\ns.add(x, x)", "one tuple"),
        ("s = set()\nx: array(2, int(1, 2))\ns.add(x)", "can't hold a list"),
        ("s = set()\nx: int(1, 2); s.add(x); y: member(s)", "put the action after"),
        ("s = set()\nx: int(1, 2)\ns.add((x, x))\ne: member(s)", "assert (u, v) in s"),
        ("s = stack([1])\nx: int(1, 2)\nassert x == 1 or s.pop() == 1", "name its value"),
        ("s = stack([1])\nx: int(1, s.pop())", "changes 's'"),
        ("x: int(1, 2)\nx += 1", "not a counter"),
        ("x: int(1, 2)\nx.add(1)", "first declare it"),
        ("x: int(1, 2)\nt = 0\nif x == 1: t = 'a'", "'t' is int"),
        ("x: int(1, 2)\nuf = union_find(2)\nassert x in uf", "no value of its own"),
        ("x: int(1, 2)\nuf = union_find(2)\nuf.union(x, 0.5)", "holds int"),
        ("x: int(1, 2)\nif x == 1:\n  s = set()\nassert len(s) == 0", "unknown name 's'"),
        ("x: int(1, 2)\nif x == 1:\n  s = set()\nelse:\n  s: int(1, 2)", "rename one"),
        ("x: int(1, 2)\nassert x in stack()", "declare state on its own"),
        ("x: int(1, 2)\nN = 1\nN = 2", "already declared"),
    ],
)
def test_a_fault_in_the_spec_is_explained(source, words):
    with pytest.raises(UserError) as caught:
        parse_spec(source)

    assert words in f"{caught.value.message} {caught.value.remedy}"


def test_the_new_words_are_still_free_as_names():
    spec = parse_spec(
        "stack: int(1, 3); member: int(1, stack)\nqueue: array(stack, int(1, 9))\n"
        "kinds = set(queue)\nassert len(kinds) == member"
    )

    assert spec.states == ()
    assert validate(spec, b"3 2\n1 2 1\n") is None


def test_types_are_as_narrow_as_the_actions_allow():
    held, budget = parse_spec(HELD), parse_spec(STATE_EXAMPLES["budget"][0])
    passed_on = parse_spec(
        "a = set(); b = set()\nfor _ in range(9):\n  match op:\n"
        "    case 1: x: member(a); b.add(x)\n    case 2: y: member(b); a.add(y)\n"
        "    case 3: s: word(2, 3, 'xy'); a.add(s)"
    )

    assert [held.types[name].items[0].span.high for name in "xk"] == [10**9, 200_000]
    assert budget.declarations("x")[0].value_type.span == Span(1, 10)
    assert {field.value_type.span for field in passed_on.fields[1:]} == {Span(2, 3)}


def test_a_counter_that_explodes_is_stopped():
    spec = parse_spec("n: int(1, 10**6)\nt = 3\nfor _ in range(n):\n  t *= t")

    assert validate(spec, b"5\n") is None
    with pytest.raises(UserError, match=r"digits|steps"):
        validate(spec, b"100\n")


def test_a_constraint_on_state_holds_after_every_change():
    small = with_constraints(parse_spec(HELD), ["len(held) <= 1"], Location(Path("problem.yaml")))

    assert validate(small, lines("3|+ 1|- 1|+ 2")) is None
    assert validate(small, lines("3|+ 1|+ 2|- 1")).line == 3


def test_bounds_on_state_are_listed_and_reached():
    spec = parse_spec(HELD.replace("held.add(x)", "held.add(x); assert len(held) <= 2"))

    labels = set(map(str, all_bounds(spec)))
    reached = set(map(str, reached_bounds(spec, lines("3|+ 7|+ 7|? 2"))))

    assert {"k = len(held)", "len(held) = 2"} <= reached <= labels
    assert [bound.line for bound in all_bounds(spec) if bound.field == "x"] == [5, 5]


def test_each_case_has_state_of_its_own():
    source, text = STATE_EXAMPLES["cases"]
    spec = parse_spec(source)
    file = split_cases(spec, lines(text))

    assert [validate(spec, file.join([case])) for case in file.cases] == [None, None]


def test_a_member_may_be_a_float_that_a_later_line_adds():
    spec = parse_spec(
        "held = set()\nfor _ in range(2):\n  match op:\n"
        "    case '-': x: member(held); held.remove(x)\n"
        "    case '+': x: float(0, 9.5, digits=(2, 2)); held.add(x)"
    )

    assert validate(spec, lines("+ 9.50|- 9.50")) is None
    assert validate(spec, lines("+ 9.50|- 9.49")) is not None
    assert validate(spec, lines("+ 9.50|- 9.5")) is not None


def test_long_inputs_stay_within_the_limit_on_work():
    n = 30_000
    spec = parse_spec(
        "n: int(1, 10**6)\na: array(n, int(1, n))\nleft = multiset(a)\nfor _ in range(n):\n"
        "  x: member(a); assert x == min(left) and count(left, x) == 1; left.remove(x)"
    )
    numbers = list(map(str, range(1, n + 1)))

    assert validate(spec, lines("|".join([str(n), " ".join(numbers), *numbers]))) is None


@pytest.mark.parametrize("kind", [Multiset, Stack, Queue])
def test_containers_agree_with_a_list(kind):
    rng, state, model = random.Random(1), kind("s"), []
    for _ in range(2000):
        if not model or rng.random() < 0.5:
            model.append(rng.randint(1, 9))
            state.add(model[-1])
        elif kind is Multiset:
            state.remove(model.pop(rng.randrange(len(model))))
        else:
            assert state.top() == model.pop(-1 if kind is Stack else 0)
            state.pop()
        assert state.items() == (sorted(model) if kind is Multiset else model)
        if model and rng.random() < 0.3:
            assert (state.min(), state.max(), len(state)) == (min(model), max(model), len(model))


def test_union_find_agrees_with_labels():
    rng, parts, labels = random.Random(2), UnionFind("uf", 60, 0), list(range(60))
    for _ in range(80):
        u, v = rng.randrange(60), rng.randrange(60)
        parts.union(u, v)
        low, high = sorted((labels[u], labels[v]))
        labels = [low if label == high else label for label in labels]
        assert (parts.size(u), len(parts)) == (labels.count(low), len(set(labels)))

    assert list(map(parts.find, range(60))) == labels
