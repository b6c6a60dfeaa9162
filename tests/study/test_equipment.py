"""The real command on an empty profile: two cameras, signed videos, the base model, and --lan over TLS on loopback."""

import hashlib
import re
import ssl
import time
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.exchange.tables import read_table, write_table
from calibration.profile import Profile
from handsay.study.console.traces import traces_of
from handsay.study.shadow import Suggester
from handsay.study.turns import turns_in
from tests.support.browser import PATIENCE_MS, await_phase, await_picture, new_page, open_console
from tests.support.cameras import grey, write_video
from tests.support.commands import Headless
from tests.support.data import program, shared
from tests.support.sittings import Participant, record

STUDY = """
name = "demo"
record = ["events", "glove", "video"]
consent = { text = "May we?", video = "consent.mp4" }
debrief = { text = "Thank you.", video = "debrief.mp4" }
tasks = [{ name = "ask", text = "Ask.", video = "task.mp4", turns = 1 }]
"""
COLOURS = {"consent": (255, 0, 255), "task": (128, 255, 128), "debrief": (128, 0, 128)}
SHOWS_COLOUR = """(colour) => {
    const { data } = hud.getContext("2d").getImageData(0, 0, hud.width, hud.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4 * 50) {
        count += colour.every((level, by) => Math.abs(data[at + by] - level) < 25);
    }
    return count > data.length / 4 / 50 / 10;
}"""


def await_video(page, name):
    """It begins in black, so its colour is on the participant's display only if it plays."""
    page.wait_for_function(SHOWS_COLOUR, arg=COLOURS[name], polling=200, timeout=3 * PATIENCE_MS)


def address_in(told):
    return urlsplit(re.search(r"https?://\S+", told)[0])


@pytest.mark.long(seconds=20)
def test_two_cameras_and_signed_videos_reach_a_wizard_over_tls_on_loopback(browser, tmp_path, capfd):
    program("espeak-ng")
    (study := tmp_path / "study.toml").write_text(STUDY)
    for name, colour in COLOURS.items():
        write_video(tmp_path / f"{name}.mp4", [grey(0), *[np.full((48, 64, 3), colour, np.uint8)] * 30])
    face = write_video(tmp_path / "face.mp4", [grey(level, (800, 80)) for level in range(60, 200, 5)])
    options = "--glove", "sim", "--camera", "sim", "--face-camera", face, "--lan", "--voice", "system"
    with new_page(browser, ignore_https_errors=True) as page:
        with Headless("study", "run", study, "P01", *options) as participant:
            participant.expect("consent", video=True)
            address = address_in(told := capfd.readouterr().err)
            certificate = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", address.port)))
            assert hashlib.sha256(certificate).digest().hex(":").upper() in told
            open_console(page, f"https://127.0.0.1:{address.port}{address.path}")
            await_video(page, "consent")
            Participant.agree(participant)
            await_video(page, "task")
            await_picture(page, "face", 640)
            expect(page.locator("#hat")).to_be_visible()
            participant.send("press")
            participant.expect("ready")
            participant.perform()
            await_phase(page, "waiting")
            page.keyboard.type("RENT HOW MUCH\n")
            assert participant.expect("choices")["phrases"][0] == "How much is the rent?"
            participant.send("stop")
            await_video(page, "debrief")
            participant.send("press")
            assert participant.process.wait(60) == 0
        expect(page.locator("#phase")).to_have_text("Finished")

    began = next(each.time for each in record().events() if each.kind == "task_started")
    assert all(began < min(each.time for each in record().pictures(camera)) for camera in ("hat", "face"))


def test_the_base_model_shadows_the_first_participant_and_suggests_their_signs(tmp_path):
    program("espeak-ng")
    (study := tmp_path / "study.toml").write_text(re.sub(r', video = "\S+"', "", STUDY))
    write_table(read_table(shared("corpora/copycat.csv.gz"))[:1], tmp_path / "take.csv")
    with Headless("study", "run", study, "P01", "--glove", f"replay:{tmp_path}/take.csv", "--voice", "system") as run:
        Participant.consent(run)
        run.perform()
        while "shadow" not in {event.kind for event in record().events()}:
            time.sleep(0.1)
    (turn,) = turns_in(record().events())
    assert len(turn.shadow_phrases) == 5

    profile, frames = Profile.named("default"), turn.frames_in(record())
    unshadowed = replace(turn, meant="Yes.", shadow_signs=None)  # so that only reading it again can find those signs
    suggested = Suggester(profile, profile.phrasebook()).suggest(unshadowed, frames)
    assert (suggested[turn.shadow_signs], suggested["YES"]) == ("recognizer", "phrasebook")
    assert [trace["label"] for trace in traces_of(frames)][:2] == ["hand 1 across", "hand 1 down"]
