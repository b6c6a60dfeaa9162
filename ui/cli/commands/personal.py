"""me and notes."""

import re
from dataclasses import asdict, replace
from math import isnan
from pathlib import Path

import click

from ui.cli import options
from ui.cli.output import emit


def _dollars(typed: str) -> int:
    if not (number := re.fullmatch(r"\$?(\d{1,3}(,\d{3})+|\d{1,12})( dollars)?", typed.strip())):
        raise ValueError("give whole dollars, such as 1400")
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
    from phrasebook.slots import dollars
    from ui.cli import inputs
    from ui.settings.stored import load_settings, save_settings

    if speed and isnan(speed):
        raise click.BadParameter("it is not a number", param_hint="--speed")
    settings = load_settings(inputs.profile())
    before = settings.preferences
    given = {"my_name": name, "my_phone": phone, "my_email": email, "my_budget": dollars(budget) if budget else budget}
    details = before.details | {
        slot: " ".join(str(value or "").split()) for slot, value in given.items() if value is not None
    }
    after = replace(
        before,
        details={slot: value for slot, value in details.items() if value},
        words=[word for word in dict.fromkeys([*before.words, *words]) if word.strip() and word not in unwanted],
        say_as={word: sound for word, sound in (before.say_as | dict(sayings)).items() if word.strip() and sound},
        voice=voice or before.voice,
        speed=speed or before.speed,
    )
    if after != before:
        save_settings(inputs.profile(), replace(settings, preferences=after))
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
def notes(which: str | None, out: Path | None, title: str, delete: bool) -> None:
    """List the kept transcripts, or export one as notes. WHICH is its name, or `last`."""
    from calibration import CalibrationError
    from ui.cli import inputs, overwriting
    from ui.live.notes import as_markdown, read_notes

    kept = {path.stem: path for path in sorted(inputs.profile().notes.glob("*.jsonl"))}
    if not (which or out or delete):
        for name, path in kept.items():
            saved_title, lines = read_notes(path)
            click.echo(f"{name}  {len(lines):>3} lines  {saved_title}")
        return
    name = max(kept, default="") if which == "last" or not (which or delete) else which or ""
    if not kept:
        raise CalibrationError("there are no notes yet: `handsay run --notes TITLE` keeps some")
    if not name:
        raise CalibrationError("say which notes to delete: a name from `handsay notes`, or `last`")
    if name not in kept:
        raise CalibrationError(f"there are no notes named {name!r}: `handsay notes` lists them")
    if delete:
        kept[name].unlink()
    elif out:
        overwriting.check_output(out, overwriting.OTHER, list(kept.values()))
        out.write_text(as_markdown(kept[name], title), encoding="utf-8")
    else:
        click.echo(as_markdown(kept[name], title), nl=False)
