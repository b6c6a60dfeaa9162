"""One contract for every source, and what links must survive."""

import threading
from contextlib import ExitStack

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from device.data.frames import Frames
from device.data.takes import Take
from device.gloves.linked import LinkedGlove
from device.gloves.merged import MergedGloves
from device.gloves.performer import Performer
from device.gloves.spec import GloveSpec
from device.source import FINGER_RANGE, Advice, BatteryChanged, ButtonPressed, Dropped, LinkChanged
from tests.support.data import shared
from tests.support.firmwares.lucid import LucidFirmware
from tests.support.gloves import far_end, running, started
from tests.support.ports import Port

FRAMES = Frames(("a", "b"), np.arange(20) / 50, np.arange(40.0).reshape(20, 2))
LINKS = ["serial", "ble"]


@pytest.mark.parametrize("kind", [*LINKS, "replay"])
def test_a_source_comes_up_delivers_named_frames_in_order_and_closes_twice(kind, tmp_path):
    with ExitStack() as stack:
        if kind == "replay":
            source = Performer.replaying([Take("take", FRAMES)])
        else:
            end, name = stack.enter_context(far_end(kind, tmp_path))
            source = LinkedGlove(GloveSpec(name), FRAMES.channels)
        events = stack.enter_context(started(source))
        assert events.until(lambda _: True) == LinkChanged(up=True)
        if kind == "replay":
            source.cue(again=False)
        else:
            end.write(b"".join(b"%d,%d\r\n" % tuple(row) for row in FRAMES.values))
        frames = events.frames(len(FRAMES))
        source.close()
    assert frames.channels == FRAMES.channels
    assert_array_equal(frames.values, FRAMES.values)
    assert (np.diff(frames.times) > 0).all()
    assert not {"glove", "performer"} & {thread.name for thread in threading.enumerate()}


@pytest.mark.parametrize("kind", LINKS)
def test_a_hundred_replugs_leak_no_thread_or_descriptor(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("device.gloves.linked.RETRY_SECONDS", 0.01)
    held = []
    with far_end(kind, tmp_path) as (end, name), started(LinkedGlove(GloveSpec(name))) as events:
        for cycle in range(103):
            events.link(up=True)
            end.write(b"%d,2\n" % cycle * 3)
            assert events.frames(3).values[-1, 0] == cycle
            held.append((threading.active_count(), psutil.Process().num_fds()))
            end.unplug()
            events.link(up=False)
            end.plug()
    assert (np.min(held[-3:], axis=0) <= np.max(held[:3], axis=0)).all()


@pytest.mark.parametrize("kind", LINKS)
def test_a_silent_link_is_down_until_it_speaks_again(kind, tmp_path):
    with far_end(kind, tmp_path) as (end, name), started(LinkedGlove(GloveSpec(name))) as events:
        events.link(up=True)
        for _ in range(2):
            end.write(b"1,2\n" * 3)
            events.frames(3)
            assert events.link(up=False).reason == "the glove is silent"
    assert [event.up for event in events.seen if isinstance(event, LinkChanged)] == [True, False, True, False]


def test_a_slow_glove_that_starts_after_a_long_silence_is_not_taken_for_noise(tmp_path, monkeypatch):
    monkeypatch.setattr("device.gloves.linked.BOOT_SECONDS", 0.2)
    frames = Frames(tuple("abcdefghijklmnopqrst"), np.arange(6) / 6, np.full((6, 20), 123.456))
    with far_end("serial", tmp_path) as (port, name), started(LinkedGlove(GloveSpec(name), frames.channels)) as events:
        assert events.link(up=False).silent
        port.play(frames)
        assert len(events.frames(6)) == 6


def test_the_echosign_logs_give_their_frames_and_drop_their_damaged_lines(tmp_path):
    with far_end("serial", tmp_path) as (port, name), started(LinkedGlove(GloveSpec(name))) as events:
        events.link(up=True)
        for log in sorted(shared("logs/echosign/phrases").iterdir()):
            port.write(log.read_bytes())
        events.link(up=False)
    frames = Frames.joined([event for event in events.seen if isinstance(event, Frames)])
    assert len(frames) == 9941
    assert sum(event.count for event in events.seen if isinstance(event, Dropped)) == 16
    gyro = frames.select(["gyro_x", "gyro_y", "gyro_z"])
    assert_allclose(np.linalg.norm(gyro, axis=1), frames.select(["gdp"])[:, 0], atol=0.01)


def test_a_gloves_buttons_and_battery_are_passed_on_once(tmp_path):
    with far_end("serial", tmp_path) as (port, name), started(LinkedGlove(GloveSpec(name))) as events:
        events.link(up=True)
        port.write(b"".join(b"a:1 button:%d battery:12\n" % state for state in (0, 0, 0, 1, 1, 0, 1)))
        events.link(up=False)
    others = [event for event in events.seen if isinstance(event, ButtonPressed | BatteryChanged)]
    assert others == [BatteryChanged("glove", 0.12), *[ButtonPressed("glove: button")] * 2]


def test_two_gloves_are_merged_on_one_clock_and_fail_as_one(tmp_path):
    with Port(tmp_path / "left") as left, Port(tmp_path / "right") as right:
        gloves = {port.path.name: LinkedGlove(GloveSpec(f"serial:{port.path}"), ("a", "b")) for port in (left, right)}
        with started(MergedGloves(gloves)) as events:
            events.link(up=True)
            slow = threading.Thread(target=right.play, args=(FRAMES[::3],))
            slow.start()
            left.play(FRAMES)
            slow.join()
            frames = events.frames(15)
            right.unplug()
            assert events.link(up=False).reason.startswith("right: ")
    assert frames.channels == ("left_a", "left_b", "right_a", "right_b")
    assert np.corrcoef(frames.values[:, 0], frames.values[:, 2])[0, 1] > 0.8


def test_text_without_samples_is_quoted_and_the_baud_rate_is_not_blamed(tmp_path, monkeypatch):
    monkeypatch.setattr("device.gloves.linked.BOOT_SECONDS", 0.1)
    monkeypatch.setattr("device.gloves.linked.LOCKING_SECONDS", 0)
    with far_end("serial", tmp_path) as (port, name), started(LinkedGlove(GloveSpec(name))) as events:
        events.link(up=True)
        port.write(b"512\r\n" * 60)
        link = events.until(lambda event: isinstance(event, LinkChanged) and not event.up and not event.silent)
    assert link.reason.startswith('the glove sends text but no samples, such as "512"')


def test_a_lucid_glove_asks_for_a_fist_at_first_and_after_each_reconnection(tmp_path):
    def ranging(event):
        return isinstance(event, Advice) and event.subject == FINGER_RANGE

    curl = [0.0]
    with far_end("serial", tmp_path) as (port, name), started(LinkedGlove(GloveSpec(name))) as events:
        for _ in range(2):
            events.link(up=True)
            with running(LucidFirmware(lambda _: np.full((1, 11), curl[0]), force_feedback=False), port):
                assert "fist" in events.until(ranging).message
                assert events.frames(60).values.std() > 500  # a still hand, stretched from its noise
                curl[0] = 1.0
                events.frames(60)
                assert next(filter(ranging, reversed(events.seen))).message
                curl[0] = 0.0
                assert not events.until(ranging).message
            port.unplug()
            events.link(up=False)
            port.plug()
