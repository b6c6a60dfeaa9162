"""me and notes."""

from __future__ import annotations

import re
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from handsay.cli import options
from handsay.cli.output import emit

if TYPE_CHECKING:
    from calibration.profile import Profile


def _dollars(typed: str) -> int:
    if not (number := re.fullmatch(r"\$?(\d{1,3}(,\d{3})+|\d{1,12})( dollars)?", typed.strip())):
        raise click.BadParameter("give whole dollars, such as 1400")
    return int(number[1].replace(",", ""))


@click.command()
@click.option("--name", help="For phrases that give your name. Give an empty value to forget any of these.")
@click.option("--phone")
@click.option("--email")
@click.option("--budget", type=_dollars, metavar="DOLLARS", help="In dollars a month. 0 forgets it.")
@click.option("--word", "words", multiple=True, help="Add a name or a street to your word list.")
@click.option("--forget-word", "unwanted", multiple=True, help="Take one off it.")
@click.option("--say", "sayings", nargs=2, multiple=True, metavar="NAME AS", help="How the voice should say a name.")
@options.voice_option
@click.option("--speed", type=click.FloatRange(0.5, 2), help="1 is the voice's own pace.")
@options.json_option
@options.profile_option
def me(
    profile: Profile,
    name: str | None,
    phone: str | None,
    email: str | None,
    budget: int | None,
    words: tuple[str, ...],
    unwanted: tuple[str, ...],
    sayings: tuple[tuple[str, str], ...],
    voice: str | None,
    speed: float | None,
    as_json: bool,
) -> None:
    """Show or change your saved details, word list and voice."""
    from msgspec.structs import asdict

    from phrasebook.slots import dollars

    if speed and isnan(speed):
        raise click.BadParameter("it is not a number", param_hint="--speed")
    details = {"my_name": name, "my_phone": phone, "my_email": email, "my_budget": budget and dollars(budget)}
    given = {slot: str(value or "") for slot, value in details.items() if value is not None}
    after = profile.update_preferences(
        lambda now: now.amended(given, words, unwanted, dict(sayings), voice, speed)
    ).preferences
    if as_json:
        emit(**asdict(after))
        return
    shown = {slot.removeprefix("my_"): value for slot, value in after.details.items()}
    shown |= {"words": ", ".join(after.words), "voice": f"{after.voice}, at {after.speed:.0%}"}
    shown |= {
        "says": ", ".join(f"{word} as {sound}" for word, sound in after.say_as.items()),
        "to teach": " | ".join(after.to_teach),
    }
    click.echo("\n".join(f"{label:<10}{value}" for label, value in shown.items() if value))


@click.command()
@click.argument("which", required=False)
@click.option("--out", type=options.FILE, help="Write them to this Markdown file.")
@click.option("--title", default="", help="Such as the apartment's address.")
@click.option("--delete", is_flag=True)
@options.profile_option
def notes(profile: Profile, which: str | None, out: Path | None, title: str, delete: bool) -> None:
    """List the kept transcripts, or export one as notes. WHICH is its name, or `last`."""
    from calibration.notes import as_markdown, read_notes
    from calibration.outputs.kinds import Kind
    from device.data.errors import HandsayError

    kept = {path.stem: path for path in sorted(profile.notes.glob("*.jsonl"))}
    if not (which or out or delete):
        for name, path in kept.items():
            saved_title, lines = read_notes(path)
            click.echo(f"{name}  {len(lines):>3} lines  {saved_title}")
        return
    name = max(kept, default="") if which == "last" or not (which or delete) else which or ""
    if not kept:
        raise HandsayError("there are no notes yet: `handsay run --notes TITLE` keeps some")
    if not name:
        raise HandsayError("say which notes to delete: a name from `handsay notes`, or `last`")
    if name not in kept:
        raise HandsayError(f"there are no notes named {name!r}: `handsay notes` lists them")
    if delete:
        kept[name].unlink()
    elif out:
        options.writer().output(out, Kind.NOTES, kept.values()).write(as_markdown(kept[name], title).encode())
    else:
        click.echo(as_markdown(kept[name], title), nl=False)
