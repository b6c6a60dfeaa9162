"""takes: looking through the corpus, and mending it."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from device.data.errors import HandsayError
from device.data.messages import counted
from handsay.cli import options
from handsay.cli.output import emit, note, print_table, progress

if TYPE_CHECKING:
    from calibration.profile import Profile
    from device.data.takes import Take


table_option = click.option("--table", type=options.FILE, help="Look for the take in a takes table, by its name.")
takes_argument = click.argument("keys", metavar="[TAKE]...", nargs=-1)


@click.group()
@options.group_profile_option
def takes() -> None:
    """List, plot, replay, relabel, delete and check takes. A TAKE is an id, or a name that only one take has."""


@takes.command("list")
@options.filter_options
@click.option("--deleted", is_flag=True, help="List the deleted takes instead.")
@options.json_option
@options.profile_option
def list_takes(profile: Profile, deleted: bool, as_json: bool, **filters: Any) -> None:
    """List the profile's takes, oldest first."""
    from calibration.corpus.selection import Selection

    selection = Selection(**filters)
    records = [record for record in profile.store.records(deleted) if record in selection]
    if not records:
        note(f"There are no {'such ' * bool(selection)}{'deleted ' * deleted}takes.")
    elif as_json:
        lines = (
            {"id": each.id, "take": each.name, "signs": each.signs.split(), "signer": each.signer}
            | {"session": each.session, "hand": each.hand, "seconds": round(each.seconds, 3)}
            | {"frames": each.frame_count, "added_at": each.added_at, "simulated": each.simulated}
            for each in records
        )
        click.echo("\n".join(map(json.dumps, lines)))
    else:
        rows = [
            (each.id, each.name, each.signer, each.session, f"{each.seconds:.1f}", _marked(each.signs, each.simulated))
            for each in records
        ]
        print_table([("id", "take", "signer", "session", "seconds", "signs"), *rows], "><<<><")


@takes.command()
@click.argument("key", metavar="TAKE")
@click.option("--out", type=options.FILE, required=True, help="The PNG file to write.")
@table_option
@options.filter_options
@options.profile_option
def plot(profile: Profile, key: str, out: Path, table: Path | None, **filters: Any) -> None:
    """Draw every channel of a take."""
    from calibration.corpus.selection import Selection
    from calibration.outputs.kinds import Kind
    from handsay.app.picking import one_take
    from ui.equipment.take_viewer import plot_png

    output = options.writer().output(out, Kind.PICTURE, [table])
    if out.suffix.lower() != ".png":
        raise HandsayError(f"a plot is a PNG file, so {out} must end in .png")
    output.write(plot_png(one_take(profile, key, table, Selection(**filters))))
    click.echo(f"Wrote {out}.")


@takes.command()
@click.argument("key", metavar="TAKE")
@table_option
@options.filter_options
@options.display_options
@options.profile_option
def replay(profile: Profile, key: str, table: Path | None, headless: bool, fullscreen: bool, **filters: Any) -> None:
    """Play a take on the HUD, in real time."""
    from calibration.corpus.selection import Selection
    from handsay.app.picking import one_take
    from handsay.app.sensors import Sensors
    from handsay.app.wiring import Display
    from ui.equipment import take_viewer
    from ui.hub.frontend import REPLAY, SIMULATED

    take = one_take(profile, key, table, Selection(**filters))
    sensors = Sensors(label=SIMULATED if take.simulated else REPLAY)
    with Display(headless, fullscreen).hub(profile.load_settings(), sensors) as hub:
        take_viewer.replay(hub, take)


@takes.command()
@click.argument("key", metavar="TAKE")
@click.argument("signs", nargs=-1, required=True)
@options.profile_option
def relabel(profile: Profile, key: str, signs: tuple[str, ...]) -> None:
    """Say what a take really holds. "" leaves it without a label."""
    from calibration.editing import relabel
    from device.data.takes import glosses

    record = relabel(profile, key, label := glosses(" ".join(signs)))
    click.echo(f"Take {record.id} was {_marked(record.signs, record.simulated)}, and is {_marked(' '.join(label))}.")
    _note_stale_model(profile)


@takes.command()
@takes_argument
@options.filter_options
@options.profile_option
def delete(profile: Profile, keys: tuple[str, ...], **filters: Any) -> None:
    """Mark takes as deleted. `undelete` brings them back, until `purge`."""
    from calibration.corpus.selection import Selection
    from calibration.editing import mark

    count = mark(profile, keys, Selection(**filters), deleted=True)
    click.echo(f"Deleted {counted(count)}. `handsay takes undelete` undoes that.")
    _note_stale_model(profile)


@takes.command()
@takes_argument
@options.filter_options
@options.profile_option
def undelete(profile: Profile, keys: tuple[str, ...], **filters: Any) -> None:
    """Bring deleted takes back."""
    from calibration.corpus.selection import Selection
    from calibration.editing import mark

    count = mark(profile, keys, Selection(**filters), deleted=False)
    click.echo(f"Brought back {counted(count)}.")
    _note_stale_model(profile)


@takes.command()
@options.profile_option
def purge(profile: Profile) -> None:
    """Erase the deleted takes from the store, for good."""
    from calibration.erasing import purge

    count, copies = purge(profile)
    click.echo("\n".join([f"Erased {counted(count)}.", *copies]))


@takes.command()
@options.data_argument
@options.filter_options
@options.phrasebook_option
@options.json_option
@options.profile_option
def coverage(profile: Profile, data: tuple[Path, ...], book_path: Path | None, as_json: bool, **filters: Any) -> None:
    """Count each sign's takes and neighbours, the least recorded first."""
    from calibration.corpus.coverage import coverage
    from calibration.corpus.selection import Selection
    from device.data.takes import base_glosses, glosses
    from handsay.app.inputs import takes_in

    selection, asked = Selection(**filters), base_glosses(glosses(" ".join(filters["signs"])))
    wanted = asked or (profile.phrasebook(book_path).signs if book_path or not data else ())
    found = takes_in(profile, data) if data else profile.store.records()
    rows = coverage((take for take in found if take in selection), wanted)
    rows = [row for row in rows if not asked or row.sign in asked]
    if as_json:
        for row in rows:
            emit(**vars(row))
        return
    cells = [(row.sign, row.takes, row.alone, row.in_phrases, row.neighbours, row.simulated or "") for row in rows]
    simulated = "simulated" * any(row.simulated for row in rows)
    print_table([("sign", "takes", "alone", "in phrases", "neighbours", simulated), *cells], "<>>>>>")
    note(f"{sum(row.takes > 0 for row in rows)} of these {len(rows)} signs have takes.")


@takes.command()
@options.data_argument
@options.filter_options
@options.json_option
@options.profile_option
def check(profile: Profile, data: tuple[Path, ...], as_json: bool, **filters: Any) -> None:
    """Point out duplicate and likely mislabelled takes. It changes nothing."""
    from calibration.corpus.review import Review, duplicates
    from calibration.corpus.selection import Selection
    from handsay.app.picking import numbered_takes

    selection, ids = Selection(**filters), {take: id for id, take in numbered_takes(profile, data).items()}

    def facts(take: Take) -> dict[str, object]:
        who = {"take": take.name, "signer": take.signer, "session": take.session}
        return ({} if data else {"id": ids[take]}) | who | {"signs": take.signs, "simulated": take.simulated}

    def described(take: Take) -> str:
        name = take.name if data else f"{ids[take]} ({take.name})"
        return f"{name}, labelled {_marked(' '.join(take.signs), take.simulated)}"

    # The filters narrow what is told, not what a take is compared with.
    groups = [group for group in duplicates(list(ids)) if any(take in selection for take in group)]
    for group in groups:
        differ = len({take.signs for take in group}) > 1
        if as_json:
            emit(problem="duplicate", labels_differ=differ, takes=[facts(take) for take in group])
        else:
            click.echo(f"The same readings{', with different labels' * differ}: {'; '.join(map(described, group))}")
    review = Review.of(list(ids), progress("Checking"))
    suspects = [(take, fit) for take, fit in review.likely_mislabelled() if take in selection]
    for take, fit in suspects:
        shortfall = round(fit.shortfall, 2) if math.isfinite(fit.shortfall) else None
        if as_json:
            emit(problem="mislabelled", **facts(take), recognised=fit.recognised, shortfall=shortfall)
        else:
            why = "too short for its label" if shortfall is None else f"by {shortfall}"
            click.echo(f"Likely mislabelled: {described(take)}, is more like {' '.join(fit.recognised)} ({why})")
    note(
        f"Sets of duplicates: {len(groups)}. Likely mislabelled: {len(suspects)}."
        f" The labels of {review.judged:,} of {counted(len(ids))} could be tested against other takes."
    )


def _marked(label: str, simulated: bool = False) -> str:
    return (label or "(no label)") + " (simulated)" * simulated


def _note_stale_model(profile: Profile) -> None:
    if profile.model.exists():
        note("The model is as it was: `handsay train` learns again from the profile's takes.")
