import functools
import hashlib
import http.server
import threading
import zipfile
from pathlib import Path

import platformdirs
import pytest

from device.camera.trackers import hand_models as module
from device.camera.trackers.hand_models import LANDMARK, MEMBERS, PALM, PERSON, POSE, HandModels, hand_models
from device.data.errors import HandsayError


@pytest.fixture(scope="module")
def real():
    return hand_models(Path(platformdirs.user_cache_dir("handsay")))


@pytest.fixture
def wheel(tmp_path, monkeypatch, real):
    """The file that a local server gives in place of PyPI's."""
    write_wheel(tmp_path / "hands.whl", real.palm, real.landmark, real.body.person, real.body.pose)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(module, "WHEEL_URL", f"http://127.0.0.1:{server.server_port}/hands.whl")
        monkeypatch.setattr(module, "WHEEL_SHA256", hashlib.sha256((tmp_path / "hands.whl").read_bytes()).hexdigest())
        yield tmp_path / "hands.whl"
        server.shutdown()


def write_wheel(path, *models):
    with zipfile.ZipFile(path, "w") as archive:
        for member, model in zip(MEMBERS.values(), models, strict=False):
            archive.writestr(member, model)
        archive.writestr("mediapipe/__init__.py", "")


def test_the_models_are_fetched_once_and_nothing_else_is_kept(wheel, real, tmp_path):
    assert hand_models(tmp_path / "cache") == real
    assert {path.name for path in (tmp_path / "cache").iterdir()} == {PALM, LANDMARK, PERSON, POSE}
    wheel.unlink()
    assert hand_models(tmp_path / "cache") == real


@pytest.mark.parametrize("name", [PALM, POSE])
def test_a_damaged_cache_is_fetched_again(wheel, real, tmp_path, name):
    hand_models(tmp_path / "cache")
    (tmp_path / "cache" / name).write_bytes(real.palm[:-1])
    assert hand_models(tmp_path / "cache") == real


def test_a_cache_of_the_hand_models_alone_serves_offline_and_is_completed_online(wheel, real, tmp_path):
    (tmp_path / PALM).write_bytes(real.palm)
    (tmp_path / LANDMARK).write_bytes(real.landmark)
    away = wheel.rename(tmp_path / "away")
    assert hand_models(tmp_path) == HandModels(real.palm, real.landmark)
    away.rename(wheel)
    assert hand_models(tmp_path) == real


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, r"Cannot download .*error 404.* Or name a folder"),
        (lambda path: path.write_bytes(path.read_bytes()[:9999]), "arrived damaged"),
        (lambda path: write_wheel(path, b"other", b"models"), "arrived damaged"),
    ],
)
def test_a_failed_download_names_its_cause_and_keeps_nothing(wheel, tmp_path, spoil, cause):
    spoil(wheel)
    with pytest.raises(HandsayError, match=cause):
        hand_models(tmp_path / "cache")
    assert not any((tmp_path / "cache").iterdir())


def test_a_cache_that_cannot_be_written_is_named(wheel):
    with pytest.raises(HandsayError, match=r"Cannot keep .*hands\.whl"):
        hand_models(wheel / "cache")


def test_a_named_folder_is_checked_and_never_replaced_by_a_download(wheel, real, tmp_path):
    (tmp_path / PALM).write_bytes(real.palm)
    with pytest.raises(HandsayError, match=f"Cannot read .*{LANDMARK}"):
        hand_models(tmp_path / "cache", tmp_path)
    (tmp_path / LANDMARK).write_bytes(real.palm)
    with pytest.raises(HandsayError, match=f"{LANDMARK} .* is damaged"):
        hand_models(tmp_path / "cache", tmp_path)
    (tmp_path / LANDMARK).write_bytes(real.landmark)
    assert hand_models(tmp_path / "cache", tmp_path) == HandModels(real.palm, real.landmark)
    (tmp_path / PERSON).write_bytes(real.body.person)
    with pytest.raises(HandsayError, match=f"Cannot read .*{POSE}"):
        hand_models(tmp_path / "cache", tmp_path)
    (tmp_path / POSE).write_bytes(real.body.pose)
    assert hand_models(tmp_path / "cache", tmp_path) == real
    assert not (tmp_path / "cache").exists()
