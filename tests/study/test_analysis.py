from html.parser import HTMLParser

import pytest

from calibration.corpus.store import TakeStore
from calibration.exchange.tables import read_table, write_table
from calibration.profile import Profile
from device.simulation.signer import SimulatedSigner
from handsay.study.turns import turns_in
from phrasebook.book import read_phrasebook
from tests.support.commands import failure, objects, output, run
from tests.support.data import APARTMENT
from tests.support.studies import HOSTILE, Sitting

KNOWN = next(phrase for phrase in read_phrasebook(APARTMENT).phrases if "{" not in phrase.text)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts += [text.strip()] * bool(text.strip())

    def row(self, name, width=3):
        return self.texts[self.texts.index(name) + 1 :][:width]


def test_the_figures_equal_those_worked_out_by_hand(tmp_path):
    first = Sitting("Zoe", 0).start()
    first.turn("One two three.", "A B", shadow=("A B", ["One two three."]))  # 6 s
    first.turn("Four.", "A C", rank=3, signing=4, delay=3, restarts=2, shadow=("A D E", ["No.", "Four."]))  # 12 s
    first.end(easy=5).start("rules", "errors").turn("Five.", "D", rank=None, shadow=("D", ["No."]))  # 4.75 s
    first.end(easy=2).save()
    second = Sitting("Abe", 1, simulated=True, refuses=[("participant", "video")]).start()
    for _ in range(7):
        second.turn("One two three.", "a b~2")  # 6 s
    second.end(easy=4).save()

    [figures] = objects("study", "report", "demo", "--out", tmp_path / "report.html")
    clean, errors, overall = *figures["conditions"].values(), figures["overall"]
    assert clean["seconds"] == pytest.approx({"count": 9, "mean": 60 / 9, "median": 6, "p90": 7.2})
    assert [each["mean"] * 9 for each in clean["parts"].values()] == pytest.approx([2, 20, 15.5, 9, 2.25, 11.25])
    assert [each["words_per_minute"] for each in (clean, errors, overall)] == pytest.approx([25, 0, 1500 / 64.75])
    assert (clean["ranks"], clean["restarts"], clean["misses"]) == ({"1": 8, "3": 1}, 2, 0)
    assert (errors["miss_rate"], overall["miss_rate"], errors["seconds"]["mean"]) == (1, 0.1, None)
    assert overall["wizard_delay"] == pytest.approx({"count": 10, "mean": 1.2, "median": 1, "p90": 1.2})
    assert overall["shadow"] == pytest.approx(
        {"turns": 3, "phrase_top_1": 1 / 3, "phrase_top_3": 2 / 3, "signs": 5, "sign_accuracy": 0.6}
    )
    assert (clean["ratings"]["easy"]["mean"], errors["ratings"]["easy"]["counts"]) == (4.5, [0, 1, 0, 0, 0])
    growth = [(row["participant"], row["phrases"], row["signs"], row["new_signs"]) for row in figures["growth"]]
    assert growth == [("Zoe", 3, 4, 4), ("Abe", 3, 4, 0)]
    coverage = {name: [each[percent] for percent in ("80", "90", "95")] for name, each in figures["coverage"].items()}
    assert coverage == {"phrases": [1, 2, 3], "signs": [2, 3, 4]}

    page = Page(tmp_path / "report.html")
    assert page.row("Miss rate") == ["0.0%", "100.0%", "10.0%"]
    assert page.row("Mean signing") == ["2.22", "\N{EN DASH}", "2.22"]
    assert page.row("Abe (simulated)", 5) == ["7", "3", "0", "4", "0"]
    assert page.tags.count("figure") == 8

    listed = [
        (row["participant"], row["consent"]["participant"], row["turns"]) for row in objects("study", "list", "demo")
    ]
    assert listed == [("Zoe", ["events", "glove", "video"], 3), ("Abe", ["events", "glove"], 7)]
    assert "Abe (simulated)" in output("study", "list", "demo")


def test_a_report_needs_no_turns_and_keeps_markup_as_text(tmp_path):
    Sitting("P1").start(condition=HOSTILE).end(**{f'"><img src=x>{HOSTILE}\ud800': 3}).save()
    output("study", "report", "demo", "--out", tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert HOSTILE in page.texts
    assert not {"script", "img"} & set(page.tags)
    assert "SIMULATED" not in " ".join(page.texts)


def test_proposals_are_what_the_book_lacks_with_the_most_used_first(tmp_path):
    sitting = Sitting("P1").start().turn(KNOWN.text, " ".join(KNOWN.patterns[0])).turn(KNOWN.text).turn("", "HUH", None)
    sitting.turn(KNOWN.text, "other way").turn("Is there a moat?", "MOAT").turn("Is there a moat?")
    sitting.turn("Is there a moat?", "MOAT HAVE").turn("Is there a moat?", "MOAT HAVE").turn(HOSTILE).turn(HOSTILE)
    sitting.turn("Broken.", "A|B").turn("???").turn(KNOWN.text, "MISREAD")
    sitting.note("chosen", turn=sitting.number, rank=2)
    sitting.save()
    done = run("study", "phrases", "demo", "--out", tmp_path / "new.csv", "--add")
    assert done.stderr.count("Left out") == 2
    assert read_phrasebook(tmp_path / "new.csv").rows() == [
        ("Is there a moat?", ("MOAT", "HAVE")),
        ("Is there a moat?", ("MOAT",)),
        ("Is there a moat?", ("IS-THERE-A-MOAT",)),
        (HOSTILE, ("1-1-SCRIPT-ALERT-SCRIPT",)),
        (KNOWN.text, ("OTHER", "WAY")),
    ]
    assert objects("phrases", "OTHER", "WAY")[0]["text"] == KNOWN.text
    assert "Added 0" in output("study", "phrases", "demo", "--add")
    assert "also an input" in failure("study", "phrases", "demo", "--out", Profile.named("default").phrases)


def test_takes_are_added_once_and_follow_corrections(tmp_path):
    frames = SimulatedSigner().take(["A"]).frames
    sitting = Sitting("P1", simulated=True).start().turn(KNOWN.text, "a", frames=frames).turn(KNOWN.text, "NO-READINGS")
    sitting.turn(KNOWN.text, frames=frames[::2]).save()
    assert "Added 1 take," in output("study", "takes", "demo")
    assert "Added 0 takes, and relabelled 0" in output("study", "takes", "demo")
    sitting.note("glossed", turn=1, signs="B")
    sitting.save()
    assert "Added 0 takes, and relabelled 1" in output("study", "takes", "demo")
    output("study", "takes", "demo", "--out", tmp_path / "takes.csv")
    [stored], [written] = TakeStore(Profile.named("default").takes).takes().values(), read_table(tmp_path / "takes.csv")
    for take in stored, written:
        assert (take.signs, take.signer[:-6]) == (("B",), "simulated-study.demo.P1.")
        assert (take.frames.values == frames.values).all()


def test_glossing_one_turn_of_a_new_phrase_takes_nothing_from_the_others():
    frames = SimulatedSigner().take(["A"]).frames
    sitting = (
        Sitting("P1").start().turn("Is there a moat?", frames=frames).turn("is there a moat", frames=frames).save()
    )
    assert "Added 2 takes" in output("study", "takes", "demo")
    sitting.note("glossed", turn=1, signs="MOAT HAVE")
    sitting.save()
    assert output("study", "phrases", "demo").splitlines()[1].split()[:3] == ["2", "1", "phrase"]
    assert "relabelled 1" in output("study", "takes", "demo")
    labels = [take.signs for take in TakeStore(Profile.named("default").takes).takes().values()]
    assert labels == [("MOAT", "HAVE"), ("IS-THERE-A-MOAT",)]


def test_an_early_records_last_turn_without_a_list_is_taken_to_be_cut_off():
    sitting = Sitting("P1").start()
    for number in (1, 2):  # the participant cancelled the first, and the wizard ended the task in the second
        sitting.note("started", 1, turn=number, **sitting.doing)
        sitting.note("ended", 30, turn=number)
    sitting.end().start("rules", "errors").number = 2
    sitting.turn("Missed.", rank=None).end().save()
    assert [turn.cut_off for turn in turns_in(sitting.record.events())] == [False, True, False]


def test_phrases_gathered_in_a_study_are_recognised_with_no_wizard(tmp_path):
    gathered = {"Is there a moat?": ["MOAT", "HAVE"], "Are there ghosts?": ["GHOST", "HAVE"], "I juggle.": ["JUGGLE"]}
    for place in range(2):
        signer, sitting = SimulatedSigner(place), Sitting(f"P{place}", place, simulated=True).start()
        for text, signs in [*gathered.items()] * 3:
            sitting.turn(text, " ".join(signs) if len(signs) > 1 else "", frames=signer.take(signs).frames)
        sitting.end().save()
    output("study", "phrases", "demo", "--add")
    output("study", "takes", "demo")
    assert objects("train")[0]["simulated"]
    write_table(list(map(SimulatedSigner(1, seed=9).take, gathered.values())), tmp_path / "later.csv")
    assert [each["phrases"][0] for each in objects("recognize", tmp_path / "later.csv")] == list(gathered)
