"""Keeps a profile's model up to date with its takes, and keeps the model before, so that a lesson can be undone."""

import shutil
from collections.abc import Collection
from dataclasses import replace

from calibration import CalibrationError
from calibration.corpus.store import TakeStore
from calibration.profile import Profile
from recognizer.model import Model
from recognizer.model_file import load_model, save_model
from recognizer.training.adaptation import adapt
from recognizer.training.progress import Progress
from recognizer.training.recipe import train
from recognizer.training.sentences import trainable


def learn(profile: Profile, quickly: bool = False, progress: Progress = iter) -> Model:
    """Train afresh, unless the model holds more than the profile's takes or time is short: then only add to it."""
    takes = TakeStore(profile.takes).takes()
    model = load_model(profile.model) if profile.model.exists() else None
    own_only = model is None or model.trained_on.own_takes_only
    if model and (quickly or not own_only):
        new = [take for id, take in takes.items() if take.pose or id > model.trained_on.last_own_take]
        if not trainable(new):
            return model
        model = adapt(model, new, progress)
    else:
        model = train(list(takes.values()), progress=progress)
    return keep(profile, marked(model, takes.keys(), own_only))


def marked(model: Model, ids: Collection[int], own_only: bool) -> Model:
    return replace(model, trained_on=replace(model.trained_on, last_own_take=max(ids), own_takes_only=own_only))


def keep(profile: Profile, model: Model) -> Model:
    remember(profile)
    save_model(model, profile.model)
    return model


def remember(profile: Profile) -> None:
    """Set aside the model and the phrases as they are now."""
    profile.previous.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for now, before in ((profile.model, profile.previous.model), (profile.phrases, profile.previous.phrases)):
        if now.exists():
            shutil.copyfile(now, part := before.with_suffix(".part"))
            part.replace(before)
        else:
            before.unlink(missing_ok=True)


def undo(profile: Profile) -> list[int]:
    """Go back to what was set aside, and mark as deleted the takes learned since. Returns their ids."""
    if not profile.previous.folder.exists():
        raise CalibrationError("there is nothing to undo")
    before, now = (
        load_model(each.model).trained_on if each.model.exists() else None for each in (profile.previous, profile)
    )
    learned = range((before.last_own_take if before else 0) + 1, (now.last_own_take if now else 0) + 1)
    store = TakeStore(profile.takes)
    ids = [id for id, take in store.takes(list(learned)).items() if not take.pose]
    store.delete(ids)
    # The two swap places, so that even a mistaken undo loses no file.
    undone = profile.folder / "undone"
    shutil.rmtree(undone, ignore_errors=True)
    undone.mkdir()
    for current, earlier in ((profile.model, profile.previous.model), (profile.phrases, profile.previous.phrases)):
        if current.exists():
            current.replace(undone / current.name)
        if earlier.exists():
            earlier.replace(current)
    shutil.rmtree(profile.previous.folder)
    return ids
