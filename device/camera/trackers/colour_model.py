"""The colour of the wearer's glove or skin, told from that of the surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from device.camera.opencv import cv2
from device.camera.tracker import Image
from device.camera.trackers.mixture import Mixture
from device.data.errors import HandsayError
from device.data.frames import Floats

VERSION = 1
CALIBRATION_REGION = (0.38, 0.32, 0.62, 0.68)  # left, top, right, bottom
WORKING_PIXELS = 240 * 180
MOST_PICTURES, MOST_COLOURS = 20, 6000
LEAST_LOG_ODDS = 1.5
ANY_COLOUR = np.log(0.1 / 256**3)  # a colour never seen before belongs to the background
LEAST_HAND_SHARE, MOST_BACKGROUND_SHARE = 0.12, 0.08


@dataclass(frozen=True, eq=False)
class ColourModel:
    hand: Mixture
    background: Mixture
    light: Floats  # (3,) the scene's median blue, green and red at calibration

    @classmethod
    def fit(
        cls, images: Sequence[Image], region: tuple[float, float, float, float] = CALIBRATION_REGION
    ) -> "ColourModel":
        """From pictures with the hand held over the region, which it need not fill."""
        if not len(images):
            raise HandsayError("The camera sent no pictures to learn the hand's colour from.")
        parts = [_split(shrunk(image), region) for image in images[:: -(-len(images) // MOST_PICTURES)]]
        within, around = (np.concatenate(each) for each in zip(*parts, strict=True))
        if min(len(within), len(around)) < 100:
            raise HandsayError("The calibration region must leave room for both the hand and its background.")
        inside, outside = _colours(within), _colours(around)
        background = Mixture.fit(outside, 8)
        own = Mixture.fit(inside, 5).log_density(inside) - background.log_density(inside) > LEAST_LOG_ODDS
        if own.mean() < LEAST_HAND_SHARE:
            if np.percentile(within, 95) < 30:
                raise HandsayError("The picture is too dark to tell the hand from the background. Add light.")
            raise HandsayError(
                "Nothing in the marked region differs in colour from the background. "
                "Fill the region with your hand, in front of something of another colour."
            )
        model = cls(Mixture.fit(inside[own], 3), background, light_of(around))
        if (share := model.is_hand(outside).mean()) > MOST_BACKGROUND_SHARE:
            raise HandsayError(
                f"{share:.0%} of the background has the hand's colour. Use another glove or another background."
            )
        return model

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "ColourModel":
        try:
            if stored["version"] != VERSION:
                raise ValueError(f"it has version {stored['version']}, not {VERSION}")
            light = np.array(stored["light"], float)
            if light.shape != (3,) or not ((light > 0) & (light < 256)).all():
                raise ValueError("its light is not a colour")
            return cls(Mixture.from_json(stored["hand"]), Mixture.from_json(stored["background"]), light)
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HandsayError(f"The stored hand colour cannot be used ({cause}). Calibrate it again.") from error

    def to_json(self) -> dict[str, Any]:
        mixtures = {"hand": self.hand.to_json(), "background": self.background.to_json()}
        return {"version": VERSION, "light": self.light.tolist(), **mixtures}

    def log_background(self, colours: Floats) -> Floats:
        return np.logaddexp(self.background.log_density(colours), ANY_COLOUR)

    def is_hand(self, colours: Floats) -> NDArray[np.bool_]:
        return self.hand.log_density(colours) - self.log_background(colours) > LEAST_LOG_ODDS


def shrunk(image: Image) -> Image:
    scale = min(1, (WORKING_PIXELS / image[..., 0].size) ** 0.5)
    return np.asarray(cv2.resize(image, None, fx=scale, fy=scale), np.uint8)


def light_of(pixels: Image) -> Floats:
    return np.median(pixels.reshape(-1, 3), axis=0).clip(8)


def lab(pixels: Image) -> Image:
    return np.asarray(cv2.cvtColor(pixels.reshape(1, -1, 3), cv2.COLOR_BGR2Lab), np.uint8).reshape(pixels.shape)


def _split(image: Image, region: tuple[float, float, float, float]) -> tuple[Image, Image]:
    height, width = image.shape[:2]
    left, top, right, bottom = np.rint(np.clip(region, 0, 1) * (width, height, width, height)).astype(int)
    inside = np.zeros((height, width), bool)
    inside[top:bottom, left:right] = True
    return image[inside], image[~inside]


def _colours(pixels: Image) -> Floats:
    """A sample in Lab, each a little brighter or darker, as a hand is when it turns to the light or from it."""
    random = np.random.default_rng(0)
    shaded = pixels[random.integers(len(pixels), size=MOST_COLOURS)] * random.lognormal(0, 0.15, (MOST_COLOURS, 1))
    return lab(shaded.clip(0, 255).astype(np.uint8)).astype(float)
