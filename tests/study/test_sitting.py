"""A sitting on the real hub and conversation, with the wizard's commands given straight to the console's state."""

import queue
import resource
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from device.data.errors import HandsayError
from device.simulation.signer import SimulatedSigner
from device.speech.synthesiser import Synthesiser
from handsay.study.enrolment import next_enrolment
from handsay.study.plan import SAMPLE, Condition, Notice, Task, read_study
from handsay.study.record import Event
from handsay.study.session.journal import Journal
from handsay.study.turns import turns_in
from tests.support.cameras import filmed, write_video
from tests.support.commands import Headless, failure, output
from tests.support.sittings import STUDY, Participant, record, sitting
from tests.support.studies import Sitting

RENT = "How much is the rent?"


def test_a_late_answer_never_shows_and_only_the_participants_choice_is_spoken(model):
    with sitting(model=model) as participant:
        participant.consent()
        cancelled, current = participant.sign(), participant.sign("restart")
        assert participant.command("answer", "Too late.", cancelled).outcome == "refused"
        assert participant.command("answer", RENT, current).outcome == "stored"
        phrases = participant.expect("choices")["phrases"]
        assert (phrases[0], len(set(phrases))) == (RENT, 5)
        assert [participant.command("gloss", text).outcome for text in ("rent cost", "")] == ["stored", "refused"]
        participant.send("next", "select")
        assert participant.expect("speaking")["text"] == phrases[1]
        participant.expect("ready")
        assert participant.turn("")["rejected"]
        participant.command("end_task")
        participant.expect("rating")
        participant.send("previous", "select")
        participant.expect("debrief")
    first, second = turns_in(record().events())
    assert (first.restarts, first.meant, first.rank, first.said, first.signs) == (1, RENT, 2, phrases[1], "RENT COST")
    assert first.shadow_phrases
    assert (first.cut_off, second.cut_off, second.missed) == (False, True, False)
    assert first.last_started <= record().frames(1).times[-1] <= first.stopped
    assert [event.data["value"] for event in record().events() if event.kind == "rating"] == [5]


@pytest.mark.parametrize("error", ["lower", "missing"])
def test_a_condition_seeds_errors_and_holds_the_list_back(error):
    with sitting(STUDY.changed(conditions=[Condition("hard", min_delay=0.7, **{error: 1})])) as participant:
        participant.consent()
        phrases = participant.turn(RENT)["phrases"]
    assert (phrases[0] != RENT, RENT in phrases, len(phrases)) == (True, error == "lower", 5)
    (turn,) = turns_in(record().events())
    assert (turn.seeded, turn.listed - turn.stopped >= 0.69) == (error, True)


def test_the_recognizer_alone_needs_no_wizard(model, files):
    study = STUDY.changed(scenario=str(files / "book.csv"), conditions=[Condition("alone", "recognizer")])
    with sitting(study, model) as participant:
        participant.consent()
        assert "by itself" in participant.command("answer", RENT, participant.sign()).text
        assert participant.expect("choices")["phrases"][0] == "Rent how much."
    assert [turn.meant for turn in turns_in(record().events())] == [""]


def test_nothing_is_kept_of_a_kind_that_either_of_them_refused(tmp_path):
    write_video(video := tmp_path / "face.mp4", filmed(SimulatedSigner(), ["HELLO"])[2])
    with sitting(face_camera=str(video)) as participant:
        participant.consent(refusing=[("partner", "video"), ("partner", "events"), ("participant", "glove")])
        assert participant.command("answer", RENT, participant.sign()).outcome == "unkept"
        participant.expect("choices")
        assert [participant.command(do, "A").outcome for do in ("gloss", "mark")] == ["refused"] * 2
        assert participant.console_state.snapshot.kept == {"events": False, "glove": False, "video": False}
        assert participant.console_state.picture("face")
    assert {event.kind for event in record().events()} == {"enrolled", "consent"}
    assert (record().frames(1), list(record().pictures("face"))) == (None, [])


def test_killing_it_mid_turn_loses_no_finished_turn_and_it_resumes(files, tmp_path):
    text = SAMPLE.read_text().replace('source = "wizard"', 'source = "recognizer"')
    (tmp_path / "study.toml").write_text(text)
    arguments = (
        "study",
        "run",
        tmp_path / "study.toml",
        "P01",
        "--glove",
        "sim",
        "--model",
        files / "signs.model",
        "--voice",
        "system",
    )
    for _ in range(2):
        with Headless(*arguments) as session:
            Participant.consent(session)
            for control in ("press", "press", "stop", "press"):
                session.send(control)
                session.expect({"performed", "choices", "ready"})
            session.process.kill()
            session.process.wait()
    turns = turns_in(record().events())
    assert [turn.number for turn in turns if turn.ended] == [1, 3]
    assert all(len(record().frames(number)) > 20 for number in (1, 3))
    assert all(first.time <= second.time for first, second in pairwise(record().events()))


def test_a_task_waits_for_its_voice_and_a_resumed_one_repeats_no_rating(monkeypatch):
    voices_ready, load = [], Synthesiser.load

    def slow_load(synthesiser):
        if not voices_ready:
            time.sleep(0.5)
            voices_ready.append(True)
        load(synthesiser)

    monkeypatch.setattr(Synthesiser, "load", slow_load)
    study = STUDY.changed(ratings=["Easy?", "Quick?"])
    with sitting(study) as participant:
        participant.consent()
        assert voices_ready == [True]
        participant.command("end_task")
        participant.expect("rating")
        participant.send("select")
        participant.expect("rating")
    assert participant.console_state.snapshot.stage == "left"
    with sitting(study) as participant:
        participant.expect("consent")
        participant.send("press")
        for _ in range(5):
            participant.expect("consent_to")
            participant.send("next", "select")
        assert participant.expect("rating")["question"] == "Quick?"
        participant.send("select")
        participant.expect("debrief")
    assert [event.data["question"] for event in record().events() if event.kind == "rating"] == study.ratings


def test_turn_numbers_go_on_after_a_sitting_without_consent_to_events():
    for refusing in ([("partner", "events")], []):
        with sitting() as participant:
            participant.consent(refusing)
            participant.turn(RENT)
    (turn,) = turns_in(record().events())
    assert turn.number == 2
    assert record().frames(1).times[-1] < turn.started < turn.frames_in(record()).times[-1] <= turn.stopped


def test_an_old_records_turn_never_gets_the_readings_of_an_earlier_one_with_its_number():
    unlabelled, labelled = (SimulatedSigner().take([sign]).frames for sign in ("HELLO", "PET"))
    earlier = Sitting("P01", refuses=[("partner", "events")])
    earlier.entries.append((1, unlabelled))
    earlier.time += 60
    earlier.start().turn(RENT, "PET", signing=labelled.seconds, frames=labelled).save()
    (turn,) = turns_in(record().events())
    assert len(unlabelled) != len(labelled) == len(turn.frames_in(record()))


def test_a_turn_that_meets_a_briefly_full_disk_is_written_once_there_is_room():
    troubles = queue.SimpleQueue()
    with closing(Journal(record(), lambda _: None, troubles.put)) as journal:
        journal.allowed = ("events",)
        journal.log_always("enrolled")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
            stored = journal.log("ended", turn=1)
            trouble = troubles.get(timeout=30)
            assert not stored.done()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert trouble.startswith("NOT SAVED YET")
        assert stored.result(30)
        assert troubles.get(timeout=30) == ""
        assert [event.kind for event in record().events()] == ["enrolled", "ended"]


def test_the_record_cannot_be_rewritten():
    record().append(Event(0, "mark", {}))
    with pytest.raises(HandsayError, match="append-only"):
        record()._rows("DELETE FROM events")


@pytest.mark.parametrize("count", [2, 3, 4])
def test_conditions_are_balanced_for_position_and_for_what_they_follow(count):
    study = STUDY.changed(
        tasks=[Task(str(n)) for n in range(count)], conditions=[Condition(str(n)) for n in range(count)]
    )
    orders = [[condition.name for _, condition in study.schedule(place)] for place in range(2 * count)]
    assert set(Counter(each for order in orders for each in enumerate(order)).values()) == {2}
    assert set(Counter(pair for order in orders for pair in pairwise(order)).values()) == {2}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lower = 0.2", "lowr = 0.2", "no setting named lowr"),
        ("lower = 0.2", "lower = 2", "lower: expected float <= 1"),
        ("seed = 1", "seed = ", "line 5"),
    ],
)
def test_a_bad_study_file_names_its_fault(tmp_path, old, new, message):
    output("study", "new", path := tmp_path / "pilot.toml")
    path.write_text(path.read_text().replace(old, new))
    assert message in failure("study", "run", path, "P01", "--headless")


def test_a_long_consent_text_comes_whole_on_pages_that_can_be_turned_back():
    text = " ".join(f"This is point {number} of what we ask you to agree to." for number in range(20))
    with sitting(STUDY.changed(consent=Notice(text))) as participant:
        pages = [participant.expect("consent")]
        while len(pages) < pages[0]["pages"]:
            participant.send("select")
            pages.append(participant.expect("consent"))
        participant.send("next", "select")
        assert participant.expect("consent") == pages[-2]
    assert " ".join(page["text"] for page in pages) == text
    assert all(page["text"].endswith(".") and len(page["text"]) < 600 for page in pages)


def test_a_pseudonym_that_is_mistyped_or_finished_is_refused():
    finished = Sitting("P01").start("costs").end().start("rules").end()
    finished.note("debriefed")
    finished.save()
    assert "already has P01" in failure("study", "run", "demo", "p01", "--headless")
    assert "already finished" in failure("study", "run", "demo", "P01", "--headless")


def test_a_rehearsal_takes_no_row_of_the_latin_square_from_a_real_participant():
    records = [Sitting("P01").save().record, Sitting("simulated-1", 1, simulated=True).save().record]
    assert next_enrolment(records, simulated=False).place == 1


def test_a_users_own_file_named_demo_comes_before_the_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("demo").write_text(SAMPLE.read_text().replace("seed = 1", "seed = 7"))
    assert read_study(Path("demo")).seed == 7
