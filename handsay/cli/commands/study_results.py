"""The study commands that work on what was recorded."""

from __future__ import annotations

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.data.messages import counted
from handsay.cli import options
from handsay.cli.output import emit, note, print_table, progress

if TYPE_CHECKING:
    from calibration.profile import Profile
    from handsay.study.analysis.participants import Participant
    from handsay.study.plan import Study


@click.command("list")
@options.study_argument
@options.json_option
@options.profile_option
def list_participants(profile: Profile, study_path: Path, as_json: bool) -> None:
    """List a study's participants, what they consented to, and their turns."""
    from handsay.study.analysis.participants import participants_of
    from handsay.study.plan import read_study
    from handsay.study.record import Record

    study = read_study(study_path)
    if not Record.all_of(profile, study.name):
        note(f"The study {study.name} has no participants.")
        return
    rows: list[tuple[object, ...]] = [("participant", "consent", "partner's consent", "turns", "glossed", "debriefed")]
    for each in participants_of(profile, study.name):
        consent = {who: each.consented(who) for who in ("participant", "partner")}
        turns, glossed = len(each.turns), sum(bool(turn.signs) for turn in each.turns)
        debriefed = bool(each.of_kind("debriefed"))
        if as_json:
            who = {"participant": each.name, "simulated": each.simulated}
            emit(**who, consent=consent, turns=turns, glossed=glossed, debriefed=debriefed)
        kinds = (" ".join(given) or "none" for given in consent.values())
        rows.append((each.label, *kinds, turns, glossed, "yes" if debriefed else "no"))
    if not as_json:
        print_table(rows, "<<<>><")


@click.command()
@options.study_argument
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to fill.")
@options.profile_option
def export(profile: Profile, study_path: Path, out: Path) -> None:
    """Write tidy CSV files, and each participant's videos and ELAN file."""
    from handsay.study.analysis.export import export_study

    _, participants = _recorded(profile, study_path)
    export_study(participants, out, options.writer(), progress("Exporting"))
    click.echo(f"Wrote {_extent(participants)} to {out}.")


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, help="The HTML file to write.")
@options.json_option
@options.profile_option
def report(profile: Profile, study_path: Path, out: Path | None, as_json: bool) -> None:
    """Write the results as one page with plots, or print them as JSON."""
    from calibration.outputs.kinds import Kind
    from device.data.errors import HandsayError
    from handsay.study.analysis.figures import figures
    from handsay.study.analysis.participants import note_copy
    from handsay.study.analysis.report import page

    if not (out or as_json):
        raise HandsayError("say where the report goes: give --out FILE, or --json")
    study, participants = _recorded(profile, study_path)
    output = out and options.writer().output(out, Kind.STUDY_REPORT)
    results = figures(study, participants)
    if output:
        note_copy(participants, output.path)
        output.write(page(results).encode())
        click.echo(f"Wrote a report on {_extent(participants)} to {out}.", err=as_json)
    if as_json:
        emit(**results)


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, help="The phrasebook to write.")
@click.option("--add", is_flag=True, help="Put them in the profile's own phrases.")
@options.profile_option
def phrases(profile: Profile, study_path: Path, out: Path | None, add: bool) -> None:
    """Propose the phrases and ways of signing that the scenario's book lacks, the most used first."""
    from calibration.outputs.kinds import Kind
    from handsay.study.analysis.contributions import add_proposals
    from handsay.study.analysis.participants import note_copy
    from handsay.study.analysis.proposals import proposals
    from handsay.study.analysis.vocabulary import people_in
    from phrasebook.book import SHIPPED, Phrase, Row
    from phrasebook.own import book_bytes

    study, participants = _recorded(profile, study_path)
    output = out and options.writer().output(out, Kind.BOOK, [Path(study.scenario), profile.phrases, *SHIPPED.values()])
    found = proposals(study, participants)
    for each in found:
        if each.fault:
            note(f"Left out {each.text[:60]!r}: {each.fault}.")
    if not (found := [each for each in found if not each.fault]):
        note(f"There is nothing to propose from {_extent(participants)}, so nothing was written.")
        return
    rows: list[tuple[object, ...]] = [("turns", "people", "new", "text", "signs (turns)")]
    for text, group in groupby(found, lambda each: each.text):
        ways = list(group)
        uses = [use for each in ways for use in each.uses]
        signed = ", ".join(f"{' '.join(each.signs)} ({len(each.uses)})" for each in ways)
        rows.append((len(uses), len(people_in(uses)), "phrase" if ways[0].new else "way", text, signed))
    print_table(rows, ">><<<")
    note(f"These come from {_extent(participants)}.")
    if output:
        note_copy(people_in(use for each in found for use in each.uses), output.path)
        output.write(book_bytes(Row(Phrase(each.text, (each.signs,))) for each in found))
        click.echo(f"Wrote {out}.")
    if add:
        click.echo(f"Added {add_proposals(profile, found)} to the own phrases of {profile.name}.")


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, metavar="TABLE", help="Write a takes table, and leave the profile alone.")
@options.profile_option
def takes(profile: Profile, study_path: Path, out: Path | None) -> None:
    """Turn glossed turns into training takes. Those already in the profile get the record's latest glosses."""
    from calibration.exchange.tables import write_table
    from calibration.outputs.kinds import Kind
    from device.data.errors import HandsayError
    from handsay.study.analysis.contributions import add_takes
    from handsay.study.analysis.participants import note_copy
    from handsay.study.analysis.proposals import training_takes

    study, participants = _recorded(profile, study_path)
    output = out and options.writer().output(out, Kind.TABLE)
    found = list(training_takes(study, participants))
    glossed = [take for take in found if take.signs]
    if not (glossed if out else found):
        raise HandsayError(f"none of the {_extent(participants)} has both glosses and sensor readings")
    note(f"Of {_extent(participants)}, {len(found):,} have sensor readings, and {len(glossed):,} of those have signs.")
    if output:
        note_copy(participants, output.path)
        with output.writing() as path:
            write_table(glossed, path)
        click.echo(f"Wrote {counted(len(glossed))} to {out}.")
    else:
        added, corrected = add_takes(profile, found)
        click.echo(f"Added {counted(added)}, and relabelled {corrected}. `handsay train` learns from them.")


@click.command()
@options.study_argument
@click.argument("participant")
@options.profile_option
def withdraw(profile: Profile, study_path: Path, participant: str) -> None:
    """Delete a participant's record for good, with the takes, phrases and models made from it in any profile."""
    from handsay.study.analysis import withdrawal
    from handsay.study.plan import read_study

    if sys.stdin.isatty():
        click.confirm(f"Delete all of {participant}'s data, for good?", abort=True, err=True)
    for done in withdrawal.withdraw(profile, read_study(study_path).name, participant):
        click.echo(done)


def _recorded(profile: Profile, path: Path) -> tuple[Study, list[Participant]]:
    from handsay.study.analysis.participants import participants_of
    from handsay.study.plan import read_study

    study = read_study(path)
    return study, participants_of(profile, study.name)


def _extent(participants: list[Participant]) -> str:
    simulated = sum(each.simulated for each in participants)
    turns = counted(sum(len(each.turns) for each in participants), "turn")
    return f"{turns} of {counted(len(participants), 'participant')}" + f" ({simulated} simulated)" * bool(simulated)


COMMANDS: list[click.Command] = [list_participants, export, report, phrases, takes, withdraw]
