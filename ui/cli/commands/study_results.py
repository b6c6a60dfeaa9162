"""The study commands that work on what was recorded."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.messages import counted
from ui.cli import options
from ui.cli.output import emit, note, print_table, progress

if TYPE_CHECKING:
    from ui.study.analysis.participants import Participant
    from ui.study.plan import Study


@click.command("list")
@options.study_argument
@options.json_option
@options.profile_option
def list_participants(study_path: Path, as_json: bool) -> None:
    """List a study's participants, what they consented to, and their turns."""
    from ui.cli import inputs
    from ui.study.analysis.participants import participants_of
    from ui.study.plan import read_study
    from ui.study.record import Record

    study = read_study(study_path)
    if not Record.all_of(inputs.profile(), study.name):
        note(f"The study {study.name} has no participants.")
        return
    rows: list[tuple[object, ...]] = [("participant", "consent", "partner's consent", "turns", "glossed", "debriefed")]
    for each in participants_of(inputs.profile(), study.name):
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
def export(study_path: Path, out: Path) -> None:
    """Write tidy CSV files, and each participant's videos and ELAN file."""
    from ui.study.analysis.elan import write_elan
    from ui.study.analysis.participants import note_copy
    from ui.study.analysis.tables import write_tables
    from ui.study.analysis.video import write_video
    from ui.study.record import CAMERAS

    _, participants = _recorded(study_path)
    out.mkdir(parents=True, exist_ok=True)
    note_copy(participants, out)
    write_tables(participants, out)
    for each in progress("Exporting")(participants):
        videos = {camera: out / f"{each.name}-{camera}.mp4" for camera in CAMERAS}
        written = [video for camera, video in videos.items() if write_video(each, camera, video)]
        write_elan(each, written, out / f"{each.name}.eaf")
    click.echo(f"Wrote {_extent(participants)} to {out}.")


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, help="The HTML file to write.")
@options.json_option
@options.profile_option
def report(study_path: Path, out: Path | None, as_json: bool) -> None:
    """Write the results as one page with plots, or print them as JSON."""
    from boltons.fileutils import atomic_save

    from ui.cli.overwriting import OTHER
    from ui.study import StudyError
    from ui.study.analysis.figures import figures
    from ui.study.analysis.participants import note_copy
    from ui.study.analysis.report import page

    if not (out or as_json):
        raise StudyError("say where the report goes: give --out FILE, or --json")
    study, participants = _recorded(study_path, out, OTHER)
    results = figures(study, participants)
    if out:
        note_copy(participants, out)
        with atomic_save(str(out), overwrite_part=True) as file:
            file.write(page(results).encode())
        click.echo(f"Wrote a report on {_extent(participants)} to {out}.", err=as_json)
    if as_json:
        emit(**results)


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, help="The phrasebook to write.")
@click.option("--add", is_flag=True, help="Put them in the profile's own phrases.")
@options.profile_option
def phrases(study_path: Path, out: Path | None, add: bool) -> None:
    """Propose the phrases and ways of signing that the scenario's book lacks, the most used first."""
    from phrasebook.book import Phrase, Row
    from phrasebook.own import write_rows
    from ui.cli import inputs
    from ui.cli.overwriting import BOOK
    from ui.study.analysis.contributions import add_proposals
    from ui.study.analysis.participants import note_copy
    from ui.study.analysis.proposals import proposals

    study, participants = _recorded(study_path, out, BOOK)
    found = proposals(study, participants)
    for each in found:
        if each.fault:
            note(f"Left out {each.text[:60]!r}: {each.fault}.")
    if not (found := [each for each in found if not each.fault]):
        note(f"There is nothing to propose from {_extent(participants)}, so nothing was written.")
        return
    rows = [(len(each.users), "phrase" if each.new else "way", " ".join(each.signs), each.text) for each in found]
    print_table([("turns", "new", "signs", "text"), *rows], "><<<")
    note(f"These come from {_extent(participants)}.")
    if out:
        note_copy({user.name: user for each in found for user in each.users}.values(), out)
        write_rows(out, (Row(Phrase(each.text, (each.signs,))) for each in found))
        click.echo(f"Wrote {out}.")
    if add:
        click.echo(f"Added {add_proposals(inputs.profile(), found)} to the own phrases of {inputs.profile().name}.")


@click.command()
@options.study_argument
@click.option("--out", type=options.FILE, metavar="TABLE", help="Write a takes table, and leave the profile alone.")
@options.profile_option
def takes(study_path: Path, out: Path | None) -> None:
    """Turn glossed turns into training takes. Those already in the profile get the record's latest glosses."""
    from calibration.exchange.tables import write_table
    from ui.cli import inputs
    from ui.cli.overwriting import TABLE
    from ui.study import StudyError
    from ui.study.analysis.contributions import add_takes
    from ui.study.analysis.participants import note_copy
    from ui.study.analysis.proposals import training_takes

    study, participants = _recorded(study_path, out, TABLE)
    found = list(training_takes(study, participants))
    glossed = [take for take in found if take.signs]
    if not (glossed if out else found):
        raise StudyError(f"none of the {_extent(participants)} has both glosses and sensor readings")
    note(f"Of {_extent(participants)}, {len(found):,} have sensor readings, and {len(glossed):,} of those have signs.")
    if out:
        note_copy(participants, out)
        write_table(glossed, out)
        click.echo(f"Wrote {counted(len(glossed))} to {out}.")
    else:
        added, corrected = add_takes(inputs.profile(), found)
        click.echo(f"Added {counted(added)}, and relabelled {corrected}. `handsay train` learns from them.")


@click.command()
@options.study_argument
@click.argument("participant")
@options.profile_option
def withdraw(study_path: Path, participant: str) -> None:
    """Delete a participant's record for good, with the takes, phrases and models made from it in any profile."""
    from ui.cli import inputs
    from ui.study.analysis import withdrawal
    from ui.study.plan import read_study

    if sys.stdin.isatty():
        click.confirm(f"Delete all of {participant}'s data, for good?", abort=True, err=True)
    for done in withdrawal.withdraw(inputs.profile(), read_study(study_path).name, participant):
        click.echo(done)


def _recorded(path: Path, out: Path | None = None, kind: str = "") -> "tuple[Study, list[Participant]]":
    from ui.cli import inputs, overwriting
    from ui.study.analysis.participants import participants_of
    from ui.study.plan import read_study

    study = read_study(path)
    overwriting.check_output(out, kind, [path, Path(study.scenario), inputs.profile().phrases])
    return study, participants_of(inputs.profile(), study.name)


def _extent(participants: "list[Participant]") -> str:
    simulated = sum(each.simulated for each in participants)
    turns = counted(sum(len(each.turns) for each in participants), "turn")
    return f"{turns} of {counted(len(participants), 'participant')}" + f" ({simulated} simulated)" * bool(simulated)


COMMANDS: list[click.Command] = [list_participants, export, report, phrases, takes, withdraw]
