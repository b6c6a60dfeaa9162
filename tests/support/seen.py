"""As `watched`, and it also writes a `screen` event with the words in the window, and where each stands."""

import os

from handsay.cli.main import main
from tests.support import watched


def read_the_screen():
    from ui.drawing.canvas import Canvas
    from ui.drawing.style import GROUND

    text, present, words, last = Canvas.text, Canvas.present, [], None

    def text_and_note(canvas, written, box, size, *colour, **options):
        text(canvas, written, box, size, *colour, **options)
        words.append([written, *canvas.pixels(box).center, colour[:1] == (GROUND,)])

    def present_and_tell(canvas, window):
        nonlocal last
        present(canvas, window)
        if words != last:
            watched.emit(event="screen", words=(last := list(words)), corner=window.position)
        words.clear()

    Canvas.text, Canvas.present = text_and_note, present_and_tell


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "x11"
    read_the_screen()
    watched.watch()
    main()
