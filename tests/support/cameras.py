"""The simulated signer's pictures: served as MJPEG, written as videos, or tracked into a take."""

import math
import threading
import time
from contextlib import closing
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from device.camera.opencv import cv2
from device.camera.simulated import RATE_HZ, SimulatedCamera, colour_model, draw_picture
from device.camera.tracker import Tracked
from device.camera.trackers.colour import ColourTracker
from device.camera.video import Video
from device.data.frames import Frames
from device.simulation.motion import seeded


class Brightness:
    """A tracker that tells which picture it was given."""

    channels = ("camera.level",)
    rate_hz = math.inf

    def restart(self):
        """It remembers nothing."""

    def track(self, image):
        return Tracked(np.array([image.mean()]), ())


def grey(level, size=(64, 48)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def jpeg(image, *settings):
    return cv2.imencode(".jpg", image, settings)[1].tobytes()


def write_video(path, images, rate=RATE_HZ):
    """`path` ends in .avi or .mp4."""
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, rate, images[0].shape[1::-1])
    for image in images:
        writer.write(image)
    writer.release()
    return path


def pictures_of(path):
    with closing(Video(path)) as video:
        return [video.picture() for _ in video.times()]


def filmed(signer, signs):
    """A take of the glove, and the times and pictures of the same signing."""
    take, poses = signer.performance(signs)
    rng = seeded(take.name, *signs)
    times = np.arange(rng.uniform(0, 1 / RATE_HZ), take.frames.times[-1], 1 / RATE_HZ).round(4)
    return take, times, [draw_picture(pose, rng=rng) for pose in poses(times)]


def with_camera(signer, signs):
    """A take of both sources. Each row is of one of them, and NaN in the other's channels."""
    take, times, images = filmed(signer, signs)
    tracker = ColourTracker(colour_model())
    seen = Frames(tracker.channels, times, np.array([tracker.track(image).readings for image in images]))
    both = Frames.joined([take.frames, seen])
    order = both.times.argsort(kind="stable")
    return replace(take, frames=Frames(both.channels, both.times[order], both.values[order]))


class MjpegServer:
    """Serves from the moment it is made until `close`, or the end of a `with` block.

    `picture` gives the JPEG to send now. By default it is of the simulated signer.
    """

    def __init__(self, picture=None):
        self._camera, self._cut = SimulatedCamera(), False
        self._picture = picture or (lambda: jpeg(draw_picture(self._camera.pose_at(time.monotonic()))))
        self.perform = self._camera.perform
        self.frozen = None  # a picture to send instead, over and over
        self.logins = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.serve = self._serve
        self.url = f"http://127.0.0.1:{self._server.server_port}/stream"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def cut(self):
        self._cut = True

    def restore(self):
        self._cut = False

    def close(self):
        self.cut()
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, request):
        self.logins.append(request.headers["Authorization"])
        request.send_response(503 if self._cut else 200)
        is_stream = request.path == "/stream"
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next" if is_stream else "text/html")
        request.end_headers()
        while is_stream and not self._cut:
            data = self._picture() if self.frozen is None else jpeg(self.frozen)
            try:
                request.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\n\r\n" + data + b"\r\n")
            except OSError:
                return
            time.sleep(1 / RATE_HZ)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.serve(self)

    def log_message(self, *_):
        """Not to the terminal."""
