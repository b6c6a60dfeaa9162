"""Options that several commands share."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)


def _remember_profile(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        context.meta["profile"] = name


# It is accepted both before and after the command's name.
profile_option = click.option(
    "--profile", metavar="NAME", expose_value=False, callback=_remember_profile, help="Whose takes, model and settings."
)
data_argument = click.argument("data", nargs=-1, type=FILE)
model_option = click.option("--model", "model_path", type=FILE, help="The model. By default, the profile's.")
phrasebook_option = click.option("--phrasebook", "book_path", type=FILE, help="A CSV file with text and signs columns.")
grammar_option = click.option("--grammar", metavar="G", help="free, single, ngram or a JSGF file.")
source_option = click.option("--source", type=click.Choice(["glove", "camera"]), help="Use only this source.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, an object a line.")
