"""A screen for each phase of the conversation."""

from dataclasses import dataclass

from pygame import Rect

from ui.conversation.loop import TRACE_SECONDS, Scene
from ui.conversation.state import Phase, State
from ui.hud.canvas import BLACK, BLUE, GREEN, GREY, RED, WHITE, YELLOW, Canvas, Colour
from ui.hud.traces import draw_traces

TITLE = Rect(14, 4, 300, 44)
HINT = Rect(14, 444, 612, 32)
HINTS = {
    Phase.READY: "Space: sign     R: say again     Q: quit",
    Phase.SIGNING: "Space: done     Backspace: restart",
    Phase.DECODING: "",
    Phase.CHOOSING: "Up, Down: move     Enter: say it     Backspace: sign again",
    Phase.SPEAKING: "Esc: stop",
    Phase.UNSPOKEN: "R: try again     Esc: close",
}


@dataclass(frozen=True)
class Staging:
    """What is not real about this conversation."""

    label: str = ""  # "SIMULATED", "REPLAY" or nothing
    next_phrase: str = ""  # the one that the simulated signer will make


def draw(canvas: Canvas, scene: Scene, staging: Staging) -> None:
    state = scene.state
    canvas.clear()
    match state.phase:
        case Phase.READY:
            _ready(canvas, state, staging)
        case Phase.SIGNING | Phase.DECODING:
            _signing(canvas, scene, staging)
        case Phase.CHOOSING:
            _choosing(canvas, state)
        case Phase.SPEAKING:
            _speaking(canvas, scene)
        case Phase.UNSPOKEN:
            _unspoken(canvas, state)
    canvas.text(HINTS[state.phase], HINT, 20, GREY)
    if staging.label:
        _badge(canvas, staging.label, Rect(330, 10, 140, 32), BLUE)
    if state.link.up:
        canvas.text("Glove OK", Rect(486, 10, 140, 32), 22, GREEN)
    else:
        _badge(canvas, "NO GLOVE", Rect(486, 10, 140, 32), RED)


def _ready(canvas: Canvas, state: State, staging: Staging) -> None:
    canvas.text("READY", TITLE, 36, GREEN, left=True)
    middle = Rect(20, 60, 600, 230)
    if state.notice or not state.link.up:
        canvas.outline(middle, RED)
        canvas.text(_sentence(state.notice or state.link.reason), middle.inflate(-24, -16), 38)
    elif staging.next_phrase:
        canvas.text("Left, Right: pick what the simulated signer signs", Rect(20, 66, 600, 34), 24, BLUE)
        canvas.text(staging.next_phrase, Rect(60, 104, 520, 120), 42)
        canvas.text("<", Rect(10, 134, 44, 60), 48, BLUE)
        canvas.text(">", Rect(586, 134, 44, 60), 48, BLUE)
        canvas.text("Press Space to start", Rect(20, 232, 600, 44), 32, YELLOW)
    else:
        canvas.text("Press, then sign", middle, 60)
    if state.text:
        canvas.text(f"{state.outcome}: {state.text}", Rect(20, 298, 600, 76), 30)
        canvas.row("Say again", Rect(205, 378, 230, 52), state.again_highlighted, GREY)
    elif state.voice is None or not state.voice.ready:
        canvas.text(state.voice.note if state.voice else "Loading the voice", Rect(20, 380, 600, 40), 24, GREY)
    elif state.voice.note:
        canvas.text("Piper is unavailable: using the system voice", Rect(20, 380, 600, 40), 24, GREY)


def _signing(canvas: Canvas, scene: Scene, staging: Staging) -> None:
    canvas.text("SIGNING", TITLE, 36, YELLOW, left=True)
    draw_traces(canvas, Rect(14, 60, 356, 290), scene.recent_frames, scene.now, TRACE_SECONDS)
    camera = Rect(382, 60, 244, 183)
    canvas.outline(camera)
    canvas.text("No camera", camera, 24, GREY)
    if scene.state.phase is Phase.SIGNING:
        canvas.text(f"{scene.now - scene.state.since:.0f} s", Rect(382, 255, 244, 95), 56)
    if staging.label and scene.performing:
        canvas.text(scene.performing, Rect(14, 360, 612, 76), 40, BLUE)
    else:
        canvas.text("Press when done" if not staging.label else "Done: press now", Rect(14, 360, 612, 76), 44)


def _choosing(canvas: Canvas, state: State) -> None:
    canvas.text("NOT SURE" if state.rejected else "CHOOSE", TITLE, 36, RED if state.rejected else WHITE, left=True)
    for number, text in enumerate(state.rows):
        box = Rect(8, 54 + 64 * number, 624, 62)
        canvas.row(text or "None of these", box, number == state.highlighted, WHITE if text else BLUE)


def _speaking(canvas: Canvas, scene: Scene) -> None:
    state = scene.state
    canvas.text("SPEAKING" if state.speech_seconds else "NO SOUND YET", TITLE, 36, YELLOW, left=True)
    canvas.text(state.text, Rect(20, 60, 600, 300), 64)
    progress = Rect(20, 376, 600, 52)
    if state.speech_seconds:
        canvas.bar(progress, (scene.now - state.since) / state.speech_seconds, GREEN)
    else:
        downloading = state.voice and not state.voice.ready
        canvas.text(state.voice.note if state.voice and downloading else "Preparing the voice", progress, 28, GREY)


def _unspoken(canvas: Canvas, state: State) -> None:
    canvas.text("NOT SPOKEN", TITLE, 36, RED, left=True)
    card = Rect(10, 56, 620, 310)
    canvas.fill(card, WHITE)
    canvas.text(state.text, card.inflate(-24, -16), 84, BLACK)
    canvas.text(f"Show this instead. {_sentence(state.notice)}", Rect(14, 372, 612, 68), 22, RED)


def _badge(canvas: Canvas, text: str, box: Rect, colour: Colour) -> None:
    canvas.fill(box, colour)
    canvas.text(text, box.inflate(-8, 0), 20, BLACK)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
