"""`python -m training CORPORA_FOLDER` makes the shipped base model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import torch

from device.data.errors import HandsayError
from recognizer.base.model import SHIPPED
from recognizer.base.weights import Weights, letters_file, load_weights, save_weights
from training.corpora import Corpora
from training.recipe import Recipe
from training.spelling.ctc import ctc_file
from training.spelling.stages import spelling_stages
from training.stages import stages

MODEL_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out", type=MODEL_FILE, default=SHIPPED, help="For the model of all signers. By default, the package's."
)
@click.option("--held-out-model", type=MODEL_FILE, default="build/asl-held-out.npz", show_default=True)
@click.option("--hold-out", is_flag=True, help="Stop after the model that never saw the held-out signers.")
@click.option("--letters-only", is_flag=True, help="Train only the letters, from the held-out model that is there.")
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True)
def main(corpora: Path, out: Path, held_out_model: Path, hold_out: bool, letters_only: bool, threads: int) -> None:
    """Train the base model on WLASL, the stills and ASL-LEX, which are in the folder CORPORA."""
    source = Corpora(corpora)
    paths = [held_out_model] if hold_out else [held_out_model, out]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        if not letters_only:
            for path, weights in zip(paths, stages(source, Recipe()), strict=False):
                save_weights(weights, path)
                click.echo(f"wrote {path}")
        add_letters(source, paths, Recipe())
    except HandsayError as error:
        raise click.ClickException(str(error)) from None


def add_letters(corpora: Corpora, paths: Sequence[Path], recipe: Recipe) -> None:
    """Beside the first, held-out, model it writes what the spelling benchmark needs."""
    first = load_weights(paths[0], Weights)
    clips, stills = corpora.clips(first.gauge), corpora.stills(first.gauge, np.random.default_rng(recipe.seed))
    letters = spelling_stages(clips, stills, first.encoder, corpora.entries(), recipe)
    for path, made in zip(paths, letters, strict=False):
        save_weights(made.letters, letters_file(path))
        click.echo(f"wrote {letters_file(path)}")
        if path == paths[0]:
            save_weights(replace(made.letters, network=made.by_ctc), ctc_file(path))
            rows = (f"{take},{letters}\n" for take, letters in made.spelled.items())
            path.with_name("spelled_clips.csv").write_text("take,letters\n" + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
