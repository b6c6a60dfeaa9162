"""A camera's pictures as a video whose time is the record's clock."""

from pathlib import Path

import numpy as np

from device.camera.opencv import cv2
from device.data.errors import HandsayError
from handsay.study.analysis.participants import Participant

RATE = 15
HELD_SECONDS = 1.0  # after that, black is more honest than an old picture


def write_video(participant: Participant, camera: str, path: Path) -> bool:
    """Each frame shows the newest picture at that time. With no pictures, it writes nothing and returns False."""
    record = participant.record
    decoded = ((each.time, _decoded(each.jpeg)) for each in record.pictures(camera))
    pictures = ((time, image) for time, image in decoded if image is not None)
    if (coming := next(pictures, None)) is None:
        return False
    height, width = (side + side % 2 for side in coming[1].shape[:2])  # the codec halves each side for colour
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), RATE, (width, height))
    if not writer.isOpened():
        raise HandsayError(f"cannot write the video {path.name}")

    def fitted(image: cv2.typing.MatLike) -> cv2.typing.MatLike:
        image = cv2.resize(image, (width, height))
        if participant.simulated:
            cv2.putText(image, "SIMULATED", (4, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 200, 255))
        return image

    shown = black = fitted(np.zeros((height, width, 3), np.uint8))
    taken, count = 0.0, int(record.end_time() * RATE) + 2
    try:
        for number in range(count):
            now = (number + 0.5) / RATE
            while coming and coming[0] <= now:
                taken, shown, coming = coming[0], fitted(coming[1]), next(pictures, None)
            writer.write(shown if now - taken <= HELD_SECONDS else black)
    finally:
        writer.release()
    # OpenCV does not tell of a failed write.
    written = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    whole = written.get(cv2.CAP_PROP_FRAME_COUNT) == count
    written.release()
    if not whole:
        raise HandsayError(f"the video {path.name} was cut short: is the disk full?")
    return True


def _decoded(jpeg: bytes) -> cv2.typing.MatLike | None:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
