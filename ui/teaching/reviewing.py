"""Walks a fluent signer through a book's phrases, and takes their signing or their glosses for each."""

from functools import partial

from calibration.book_review import BookReview
from device.data.errors import HandsayError
from phrasebook.book import Phrase
from phrasebook.slots import Draft
from phrasebook.translator import Translator
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.style import CONTENT, LARGE, QUIET, SMALL, cut_bottom, cut_top
from ui.hub.dialogue import Dialogue
from ui.hub.frontend import Status
from ui.hud.icons.signs import SignIcons
from ui.hud.sign_row import draw_signs
from ui.hud.wording import plainly
from ui.teaching.calibrating import SKIP
from ui.teaching.prompt_screens import VERDICT_COLOURS, draw_recording

APPROVE, TYPE, BACK = "Right", "Type", "Back"
TYPE_INSTEAD, CANCEL = "None of these: type it", "Cancel"
REPLACE, ADD = "Use it in place of the book's", "Use it first, and keep the book's"
READINGS = 3


class Reviewer:
    """With no `translator` there is no sensor, and signs can only be typed."""

    def __init__(self, dialogue: Dialogue, review: BookReview, translator: Translator | None, icons: SignIcons) -> None:
        self._dialogue, self._review, self._translator, self._icons = dialogue, review, translator, icons
        self._verdict = "", True

    def run(self) -> None:
        """Through the phrases that are left, each saved as it is done."""
        texts, place = self._review.left, 0
        while place < len(texts):
            phrase = self._review.phrase(texts[place])
            heading = f"Review {self._review.texts.index(phrase.text) + 1} of {len(self._review.texts)}"
            paint = partial(self._draw, heading, phrase, self._verdict, self._dialogue.hub.status)
            said = report("review", text=phrase.text, signs=phrase.ways)
            offers = [APPROVE, TYPE, SKIP, BACK] if place else [APPROVE, TYPE, SKIP]
            choice = self._dialogue.ask(paint, said, offers, self._icons.moving, "My way")
            self._dialogue.ignore_doubled_press()
            self._verdict = "", True
            try:
                if choice == BACK:
                    place -= 1
                elif choice == SKIP or self._saved(phrase.text, choice):
                    place += 1
            except (HandsayError, OSError) as error:
                self._verdict = f"Not saved: {error}", False
                self._dialogue.hub.tell(report("error", message=self._verdict[0]))

    def _saved(self, text: str, choice: str) -> bool:
        if choice == APPROVE:
            self._review.approve(text)
        elif glosses := self._signed(self._translator) if self._translator and not choice else self._typed(text):
            self._review.signed(text, glosses)
            use = self._dialogue.pick("YOUR WAY", glosses, report("your_way", signs=glosses), [REPLACE, ADD, CANCEL])
            self._dialogue.ignore_doubled_press()
            if use == CANCEL:
                return False
            self._review.mend(text, glosses, keeping_others=use == ADD)
        else:
            return False
        self._verdict = f"Saved: {Draft.of(text).shown}", True
        self._dialogue.hub.tell(report("reviewed", text=text))
        return True

    def _signed(self, translator: Translator) -> str:
        dialogue = self._dialogue
        captured = dialogue.capture(
            partial(draw_recording, ("Sign it your way",), dialogue.hub.status), report("signing"), ()
        )
        readings = (
            translator.translate(captured.frames).alternatives if captured.frames and captured.frames.has_hands else ()
        )
        if not readings:
            raise HandsayError(captured.trouble or "No sign was seen")
        choices = [*(" ".join(signs) for signs in readings[:READINGS]), TYPE_INSTEAD, CANCEL]
        picked = dialogue.pick("YOUR WAY", "Which did you sign?", report("readings"), choices)
        dialogue.ignore_doubled_press()
        return self._typed("", choices[0]) if picked == TYPE_INSTEAD else "" if picked == CANCEL else picked

    def _typed(self, text: str, start: str = "") -> str:
        question = f"{Draft.of(text).shown}\nType the signs. Put | between two ways".strip()
        return self._dialogue.type_in("YOUR WAY", question, report("typing"), start).upper()

    def _draw(self, heading: str, phrase: Phrase, verdict: tuple[str, bool], status: Status, canvas: Canvas) -> None:
        canvas.title(heading)
        above, area = cut_top(CONTENT, 24)
        canvas.text(
            plainly(verdict[0]) or "Are these the right signs?",
            above,
            SMALL,
            VERDICT_COLOURS[verdict[1] if verdict[0] else None],
        )
        text, area = cut_top(area, 64)
        canvas.text(Draft.of(phrase.text).shown, text, LARGE)
        signs, ways = cut_bottom(area, 44)
        draw_signs(canvas, signs, phrase.usual_way or ["No signs yet"], self._icons, status.now)
        canvas.text("  |  ".join(phrase.ways), ways, SMALL, QUIET)
