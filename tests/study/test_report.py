"""The report on real sittings, against figures worked out from the database with none of the report's code."""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from statistics import mean, median

import pytest

from handsay.study.plan import Condition, Task
from tests.support.commands import objects, output
from tests.support.sittings import STUDY, record, sitting
from tests.support.studies import Sitting

LONG = "the wizard alone, with no errors put in and no delay before the list: "
ONE_TASK = STUDY.changed(tasks=[Task("one", "Ask.")], conditions=[Condition(f"{LONG}first")])
YES, MOAT = "Yes.", "Is there a moat?"


def answered(participant, text, signs, *controls):
    participant.send("press", "press")
    participant.expect("signing")
    participant.command("answer", text)
    participant.expect("choices")
    participant.command("gloss", signs)
    participant.send(*controls)
    if controls:
        participant.expect("ready")


def turns_of(name):
    turns = defaultdict(dict)
    with closing(sqlite3.connect(record(name).folder / "record.sqlite")) as database:
        for time, kind, data in database.execute("SELECT time, kind, data FROM events"):
            if number := json.loads(data).get("turn"):
                turns[number][kind] = time
    return list(turns.values())


@pytest.mark.long(seconds=20)
def test_the_figures_hold_with_cut_off_turns_refused_consent_and_a_withdrawal(tmp_path):
    Sitting("Leaver", 0, simulated=True).start(condition=f"{LONG}first").turn("Only a windmill.", "WINDMILL").save()
    with sitting(ONE_TASK, name="Zoe") as participant:
        participant.consent()
        answered(participant, MOAT, "MOAT HAVE", "select")
        answered(participant, YES, "NOD", "stop")  # a miss
        answered(participant, MOAT, "MOAT")
        participant.command("end_task")  # with the list still up
        participant.expect("rating")
        participant.send("next", "select")
        participant.expect("debrief")
    with sitting(ONE_TASK, name="Shy") as participant:
        participant.consent(refusing=[("partner", "events")])
        answered(participant, "A secret.", "SECRET", "stop")
    output("study", "withdraw", "demo", "Leaver")
    with sitting(ONE_TASK.changed(conditions=[Condition(f"{LONG}second")]), name="Abe") as participant:
        participant.consent()
        answered(participant, "is there a moat", "MOAT HAVE", "select")
        answered(participant, "", "DRAWBRIDGE", "stop")  # not understood, and so a miss
        participant.send("press")
        participant.expect("signing")  # and the sitting stops

    [figures] = objects("study", "report", "demo", "--out", tmp_path / "report.html")

    whole = [*turns_of("Zoe")[:2], *turns_of("Abe")[:2]]
    lengths, overall = [turn["ended"] - turn["started"] for turn in whole], figures["overall"]
    assert (overall["turns"], overall["cut_off"], overall["misses"], overall["miss_rate"]) == (6, 2, 2, 0.5)
    assert overall["words_per_minute"] == pytest.approx(60 * 8 / sum(lengths))
    assert figures["conditions"][f"{LONG}second"]["words_per_minute"] == pytest.approx(60 * 4 / sum(lengths[2:]))
    assert overall["seconds"]["mean"] == pytest.approx(mean(lengths[::2]))
    assert overall["wizard_delay"]["median"] == pytest.approx(
        median(max(0, turn["answered"] - turn["stopped"]) for turn in whole)
    )
    assert (overall["ranks"], overall["ratings"]["Easy?"]["counts"]) == ({"1": 2}, [0, 1, 0, 0, 0])

    lacking = figures["lacking"]
    assert lacking["phrases"] == [{"text": MOAT, "people": 2, "turns": 3, "with": {"MOAT HAVE": 2, "MOAT": 1}}]
    assert [(row["text"], row["people"], row["turns"]) for row in lacking["signs"]] == [
        *(("MOAT", 2, 3), ("DRAWBRIDGE", 1, 1), ("NOD", 1, 1))
    ]
    assert [(row["text"], row["with"]) for row in lacking["ways"]] == [(YES, {"NOD": 1})]
    assert [row["text"] for row in lacking["not_understood"]] == ["DRAWBRIDGE"]
    growth = [(row["participant"], row["phrases"], row["signs"]) for row in figures["growth"]]
    assert (growth, figures["participants"]["without_turns"]) == ([("Zoe", 2, 3), ("Abe", 2, 4)], ["Shy"])
    # Abe came last, but takes the place in the order of conditions that the withdrawal freed.
    assert record("Abe").events()[0].data == {"place": 0, "order": 3, "simulated": True}

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search("<h2>(.*?)</h2>", page)[1] == "What the phrasebook lacks"
    assert re.search("<tr><th>([^<]*)</th><td>(.*?)</td><td>(.*?)</td>", page).groups() == (MOAT, "2", "3")
    assert all(f"<div>{LONG}{name}</div>" in page for name in ("first", "second"))  # beside their bars
