"""Every HUD screen: the slowest that it came up, with none of its text laid out or drawn before."""

import time
from collections import defaultdict
from collections.abc import Sequence

from benchmarks._screens import all_screens
from benchmarks._timing import rounded
from benchmarks.everything.inputs import Inputs
from recognizer.model_file import load_model
from ui.drawing import typefaces, typesetting
from ui.drawing.canvas import Canvas
from ui.hud.icons.signs import SignIcons

CACHES = (typefaces.drawn, typefaces.width, typesetting.set_lines, typesetting.fitting_size, typesetting._paragraphs)


def measure(sizes: Sequence[Inputs]) -> None:
    slowest = [_slowest(each) for each in sizes]
    print(f"  {'milliseconds':<52}", *(f"{each.size:>9}" for each in sizes))
    for name in slowest[-1]:
        print(f"  {name:<52}", *(f"{rounded(1000 * each[name]) if name in each else '':>9}" for each in slowest))


def _slowest(inputs: Inputs) -> dict[str, float]:
    slowest: dict[str, float] = defaultdict(float)
    canvas, icons = Canvas(), SignIcons(load_model(inputs.profile.model), inputs.profile.icons, left_handed=False)
    for name, paint in all_screens(inputs.book, icons):
        for cache in CACHES:
            cache.cache_clear()
        start = time.perf_counter()
        canvas.clear()
        paint(canvas)
        slowest[name] = max(slowest[name], time.perf_counter() - start)
    return slowest
