"""A wizard in a browser, the real conversation, and all that is made of it afterwards."""

import csv
import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from statistics import mean, median

import pympi
import pytest
from playwright.sync_api import expect

from handsay.study.plan import SAMPLE
from tests.support.browser import PHONE, await_phase, chromium, fits_across, new_page, open_console, study_demo
from tests.support.commands import objects, output

MARKUP = "<b>Sun</b> & <img>"
FORMULA = '=1+"2,3"'
CONDITION = f"{FORMULA} {MARKUP}"
WRITTEN = {3: MARKUP, 7: FORMULA}
RELOADED, NOT_UNDERSTOOD = 5, 9
PARTICIPANT = "simulated-1"


def work_turn(page, turn):
    """Returns the phrase sent and the signs noted."""
    await_phase(page, "waiting", take=turn)
    signs, phrase = page.inner_text("#performing"), WRITTEN.get(turn) or page.inner_text("#wanted")
    page.keyboard.type(f"/{signs.lower()}\n")
    if turn == NOT_UNDERSTOOD:
        page.keyboard.type("#looked away\n0")
        return "", signs
    page.keyboard.type(phrase[:2])
    if turn == RELOADED:
        page.reload()
        expect(page.locator("#line")).to_be_focused()
        expect(page.locator("#turns li").first).to_contain_text(signs)
    page.keyboard.type(phrase[2:])
    page.keyboard.press("Shift+Enter" if turn in WRITTEN else "Enter")
    expect(page.locator("#notices")).to_contain_text(f"Saved: the answer “{phrase}” for turn {turn}")
    assert page.locator("img, b").count() == 0
    return phrase, signs


def logged_turns(home):
    """Straight from the database, by kind of event, so as to share no code with the report."""
    (path,) = home.rglob("record.sqlite")
    turns = defaultdict(dict)
    with closing(sqlite3.connect(path)) as database:
        for time, kind, data in database.execute("SELECT time, kind, data FROM events"):
            data = json.loads(data)
            turns[data.get("turn")][kind] = data | {"at": time}
    return [turns[number] for number in range(1, 11)]


def check_figures(figures, turns, phrases, signs):
    def spans(start, end, among):
        return [turn[end]["at"] - turn[start]["at"] for turn in among]

    overall, spoken = figures["conditions"][CONDITION], [turn for turn in turns if "sounded" in turn]
    words = sum(len(turn["sounded"]["text"].split()) for turn in spoken)
    ranks = Counter(str(turn["chosen"]["rank"]) for turn in spoken)
    assert (overall["turns"], overall["restarts"], overall["misses"]) == (10, 0, 10 - len(spoken))
    assert overall["ranks"] == ranks and ranks["1"] >= 9
    assert overall["words_per_minute"] == pytest.approx(60 * words / sum(spans("started", "ended", turns)))
    assert overall["seconds"]["median"] == pytest.approx(median(spans("started", "ended", spoken)))
    assert overall["parts"]["waiting"]["mean"] == pytest.approx(mean(spans("stopped", "listed", spoken)))
    assert overall["wizard_delay"]["median"] == pytest.approx(median(spans("stopped", "answered", turns)))
    shadowed = [(phrase, turn) for phrase, turn in zip(phrases, turns, strict=True) if phrase and "shadow" in turn]
    right = [turn["shadow"]["phrases"][:1] == [phrase] for phrase, turn in shadowed]
    assert overall["shadow"]["phrase_top_1"] == pytest.approx(mean(right))

    uses = sorted(Counter(turn["sounded"]["text"] for turn in spoken).values(), reverse=True)
    for percent in (80, 90, 95):
        needed = next(count for count in range(11) if 100 * sum(uses[:count]) >= percent * len(spoken))
        assert figures["coverage"]["phrases"][str(percent)] == needed
    (growth,) = figures["growth"]
    assert (growth["phrases"], growth["signs"]) == (len(uses), len(set(" ".join(signs).split())))


@pytest.mark.long(seconds=70)
def test_a_wizard_works_ten_turns_and_the_results_agree(home, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(SAMPLE.read_text().replace('"clean"', json.dumps(CONDITION)).replace("delay = 0.5", "delay = 0"))
    with chromium() as browser, new_page(browser) as page:
        with study_demo("--study", study) as url:
            open_console(page, url)
            phrases, signs = zip(*(work_turn(page, turn) for turn in range(1, 11)), strict=True)
            await_phase(page, "signing", take=11)  # of the next task, so the first is all on disk
        page.goto("about:blank")

        output("study", "export", study, "--out", tmp_path / "export")
        (figures,) = objects("study", "report", study, "--out", tmp_path / "report.html")
        page.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
        expect(page.locator("table").first).to_contain_text(MARKUP)
        expect(page.locator("section table").first).to_contain_text(CONDITION)
        assert page.locator("img, b:text('Sun')").count() == 0
        page.set_viewport_size(PHONE["viewport"])
        assert fits_across(page)

    check_figures(figures, logged_turns(home), phrases, signs)

    elan = pympi.Eaf(str(tmp_path / "export" / f"{PARTICIPANT}.eaf"))
    tiers = {name: [span[2] for span in sorted(elan.get_annotation_data_for_tier(name))] for name in elan.tiers}
    assert tiers["wizard"] == [phrase or "(not understood)" for phrase in phrases]
    assert (tiers["glosses"], tiers["marks"]) == (list(signs), ["looked away"])
    assert tiers["speech"][:8] == list(phrases[:8])
    assert [(tmp_path / "export" / each["RELATIVE_MEDIA_URL"]).exists() for each in elan.media_descriptors] == [True]

    with (tmp_path / "export" / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))[:10]
    assert [row["meant"] for row in rows] == [f"'{phrase}" if phrase == FORMULA else phrase for phrase in phrases]
    assert [int(row["turn"]) for row in rows if row["new_phrase"] == "true"] == list(WRITTEN)
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
