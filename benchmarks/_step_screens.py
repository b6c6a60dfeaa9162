"""The screens of setting up, teaching and a study, which come one step at a time."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from benchmarks._talk_screens import Paint, Screens
from calibration.settings.camera import CameraSpec
from calibration.teaching.lessons import lessons
from device.controls.bindings import Control
from device.simulation.signer import SimulatedSigner
from handsay.study.plan import SAMPLE, read_study
from handsay.study.session import screens as study_screens, voice as study_voice
from phrasebook.book import Phrasebook
from ui.conversation.messages import report
from ui.equipment import binding, monitor, take_viewer
from ui.hub import dialogue, questions
from ui.hub.dialogue import Dialogue, Left
from ui.hub.frontend import Status
from ui.hub.hub import Hub
from ui.hud.icons.signs import SignIcons
from ui.teaching import calibrating, checking, first_run, mounting, session, webcam
from ui.teaching.prompt_screens import PromptScreen, draw_recording
from ui.teaching.reviewing import Reviewer

SAID = report("shown")


class _FirstPicture:
    """A frontend that leaves as soon as it is shown something."""

    def show(self, picture, status):
        self.paint = picture.paint
        raise Left

    def tell(self, reports):
        pass


def step_screens(book: Phrasebook, status: Status, icons: SignIcons) -> Screens:
    def first(step: Callable[..., object], *arguments: object, **options: object) -> Paint:
        hub = Hub(frontend := _FirstPicture(), {})
        hub.status = status
        with suppress(Left):
            step(Dialogue(hub), *arguments, **options)
        return frontend.paint

    def asked(paint: Callable[..., None], *arguments: object, offers: tuple[str, ...] = (), go: str = "Next") -> Paint:
        return first(Dialogue.ask, partial(paint, *arguments), SAID, offers, go=go)

    wearer, lesson = calibrating.Wearer("", "right"), next(lessons(book, {}))
    take, offers = SimulatedSigner().take(lesson.prompts[-1]), ("Redo", "Undo", "Skip", "Finish")
    prompt = PromptScreen("Lesson 1: 2 of 30", ("RENT", "COST"), "How much is the rent?", ("Saved", True), icons)
    too_dark = replace(prompt, verdict=("Not saved. Too dark", False), icons=None)
    check = PromptScreen("Check 1 of 5", ("ME",), "Example: I am Deaf.", ("", None), icons)
    misread = checking.LEARN, checking.AGAIN, calibrating.SKIP
    gloves = [*(f"/dev/ttyUSB{port}: a text glove" for port in range(5)), first_run.LOOK_AGAIN, first_run.NO_GLOVE]
    reviewer = Reviewer(None, None, None, icons)
    yield from {
        "first use: the webcam": first(webcam.offer_webcam),
        "first use: how to sit": first(webcam.show_how_to_sit),
        "first use: checking a sign": first(check.ask, SAID, ("Skip", "Finish")),
        "first use: a misread sign": first(Dialogue.pick, "CHECK", "Your ME looked like GO.", SAID, misread),
        "set-up: hand": first(first_run.choose_hand),
        "set-up: display": first(first_run.show_where_display_goes, "right"),
        "set-up: which glove": first(Dialogue.pick, "GLOVE", "Which one is your glove?", SAID, gloves),
        "set-up: controls": first(first_run.wants_own_controls),
        "set-up: a button": partial(binding._draw, binding.Binder(), Control.PRESS),
        "set-up: a dial": partial(binding._draw, binding.Binder({"Dial: dial +": "next"}, 1, True), Control.NEXT),
        "camera: its place": first(mounting.place_camera, CameraSpec()),
        "camera: upright": asked(mounting._draw_upright, status, offers=(mounting.TURN, mounting.FLIP), go="Yes"),
        "camera: gloves?": first(mounting._with_glove_colour, CameraSpec()),
        "camera: colour": asked(mounting._draw, status, "Put your hand over the box. Then press Next", True),
        "fitting the glove": first(calibrating.calibrate, len, wearer, False, None),
        "the fit check": first(calibrating.calibrate, len, wearer, True, None),
        "open and close your hand": partial(calibrating._open_and_close, "Fit the glove", wearer, status),
        "a pose": partial(calibrating._pose, "Fit the glove", "FIST", wearer, status, status.now - 1, 4),
        "sensor faults": asked(calibrating._faults, [f"{name} is stuck" for name in take.frames.channels]),
        "the quick start": asked(session._draw_lesson, replace(lesson, number=0), offers=("Finish",), go="Start"),
        "a lesson": asked(session._draw_lesson, lesson, offers=("Finish",), go="Start"),
        "a prompt": first(prompt.ask, SAID, offers),
        "a prompt, after a dark take": first(too_dark.ask, SAID, offers),
        "recording": first(Dialogue.capture, partial(draw_recording, prompt.prompt, status), SAID, ()),
        "top-up": asked(session._draw_top_up, lesson.signs[:4], offers=("Skip",), go="Start"),
        "working": partial(dialogue._working, "LEARNING", 0.5),
        "reviewing a book": asked(
            reviewer._draw, "Review 1 of 500", book.phrases[0], ("", True), status, offers=("Right", "Type", "Skip")
        ),
        "typing signs": first(Dialogue.type_in, "YOUR WAY", "Type the signs", SAID, "RENT COST"),
        "the sensors": partial(monitor._draw, status, monitor.Counts(), 0, True),
        "a take, replayed": partial(take_viewer._draw, take, len(take.frames), 0),
        "quit?": partial(questions.QUIT.paint, 0),
        "a worn mouse?": partial(questions.WORN_MOUSE.paint, 0),
        "a study's notice": first(study_screens.tell, "CONSENT", read_study(SAMPLE).consent),
        "a study's notice, with a video": asked(study_screens._draw, "Consent", "We are testing a device.", status),
        "a study's consent": first(study_screens.ask_consent, {"video"}),
        "a study's wait for the voice": study_voice._draw,
        "a study's question": first(study_screens.rate, "How easy was it?"),
    }.items()
