"""A screen for each phase of the conversation."""

from dataclasses import dataclass

from pygame import Rect

from ui.conversation.state import Phase, State
from ui.hud.canvas import BLACK, BLUE, GREEN, GREY, RED, WHITE, YELLOW, Canvas
from ui.hud.traces import draw_traces
from ui.rig.front import Status

HINTS = {
    Phase.READY: "Space: sign     R: say again     Q: quit",
    Phase.SIGNING: "Space: done     Backspace: restart",
    Phase.BROKEN: "Backspace: restart",
    Phase.CHOOSING: "Up, Down: move     Enter: say it     Backspace: sign again",
    Phase.SPEAKING: "Esc: stop",
    Phase.UNSPOKEN: "R: try again     Esc: close",
}


@dataclass(frozen=True)
class Hints:
    simulated_next: str = ""  # the phrase that the simulated signer will make
    to_try: str = ""  # signs for a first go
    progress: str = ""  # how much of the book is taught


def draw(state: State, status: Status, hints: Hints, canvas: Canvas) -> None:
    match state.phase:
        case Phase.READY:
            _ready(canvas, state, hints)
        case Phase.SIGNING | Phase.DECODING:
            _signing(canvas, state, status)
        case Phase.BROKEN:
            canvas.title("TAKE LOST", RED)
            canvas.notice(state.notice, Rect(20, 60, 600, 270))
            canvas.text("Restart, and sign it again", Rect(20, 340, 600, 90), 42, YELLOW)
        case Phase.CHOOSING:
            _choosing(canvas, state)
        case Phase.SPEAKING:
            _speaking(canvas, state, status.now)
        case Phase.UNSPOKEN:
            _unspoken(canvas, state)
    canvas.footer(HINTS.get(state.phase, "") if status.key_hints else "")


def _ready(canvas: Canvas, state: State, hints: Hints) -> None:
    canvas.title("READY", GREEN)
    middle = Rect(20, 60, 600, 230)
    if state.notice or not state.link.up:
        canvas.notice(state.notice or state.link.reason, middle)
    elif hints.simulated_next:
        canvas.text("Left, Right: pick what the simulated signer signs", Rect(20, 66, 600, 34), 24, BLUE)
        canvas.text(hints.simulated_next, Rect(60, 104, 520, 120), 42)
        canvas.text("<", Rect(10, 134, 44, 60), 48, BLUE)
        canvas.text(">", Rect(586, 134, 44, 60), 48, BLUE)
        canvas.text("Press Space to start", Rect(20, 232, 600, 44), 32, YELLOW)
    elif hints.to_try and not state.text:
        canvas.text("Try it. Press, then sign:", Rect(20, 66, 600, 60), 40)
        canvas.text(hints.to_try, Rect(20, 130, 600, 150), 60, YELLOW)
    else:
        canvas.text("Press, then sign", middle, 60)
    below = Rect(20, 298, 600, 76)
    if state.text:
        canvas.text(f"{state.outcome}: {state.text}", below, 30)
    elif state.voice is None or not state.voice.ready:
        canvas.text(state.voice.note if state.voice else "Loading the voice", below, 24, GREY)
    elif state.voice.note:
        canvas.text("Piper is unavailable: using the system voice", below, 24, GREY)
    else:
        canvas.text(hints.progress, below, 24, GREY)
    canvas.offers(state.offers, state.offer)


def _signing(canvas: Canvas, state: State, status: Status) -> None:
    canvas.title("SIGNING", YELLOW)
    draw_traces(canvas, Rect(14, 60, 356, 290), status)
    camera = Rect(382, 60, 244, 183)
    canvas.outline(camera)
    canvas.text("No camera", camera, 24, GREY)
    if state.phase is Phase.SIGNING:
        canvas.text(f"{status.now - state.since:.0f} s", Rect(382, 255, 244, 95), 56)
    if state.offer:
        canvas.offers(state.offers, state.offer)
    else:
        canvas.text(
            status.performing or "Press when done", Rect(14, 360, 612, 76), 42, BLUE if status.performing else WHITE
        )


def _choosing(canvas: Canvas, state: State) -> None:
    canvas.title("NOT SURE" if state.rejected else "CHOOSE", RED if state.rejected else WHITE)
    for number, text in enumerate(state.rows):
        box = Rect(8, 54 + 64 * number, 624, 62)
        canvas.row(text or "None of these", box, number == state.highlighted, WHITE if text else BLUE)


def _speaking(canvas: Canvas, state: State, now: float) -> None:
    canvas.title("SPEAKING" if state.speech_seconds else "NO SOUND YET", YELLOW)
    canvas.text(state.text, Rect(20, 60, 600, 300), 64)
    progress = Rect(20, 376, 600, 52)
    if state.speech_seconds:
        canvas.bar(progress, (now - state.since) / state.speech_seconds, GREEN)
    else:
        downloading = state.voice and not state.voice.ready
        canvas.text(state.voice.note if state.voice and downloading else "Preparing the voice", progress, 28, GREY)


def _unspoken(canvas: Canvas, state: State) -> None:
    canvas.title("NOT SPOKEN", RED)
    card = Rect(10, 56, 620, 310)
    canvas.fill(card, WHITE)
    canvas.text(state.text, card.inflate(-24, -16), 84, BLACK)
    if state.offer:
        canvas.offers(state.offers, state.offer)
    else:
        canvas.text(f"Show this instead ({state.notice})", Rect(14, 372, 612, 68), 22, RED)
