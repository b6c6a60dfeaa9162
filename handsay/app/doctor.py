"""Checks all of a profile's equipment."""

from collections.abc import Callable, Iterator
from pathlib import Path

from calibration.profile import Profile
from device.data.errors import HandsayError
from handsay.app.inputs import model_at
from handsay.app.sensors import NO_GLOVE, SensorOptions, needed_from
from ui.equipment.doctor import Finding, check_controls, check_glove, check_last_fit, check_model, check_voice
from ui.teaching.calibrating import latest_poses


def examine(
    profile: Profile,
    wanted: SensorOptions,
    model_path: Path | None,
    book_path: Path | None,
    voice: str | None,
    ask: Callable[[str], None],
) -> Iterator[Finding]:
    settings, book, channels = profile.load_settings(), profile.phrasebook(book_path), tuple[str, ...]()
    specs = wanted.specs(settings.gloves)
    model = None
    try:
        model = model_at(profile, model_path, settings.camera.finds_landmarks)
        channels = model.inputs.glove_channels
        yield check_model(model, book)
        if not model_path:
            yield from check_last_fit(model, latest_poses(profile.store)[0])
    except HandsayError as error:
        yield Finding("model", False, str(error))
    if not specs and (channels or not settings.camera.source):
        yield Finding("glove", False, NO_GLOVE)
    yield from check_controls(settings.bindings)
    yield from check_voice(voice or settings.preferences.voice)
    for spec in specs:
        yield from check_glove(spec, needed_from(spec, specs, channels), model, ask)
