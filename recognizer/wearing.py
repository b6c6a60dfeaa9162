"""What is known of how the device sits on the wearer today."""

from collections.abc import Iterable

from device.takes import Take
from recognizer.model import Model
from recognizer.poses import Correction, Poses, held_poses


class Wearing:
    def __init__(self, model: Model, poses: Iterable[Take] = ()) -> None:
        self._model = model
        self._poses: Poses = {}
        self.add_poses(poses)

    def add_poses(self, takes: Iterable[Take]) -> None:
        self._poses |= held_poses(takes)
        spec = self._model.features
        self.correction = Correction.between(
            self._poses, self._model.poses, dict(zip(spec.channels, spec.scale, strict=True))
        )
