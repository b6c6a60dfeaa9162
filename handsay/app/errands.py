"""Teaching and setting up from inside a conversation, in its window."""

from contextlib import suppress
from dataclasses import dataclass, field

from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.teaching import in_use
from calibration.teaching.own_signs import TeachingPlan, plan_alphabet, plan_numbers, plan_teaching
from device.data.errors import HandsayError
from device.data.takes import glosses
from handsay.app.first_use import WEBCAMS, chosen_webcam
from handsay.app.sensors import SensorOptions
from handsay.app.wiring import wearer_of
from phrasebook.book import Phrasebook
from recognizer.base.model import BaseModel, load_base_model
from recognizer.models import AnyModel, without_predicted
from recognizer.recipe import USUAL, Recipe
from ui.conversation.errands import Errand, Task
from ui.conversation.messages import report
from ui.equipment.binding import bind_controls
from ui.equipment.monitor import monitor
from ui.hub.dialogue import Dialogue, Left
from ui.hub.hub import Hub
from ui.teaching.session import TeachingSession, next_lesson

TEACHING = {Task.LESSONS, Task.TEACH_PHRASE, Task.TEACH_SIGN, Task.TEACH_LETTERS, Task.TEACH_NUMBERS, Task.CHECK_SIGNS}
CHOOSING = {Task.CHOOSE_CAMERA, Task.CHOOSE_GLOVE}


@dataclass
class Errands:
    profile: Profile
    wanted: SensorOptions = field(default_factory=SensorOptions)
    recipe: Recipe = USUAL

    def tasks(self, hub: Hub, model: AnyModel | None, may_learn: bool) -> frozenset[Task]:
        """With `may_learn`, the model is the profile's, and follows what is taught and which sensors are chosen."""
        tasks = {Task.BIND_CONTROLS, Task.UNBIND_CONTROLS} if hub.bindings else {Task.BIND_CONTROLS}
        if may_learn:
            tasks |= CHOOSING | {Task.CHOOSE_HAND}
        if hub.status.link:
            tasks |= {Task.SEE_SENSORS, *(TEACHING if may_learn else ())}
        return frozenset(tasks if isinstance(model, BaseModel) else tasks - {Task.CHECK_SIGNS})

    def model(self) -> AnyModel | None:
        has_landmarks = self.wanted.give_landmarks(self.profile.load_settings())
        return self.profile.load_model() or (load_base_model() if has_landmarks else None)

    def run(self, dialogue: Dialogue, errand: Errand, book: Phrasebook) -> str:
        """Returns a few words for the ready screen about what was done."""
        settings = self.profile.load_settings()
        # A model reads only the sensors that it was taught with, but a lesson records them all.
        has_glove = not self.wanted.is_played_back and self.wanted.specs(settings.gloves)
        has_both = has_glove and self.wanted.camera_spec(settings.camera).source
        reopens = errand.task in CHOOSING or (errand.task in TEACHING and has_both)
        try:
            if errand.task in CHOOSING:
                dialogue.hub.attach(None, "")
            elif reopens:
                self._attach(dialogue.hub, teaching=True)
            with suppress(Left):
                return (
                    self._teach(dialogue, errand, book) if errand.task in TEACHING else self._set_up(dialogue, errand)
                )
            return ""
        finally:
            if reopens:
                self._attach(dialogue.hub)

    def _attach(self, hub: Hub, teaching: bool = False) -> None:
        hub.attach(None, "")  # a camera or a port can be open only once
        model = self.wanted.model_to_teach(self.profile) if teaching else self.model()
        sensors = self.wanted.open(self.profile.load_settings(), model, optional=True, teaching=teaching)
        hub.attach(sensors.source, sensors.label)

    def _teach(self, dialogue: Dialogue, errand: Errand, book: Phrasebook) -> str:
        profile, model = self.profile, self.wanted.model_to_teach(self.profile)
        plan = _plan(errand, model, book)
        # The menu's "Undo learning" takes back one phrase or sign, however it was taught in the conversation.
        command = in_use.COMMAND if errand.text else "teach" if plan else "record"
        if plan and not plan.prompts:
            with Action(profile, command).change() as change:
                plan.keep_phrase(change)
            return f"Added: {errand.text}" if errand.text else "I know all of those already"
        if errand.task is Task.LESSONS and not next_lesson(book, profile.store):
            return "You have done all the lessons"
        wearer = wearer_of(profile, profile.load_settings(), dialogue.hub)
        session = TeachingSession(dialogue, profile, command, wearer, book, self.recipe, model)
        with suppress(Left):
            session.fit()
            if plan:
                session.record("Teach", plan.prompts, plan)
            elif errand.task is Task.CHECK_SIGNS:
                session.check(model or load_base_model())
            else:
                session.lessons()
        return f"Learned: {errand.text or 'your signs'}" if session.has_learned else ""

    def _set_up(self, dialogue: Dialogue, errand: Errand) -> str:
        from ui.teaching import first_run  # it loads Bluetooth

        profile, hub = self.profile, dialogue.hub
        match errand.task:
            case Task.SEE_SENSORS:
                dialogue.overheard += monitor(hub, can_go_back=True)
            case Task.CHOOSE_HAND:
                return f"You sign with your {profile.set_settings(hand=first_run.choose_hand(dialogue)).hand} hand"
            case Task.CHOOSE_GLOVE:
                profile.set_settings(gloves=first_run.choose_glove(dialogue, ()))
                self.wanted = SensorOptions()
            case Task.CHOOSE_CAMERA:
                self._choose_camera(dialogue)
                self.wanted = SensorOptions()
            case _:
                bindings = bind_controls(hub, dialogue.overheard) if errand.task is Task.BIND_CONTROLS else {}
                if bindings is not None:
                    hub.bind(profile.set_settings(bindings=bindings, controls_chosen=True, mouse_known=True).bindings)
                    return "Your buttons are saved" if bindings else "The keyboard and mouse work as usual"
        return ""

    def _choose_camera(self, dialogue: Dialogue) -> None:
        from ui.teaching.mounting import mount_camera, place_camera  # it loads OpenCV

        settings = self.profile.load_settings()
        spec = place_camera(dialogue, settings.camera)
        if not spec.from_hat and not settings.gloves:
            self.profile.set_settings(camera=chosen_webcam(dialogue) or spec.changed(source=""))
            return
        sources = {f"Camera {number}": source for number, source in enumerate(WEBCAMS, start=1)}
        question = "Which camera is it? Camera 1 is often the one in the computer."
        spec = spec.changed(source=sources[dialogue.pick("CAMERA", question, report("camera_source"), list(sources))])
        sensors = SensorOptions().open(settings.changed(camera=spec, gloves=[]), tracking=False)
        assert sensors.camera
        dialogue.hub.attach(sensors.source, sensors.label)
        self.profile.set_settings(camera=mount_camera(dialogue, sensors.camera, spec))


def _plan(errand: Errand, model: AnyModel | None, book: Phrasebook) -> TeachingPlan | None:
    if errand.task is Task.TEACH_LETTERS:
        return plan_alphabet(None, model)
    if errand.task is Task.TEACH_NUMBERS:
        return plan_numbers(None, model)
    if errand.task not in (Task.TEACH_PHRASE, Task.TEACH_SIGN):
        return None
    if not any(map(str.isalnum, errand.text)):
        raise HandsayError("That has no letters, so it cannot be taught")
    if errand.task is Task.TEACH_PHRASE:
        return plan_teaching("", errand.text, False, None, model, book)
    is_known = bool(model and without_predicted(model).issuperset(glosses(errand.text)))
    return plan_teaching(errand.text, None, is_known, None, model, book)
