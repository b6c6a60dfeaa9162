"""The figures as one page that loads nothing."""

import math
from pathlib import Path

import jinja2

from handsay.study.analysis.figures import PARTS, SCALE
from handsay.study.analysis.findings import PERCENTS, Figures
from handsay.study.analysis.participants import plain

MOST_TICKS = 5
LAST_RANK = 5  # and all below it, in the plot


def page(figures: Figures) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    pages.globals.update(ticks=ticks, rank_counts=rank_counts, PARTS=PARTS, PERCENTS=PERCENTS, SCALE=SCALE)
    groups = [*figures["conditions"].items(), ("all", figures["overall"])]
    return pages.get_template("report.html").render(figures, groups=groups)


def ticks(most: float, whole: bool = False) -> list[float]:
    """Round numbers from zero, the last of them at least `most`."""
    rough = max(most / MOST_TICKS, 1 if whole or not most else 0.01)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [number * step for number in range(max(1, math.ceil(most / step - 1e-9)) + 1)]


def rank_counts(results: Figures) -> list[int]:
    counts = [0] * LAST_RANK
    for rank, count in results["ranks"].items():
        counts[min(int(rank), LAST_RANK) - 1] += count
    return [*counts, results["misses"]]
