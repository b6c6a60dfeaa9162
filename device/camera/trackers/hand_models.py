"""Google's hand and body models (Apache-2.0, The MediaPipe Authors), taken once from the wheel that holds them."""

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from device.data.errors import HandsayError
from device.downloads import download_advice

# The wheel is only read as a zip file, so this one serves every platform, even those that it cannot be installed on.
WHEEL_URL = (
    "https://files.pythonhosted.org/packages/ad/83/56f760fecdc60de84c529d6c05c9dfc7d972617c6632bd254d5e021e5b16/"
    "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
)
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
# The full landmark model is MediaPipe's default, so public tables come from it. The lite one's depths differ a lot.
PALM, LANDMARK = "palm_detection_lite.tflite", "hand_landmark_full.tflite"
PERSON, POSE = "pose_detection.tflite", "pose_landmark_full.tflite"
MODULES = {PALM: "palm_detection", LANDMARK: "hand_landmark", PERSON: "pose_detection", POSE: "pose_landmark"}
MEMBERS = {name: f"mediapipe/modules/{module}/{name}" for name, module in MODULES.items()}
SHA256 = {
    PALM: "e9a4aaddf90dda56a87235303cf00e4c2d3fb28725f68fd88772997dac905c18",
    LANDMARK: "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
    PERSON: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    POSE: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
}
TIMEOUT_SECONDS = 30
BODY_TIMEOUT_SECONDS = 3  # hands that could be tracked are kept waiting meanwhile


@dataclass(frozen=True, repr=False)
class BodyModels:
    person: bytes
    pose: bytes


@dataclass(frozen=True, repr=False)
class HandModels:
    palm: bytes
    landmark: bytes
    body: BodyModels | None = None


def hand_models(cache: Path, folder: Path | None = None) -> HandModels:
    """The network is touched only if no folder is named and the cache lacks a sound copy.

    The body's models are left out if the folder has neither, or if they cannot be fetched.
    """
    if folder is not None:
        has_body = (folder / PERSON).exists() or (folder / POSE).exists()
        return HandModels(*_hands(folder), _body(folder) if has_body else None)
    try:
        hands = _hands(cache)
    except HandsayError:
        _download(cache, TIMEOUT_SECONDS)
        hands = _hands(cache)
    with suppress(HandsayError):
        return HandModels(*hands, _body(cache))
    with suppress(HandsayError):
        _download(cache, BODY_TIMEOUT_SECONDS)
        return HandModels(*hands, _body(cache))
    return HandModels(*hands)


def _hands(folder: Path) -> tuple[bytes, bytes]:
    return _read(folder, PALM), _read(folder, LANDMARK)


def _body(folder: Path) -> BodyModels:
    return BodyModels(_read(folder, PERSON), _read(folder, POSE))


def _read(folder: Path, name: str) -> bytes:
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise HandsayError(f"Cannot read the tracker's model {error.filename}: {error.strerror}.") from error
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise HandsayError(f"The tracker's model {name} in {folder} is damaged, or is not that of mediapipe 0.10.21.")
    return content


def _download(cache: Path, timeout_seconds: float) -> None:
    import pooch

    pooch.get_logger().disabled = True
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as staging:  # another process never sees half a file
            unzip, downloader = pooch.Unzip(list(MEMBERS.values())), pooch.HTTPDownloader(timeout=timeout_seconds)
            for path in map(Path, pooch.retrieve(WHEEL_URL, WHEEL_SHA256, "wheel.zip", staging, unzip, downloader)):
                path.replace(cache / path.name)
    except ValueError:
        raise HandsayError("The download of the hand models arrived damaged. Try again.") from None
    except OSError as error:
        if error.filename:
            raise HandsayError(f"Cannot keep the hand models in {cache}: {error.strerror}.") from None
        raise HandsayError(
            f"Cannot download the hand models ({type(error).__name__}). {download_advice(error)} "
            f"Or name a folder with {PALM} and {LANDMARK} from the mediapipe 0.10.21 wheel."
        ) from None
