"""Every screen: the processor time that it takes to come up, with none of its text laid out or drawn before.

A menu that can be opened in many ways, such as each topic's, is given its slowest.
"""

import time
from collections import defaultdict
from collections.abc import Sequence

from benchmarks._screens import all_screens
from benchmarks._timing import rounded
from benchmarks.everything.inputs import Inputs
from recognizer.model_file import load_model
from ui.drawing import typefaces, typesetting
from ui.drawing.canvas import Canvas
from ui.drawing.style import SIZE
from ui.hud.icons.signs import SignIcons

CACHES = (typefaces.drawn, typefaces.width, typesetting.set_lines, typesetting.fitting_size, typesetting._paragraphs)
LAPTOP_HEIGHT = 768


def measure(sizes: Sequence[Inputs]) -> None:
    """At 640 x 480 for each size of book, and then the last book on a laptop's whole screen."""
    columns = {each.size: _slowest(each, Canvas()) for each in sizes}
    columns["laptop"] = _slowest(sizes[-1], Canvas(LAPTOP_HEIGHT / SIZE[1]))
    print(f"  {'milliseconds':<52}", *(f"{title:>9}" for title in columns))
    for name in columns["laptop"]:
        cells = (rounded(1000 * each[name]) if name in each else "" for each in columns.values())
        print(f"  {name:<52}", *(f"{cell:>9}" for cell in cells))


def _slowest(inputs: Inputs, canvas: Canvas) -> dict[str, float]:
    slowest: dict[str, float] = defaultdict(float)
    icons = SignIcons(load_model(inputs.profile.model), inputs.profile.icons, left_handed=False)
    for name, paint in all_screens(inputs.book, icons):
        for cache in CACHES:
            cache.cache_clear()
        start = time.thread_time()
        canvas.clear()
        paint(canvas)
        slowest[name] = max(slowest[name], time.thread_time() - start)
    return slowest
