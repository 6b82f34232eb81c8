"""Charts and pictures by Matplotlib, each as the address of an SVG image."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import networkx
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from pctool.rendering.report.figures import Figure, Graph, Grid, Points
from pctool.rendering.report.sheets import Searched, Sheet

BLUE, RED, GREY = "#2563a8", "#b3261e", "#6b7280"

_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # names stay text, whatever they hold
    "svg.fonttype": "none",  # the browser has fonts for every script
    "svg.hashsalt": "pctool",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_FASTEST_SHOWN = 0.001


def times_chart(sheet: Sheet) -> str:
    solutions = [solution for solution in sheet.solutions if solution.cells]

    def draw(axes: Axes) -> None:
        for late, marker, colour, label in ((False, "o", BLUE, "a test"), (True, ">", RED, "TLE")):
            points = [
                (max(cell.cpu / solution.time_factor, _FASTEST_SHOWN), row)
                for row, solution in enumerate(solutions)
                for cell in solution.cells.values()
                if (cell.verdict == "TLE") == late
            ]
            if points:
                x, y = zip(*points, strict=True)
                axes.scatter(x, y, s=22, marker=marker, color=colour, alpha=0.5, label=label)
        axes.axvline(sheet.time_limit, color=RED, linewidth=1, label="the limit")
        axes.axvline(
            sheet.time_limit / 2, color=GREY, linewidth=1, linestyle=":", label="half of it"
        )
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.set_xlim(_FASTEST_SHOWN * 0.8, sheet.time_limit * 3)
        axes.set_ylim(len(solutions) - 0.5, -0.5)
        axes.set_yticks(range(len(solutions)), [solution.name for solution in solutions])
        axes.set_xlabel("CPU seconds, divided by the language's time factor")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False)

    return _image(draw, 8.5, 0.9 + 0.26 * len(solutions))


def search_chart(searched: Searched) -> str:
    curve = [*searched.tuning.curve, (searched.tuning.trials, searched.tuning.curve[-1][1])]

    def draw(axes: Axes) -> None:
        trials, losses = zip(*curve, strict=True)
        axes.step(trials, losses, where="post", color=BLUE, marker="o", markersize=3)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.set(xlabel="trial", ylabel="best loss")

    return _image(draw, 2.9, 1.7)


def picture(figure: Figure) -> str:
    def draw(axes: Axes) -> None:
        if isinstance(figure, Graph):
            _draw_graph(axes, figure)
        elif isinstance(figure, Grid):
            _draw_grid(axes, figure)
        else:
            _draw_points(axes, figure)

    return _image(draw, 2.9, 2.6)


def _draw_graph(axes: Axes, figure: Graph) -> None:
    graph = networkx.Graph(figure.edges)
    if networkx.is_tree(graph):
        levels = networkx.bfs_layout(graph, min(graph), align="horizontal")
        places = {node: (x, -y) for node, (x, y) in levels.items()}
    else:
        places = networkx.spring_layout(graph, seed=0)
    shown = networkx.DiGraph(figure.edges) if figure.directed else graph
    is_small = len(graph) <= 20
    networkx.draw_networkx(
        shown,
        places,
        ax=axes,
        node_size=190 if is_small else 25,
        with_labels=is_small,
        font_size=7,
        node_color="#dbe8f7",
        edgecolors=BLUE,
        edge_color=GREY,
    )
    axes.set_axis_off()


def _draw_grid(axes: Axes, figure: Grid) -> None:
    symbols = sorted({symbol for row in figure.rows for symbol in row}, key=lambda s: (s != ".", s))
    shades = [[symbols.index(symbol) for symbol in row] for row in figure.rows]
    axes.pcolormesh(shades, cmap="Blues", vmin=-0.2, vmax=len(symbols), edgecolors="white", lw=0.3)
    if max(len(figure.rows), len(figure.rows[0])) <= 14:
        for y, row in enumerate(figure.rows):
            for x, symbol in enumerate(row):
                axes.text(x + 0.5, y + 0.5, symbol, ha="center", va="center", fontsize=7)
    axes.invert_yaxis()
    axes.set_aspect("equal")
    axes.set_axis_off()


def _draw_points(axes: Axes, figure: Points) -> None:
    x, y = zip(*figure.points, strict=True)
    if figure.is_polygon:
        axes.fill(x, y, facecolor="#dbe8f7", edgecolor=BLUE)
    axes.scatter(x, y, s=10, color=BLUE)
    axes.set_aspect("equal", adjustable="datalim")


def _image(draw: Callable[[Axes], None], width: float, height: float) -> str:
    svg = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of glyphs that only the browser needs
        canvas = Canvas(figsize=(width, height), layout="constrained")
        draw(canvas.add_subplot())
        canvas.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
