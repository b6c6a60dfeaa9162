"""The translator, and its demo."""

from dataclasses import replace
from pathlib import Path

from calibration.profile import Profile
from calibration.recovery import Recovery
from calibration.teaching.simulated import simulated_model
from device.data.errors import HandsayError
from handsay.app.conversation import ConversationOptions, converse
from handsay.app.errands import Errands
from handsay.app.first_use import has_nothing_set_up, start_with_webcam
from handsay.app.inputs import ProgressBars, model_named, names_base_model
from handsay.app.sensors import SensorOptions, Sensors
from handsay.app.wiring import Display
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.reach import for_simulation, require_phrases
from recognizer.base.model import BaseModel, load_base_model
from recognizer.models import AnyModel, can_spell
from ui.hub.dialogue import Dialogue
from ui.live.script import Script

DEMO_BOOK, DEMO_TURNS = "apartment", 3
TEACHING_SIMULATED = "Teaching the simulated signs"


def wear(
    profile: Profile,
    wanted: SensorOptions,
    display: Display,
    model_path: Path | None,
    options: ConversationOptions,
    progress: ProgressBars,
) -> None:
    """A fault in what the command line names is an error. One in the profile's own files is shown, and worked round."""
    files = Recovery(profile)
    settings = files.settings
    name = str(options.book_path or settings.preferences.book)
    book = files.books[name] if name in SHIPPED else read_phrasebook(Path(name))
    model = model_named(model_path) if model_path else files.model()
    if not model and wanted.give_landmarks(settings):
        model = load_base_model()
    if wanted.simulated and not model:
        model = simulated_model(for_simulation(book), progress(TEACHING_SIMULATED))
        options = replace(options, own_model=False, may_learn=False)
    if model_path and not _stands_for_own(model_path, profile):
        options = replace(options, may_learn=False)
    if model_path and model and wanted.named and not (files.troubles or can_spell(model)):
        require_phrases(model, book)
    sensors = Sensors()
    try:
        sensors = wanted.open(settings, model, optional=not wanted.named)
    except HandsayError as error:
        if wanted.named or model_path:
            raise
        files.report("Your sensors cannot be used. You can still pick or type a phrase", error)
    is_untaught = not model or (isinstance(model, BaseModel) and model is load_base_model())
    newcomer = is_untaught and not (wanted.named or display.headless or files.troubles) and has_nothing_set_up(settings)
    with display.dialogue(settings, sensors) as dialogue:
        if newcomer:
            model, options = _welcomed(files, dialogue, book), replace(options, trying_out=True)
        options = replace(options, errands=Errands(profile, wanted), file_book=None if name in SHIPPED else book)
        converse(files, dialogue.hub, model, options)


def _stands_for_own(model_path: Path, profile: Profile) -> bool:
    """Whether the named model, with whatever it learns, can be saved as the profile's without replacing another."""
    if not profile.model.exists() or model_path.resolve() == profile.model.resolve():
        return True
    return names_base_model(model_path) and isinstance(Recovery(profile).model(), BaseModel)


def _welcomed(files: Recovery, dialogue: Dialogue, book: Phrasebook) -> AnyModel | None:
    try:
        return start_with_webcam(files.profile, dialogue, book)
    except (HandsayError, OSError) as error:
        files.report("Your choices could not be saved", error)
        return load_base_model() if dialogue.hub.status.link else None


def demonstrate(profile: Profile, display: Display, voice: str | None, progress: ProgressBars) -> None:
    files = Recovery(profile)
    settings, model = files.settings, simulated_model(files.books[DEMO_BOOK], progress(TEACHING_SIMULATED))
    sensors = SensorOptions(["sim"], camera=None if display.headless else "sim").open(settings, model)
    options = ConversationOptions(
        Path(DEMO_BOOK), voice, display.headless, simulated=True, own_model=False, may_learn=False
    )
    with replace(display, script=Script(DEMO_TURNS)).hub(settings, sensors) as hub:
        converse(files, hub, model, options)
