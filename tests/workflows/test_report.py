import html
import re
from pathlib import Path

import pytest

from pctool.rendering.report.charts import picture
from pctool.rendering.report.figures import Graph, Grid, Points, figure_in
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import read_document
from support import halving
from support.browser import evaluated
from support.folders import Folder

TAG = "<script>alert(1)</script>"


@pytest.fixture
def contest(folder):
    folder.write("contest.yaml", f"name: '{TAG} Cup'")
    problem = halving.set_up(Folder(folder.path / "problems/01-halving"))
    halving.configure(problem, "generate: [{name: near, goals: {size: [3, 4]}}]")
    problem.write("solutions/wrong/$x_{<b>$.py", halving.TRUNCATE)
    problem.pctool("gen", "--optimize")
    problem.write("tests/corner/late.in", "11")
    problem.write("solutions/bob.py", f"n = int(input())\nprint('{TAG}' if n == 11 else n // 2)")
    folder.write("problems/02-broken/problem.yaml", "name: A\ntime_limt: 2")
    return folder


def test_a_broken_contest_is_reported_whole_and_all_text_stays_text(contest):
    before = contest.snapshot()

    assert contest.pctool("report").exit_code == 2

    page = contest.read("build/report.html")
    text = html.unescape(page)
    assert "<script" not in page
    assert "<b>" not in page
    assert f"bob.py: {TAG}" in text
    assert "did you mean 'time_limit'" in text
    assert "corner/negative (WA)" in text
    assert "wanted 3..4" in text
    assert "not reached" in text
    assert all(re.match("data:|#", link) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert contest.snapshot() == before


@pytest.mark.slow
def test_chromium_draws_every_chart_within_a_phones_width(contest):
    contest.pctool("report")

    measured = evaluated(
        contest.path / "build/report.html",
        """[[...page.images].filter((image) => image.naturalWidth > 0).length, page.images.length,
            page.scripts.length, page.documentElement.scrollWidth <= 360]""",
    )

    assert measured == "2,2,0,true"


def test_it_renders_even_when_the_contests_own_file_is_broken(folder):
    folder.write("contest.yaml", "name: [")

    assert folder.pctool("report", "--out", "r.html").exit_code == 2
    assert "not valid YAML" in folder.read("r.html")


@pytest.mark.parametrize(
    ("spec", "data", "figure"),
    [
        (
            "n: int(2, 9)\nfor _ in range(n - 1): a: int(1, n); b: int(1, n)\nassert tree(n, a, b)",
            "3\n1 2\n3 2\n",
            Graph(((1, 2), (3, 2)), directed=False),
        ),
        (
            "for _ in cases(max=9):\n    h: int(1, 9)\n    for _ in range(h): r: word(2, 2, '.#')",
            "2\n.#\n#.\n1\n..\n",
            Grid((".#", "#.")),
        ),
        (
            "for _ in range(3):\n    p: int(0, 9); q: int(0, 9)\nassert convex(p, q)",
            "0 0\n1 0\n0 1\n",
            Points(((0, 0), (1, 0), (0, 1)), is_polygon=True),
        ),
        ("u: int(1, 9); v: int(1, 9)", "1 2\n", None),
    ],
)
def test_pictures_follow_from_the_spec(spec, data, figure):
    parsed = parse_spec(spec, Path("input.spec"))

    assert figure_in(parsed, read_document(parsed, data.encode())) == figure
    assert figure is None or picture(figure).startswith("data:image/svg+xml")
