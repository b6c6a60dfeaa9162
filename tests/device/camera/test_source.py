"""One contract for every kind of camera, and what each must survive."""

import queue
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from device.camera.opencv import cv2
from device.camera.simulated import SHOWN_HAND
from device.camera.source import Camera
from device.camera.tracker import Tracked
from device.camera.view import Mounting, View
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.source import LinkChanged, Performing
from tests.support.cameras import Brightness, MjpegServer, grey, jpeg, write_video
from tests.support.gloves import far_end, started

LEVELS = range(60, 200, 20)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("device.camera.source.RETRY_SECONDS", 0.02)
    monkeypatch.setattr("device.camera.source.STOP_SECONDS", 1.0)


@pytest.fixture
def webcam(monkeypatch):
    """Camera 0 gives the pictures that are put here, blocks while there are none, and fails at a None."""
    real = cv2.VideoCapture

    class Capture:
        def __init__(self, number):
            self.isOpened = lambda: number == 0
            self.set = self.release = lambda *_: None
            self.mine = pictures.current

        def grab(self):
            self.image = self.mine.get()
            return self.image is not None

        def retrieve(self):
            pictures.converted += 1
            return True, self.image

    class Plugged:
        current, converted = queue.SimpleQueue(), 0

        def put(self, image):
            self.current.put(image)

        def replug(self):
            self.current = queue.SimpleQueue()

    pictures = Plugged()
    monkeypatch.setattr(cv2, "VideoCapture", lambda name, *rest: real(name, *rest) if rest else Capture(name))
    yield pictures
    pictures.put(None)


@contextmanager
def sending(send):
    stop = threading.Event()

    def run():
        for number in count():
            if stop.wait(0.05):
                return
            send(grey(100 + number % 2 * 20))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def camera(source, new_tracker=Brightness, **options):
    return Camera(str(source), Mounting(), new_tracker, **options)


def view(events, wanted=lambda _: True):
    return events.until(lambda event: isinstance(event, View) and wanted(event))


def level(events):
    return events.frames(1).values[0, 0]


def performed(events):
    """The name of the next performance, and the level of each of its pictures."""
    name = events.until(lambda event: isinstance(event, Performing)).signs
    start = len(events.seen)
    events.until(lambda event: event == Performing(""))
    return name, [event.values[0, 0] for event in events.seen[start:] if isinstance(event, Frames)]


@pytest.mark.parametrize("kind", ["webcam", "video", "http", "serial", "ble", "sim"])
def test_a_camera_comes_up_delivers_stamped_frames_and_views_and_closes_twice(kind, tmp_path, webcam):
    with ExitStack() as stack:
        name = kind
        if kind == "webcam":
            name = "0"
            stack.enter_context(sending(webcam.put))
        elif kind == "video":
            name = write_video(tmp_path / "a.avi", [grey(100), grey(120)])
        elif kind == "http":
            name = stack.enter_context(MjpegServer()).url
        elif kind != "sim":
            end, name = stack.enter_context(far_end(kind, tmp_path))
            write = end.notify if kind == "serial" else end.write
            stack.enter_context(sending(lambda image: write(b"boot\xff\r\n" + jpeg(image))))
        source, before = camera(name), time.monotonic()
        events = stack.enter_context(started(source))
        assert events.until(lambda _: True) == LinkChanged(up=True)
        frames = events.frames(5)
        assert max(view(events).image.shape) <= 320
        source.close()
    assert frames.channels == Brightness.channels
    assert ((frames.values > 90) & (frames.values < 180)).all()
    assert (np.diff([before, *frames.times, time.monotonic()]) > 0).all()
    assert not {"camera", "camera reader"} & {thread.name for thread in threading.enumerate()}


def test_a_slow_tracker_is_given_the_newest_picture_and_no_stale_one(webcam):
    busy, carry_on = threading.Event(), threading.Event()

    class Slow(Brightness):
        def track(self, image):
            busy.set()
            carry_on.wait(30)
            return super().track(image)

    with started(camera(0, Slow)) as events:
        webcam.put(grey(50))
        assert busy.wait(30)
        for image in [*map(grey, LEVELS), None]:
            webcam.put(image)
        for thread in threading.enumerate():
            if thread.name == "camera reader":
                thread.join(30)
        carry_on.set()
        assert "unplugged" in events.link(up=False).reason
        webcam.put(None)
    assert [event.values[0, 0] for event in events.seen if isinstance(event, Frames)] == [50, LEVELS[-1]]


def test_pictures_beyond_the_trackers_rate_are_not_even_converted(webcam):
    class Leisurely(Brightness):
        rate_hz = 0.001

    with started(camera(0, Leisurely)) as events:
        for image in [*map(grey, LEVELS), None]:
            webcam.put(image)
        events.link(up=False)
        webcam.put(None)
    assert [event.values[0, 0] for event in events.seen if isinstance(event, Frames)] == [LEVELS[0]]
    assert webcam.converted == 1


def test_the_tracker_restarts_with_each_video(tmp_path):
    tracker = Brightness()
    tracker.restart = mock.Mock()
    source = camera(write_video(tmp_path / "hello.avi", [grey(100)] * 2), lambda: tracker)
    with started(source) as events:
        for played in (1, 2):
            source.cue()
            performed(events)
            assert tracker.restart.call_count == played


def test_a_read_that_blocks_is_noticed_and_holds_up_neither_reconnecting_nor_closing(webcam, monkeypatch):
    monkeypatch.setattr("device.camera.watchdog.SILENT_SECONDS", 0.2)
    blocked = webcam.current
    with started(camera(0)) as events:
        webcam.put(grey(100))
        events.link(up=True)
        webcam.replug()
        assert events.link(up=False).reason == "the camera sends no pictures"
        webcam.put(grey(150))
        assert level(events) == 150
    blocked.put(None)


def test_a_stream_that_is_cut_or_freezes_is_reported_and_comes_back():
    with MjpegServer() as server, started(camera(server.url.replace("//", "//me:secret@"))) as events:
        events.link(up=True)
        server.cut()
        assert "cut off" in events.link(up=False).reason
        assert "503" in events.link(up=False).reason
        server.restore()
        events.link(up=True)
        server.frozen = grey(100)
        view(events, lambda seen: seen.image.shape == server.frozen.shape)
        assert "frozen" in events.link(up=False).reason
        server.frozen = None
        events.link(up=True)
    assert set(server.logins) == {"Basic bWU6c2VjcmV0"}
    assert "secret" not in str([event for event in events.seen if isinstance(event, LinkChanged)])


def test_the_address_of_a_page_is_told_from_that_of_a_stream():
    with MjpegServer() as server, started(camera(server.url.removesuffix("stream"))) as events:
        assert "address of its MJPEG stream" in events.link(up=False).reason


@pytest.mark.parametrize(("suffix", "baud"), [("", 921600), ("@115200", 115200)])
def test_a_serial_camera_is_waited_for_and_opened_at_its_baud_rate(tmp_path, suffix, baud):
    with far_end("serial", tmp_path) as (port, name):
        port.unplug()
        with started(camera(name + suffix)) as events:
            assert "is the camera plugged in" in events.link(up=False).reason
            port.plug()
            with sending(lambda image: port.notify(jpeg(image))):
                events.link(up=True)
            assert port.runs_at(baud)


def test_a_cue_plays_a_video_once_and_its_first_picture_then_stays(tmp_path):
    source = camera(write_video(tmp_path / "hello.mp4", list(map(grey, LEVELS))))
    with started(source) as events:
        source.cue(["ANY"])
        name, levels = performed(events)
        assert name == "hello"
        assert levels == sorted(set(levels))
        assert levels[-1] > LEVELS[1]
        assert events.frames(10).values == pytest.approx(LEVELS[0], abs=8)


def test_a_folder_plays_the_video_that_is_named_or_else_the_next(tmp_path):
    for name, shade in {"cat": 60, "thank_you": 120, "Where": 180}.items():
        write_video(tmp_path / f"{name}.avi", [grey(shade)] * 2)
    (tmp_path / "broken.mp4").write_text("no video")
    source = camera(tmp_path)
    with started(source) as events:
        for signs, again, name, shade in [
            (["WHERE"], False, "Where", 180),
            (["BROKEN"], False, "broken", None),
            (["OTHER"], False, "cat", 60),
            (["WHERE"], True, "cat", 60),
            (["THANK-YOU~2"], False, "thank_you", 120),
            (list("CAT"), False, "cat", 60),
        ]:
            source.cue(signs, again)
            played, levels = performed(events)
            assert (played, levels[:1]) == (name, pytest.approx([shade] if shade else [], abs=8))


def test_the_tracker_and_the_mounting_can_be_changed_while_it_runs():
    class Blind(Brightness):
        channels = ("camera.other",)

        def track(self, _):
            return Tracked(np.array([np.nan]), ())

    def unavailable():
        raise HandsayError("no models")

    source = camera("sim", None)
    with started(source) as events:
        assert view(events).warning == ""
        source.set_mounting(Mounting(quarter_turns=1))
        view(events, lambda seen: seen.image.shape == (320, 240, 3))
        source.set_tracker(unavailable)
        assert events.link(up=False).reason == "no models"
        view(events)
        assert not any(isinstance(event, Frames) for event in events.seen)
        source.set_tracker(Blind)
        events.link(up=True)
        assert events.frames(1).channels == Blind.channels
        assert view(events).warning == "No hands in view"


def test_the_simulated_camera_shows_what_is_performed():
    def glove_in_the_middle(seen):
        return seen.image[130, 160, 2] < 80

    source = camera("sim", None)
    with started(source) as events:
        assert not glove_in_the_middle(view(events))
        source.perform(lambda times: np.tile(SHOWN_HAND, (len(times), 1)), time.monotonic())
        view(events, glove_in_the_middle)


@pytest.mark.parametrize(
    ("name", "cause"), [("7", "cannot open camera 7"), ("absent.mp4", "no video at"), (".", "no videos in")]
)
def test_what_cannot_be_opened_is_an_error_only_if_it_must_exist(name, cause, tmp_path, monkeypatch, webcam):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(HandsayError, match=cause):
        camera(name, must_exist=True).start(print)
    with started(camera(name)) as events:
        assert cause in events.link(up=False).reason


@pytest.mark.parametrize(("platform", "advice"), [("darwin", "allow it when macOS asks"), ("win32", "plug it in")])
def test_elsewhere_a_webcam_is_opened_beside_the_window_and_tried_again(platform, advice, monkeypatch, webcam):
    monkeypatch.setattr("device.camera.webcam.sys", SimpleNamespace(platform=platform))
    with started(camera("7", must_exist=True)) as events:
        assert advice in events.link(up=False).reason


def test_a_baud_rate_must_be_a_number():
    with pytest.raises(HandsayError, match="not a baud rate"):
        camera("serial:port@fast")


def test_a_damaged_video_prints_nothing(tmp_path):
    video = write_video(tmp_path / "cut.mp4", [grey(100)] * 5)
    video.write_bytes(video.read_bytes()[:200])
    program = """
import pathlib, sys, device.camera.video
try: device.camera.video.Video(pathlib.Path(sys.argv[1]))
except device.data.errors.HandsayError as error: print(error)"""
    done = subprocess.run([sys.executable, "-c", program, video], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{video} is not a video that can be read\n", "")
