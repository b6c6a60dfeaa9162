import re
import tomllib

import msgspec
import pytest

import handsay
from benchmarks.everything.commands import COMMANDS
from device.speech.wording import Reading, as_spoken
from recognizer.recipe import USUAL, read_recipe
from tests.support.manual import PAGES, ROOT, all_commands, blocks

TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
PACKAGES = ("calibration", "device", "handsay", "phrasebook", "recognizer", "ui")


def table_under(page, heading):
    """The cells of the first table after it, without the header."""
    rows = re.search(rf"^## {heading}\n.*?^\| ---[^\n]*\n(.*?)(\n\n|\Z)", TEXTS[page], re.DOTALL | re.MULTILINE)[1]
    return [row.strip("| ").split(" | ") for row in rows.splitlines()]


def command_named_in(line):
    words = tuple(line.split())
    return next((each for each in all_commands() if words[: len(each)] == each), None)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_options_that_a_page_names_exist(page):
    commands = all_commands()
    every_option = {name for command in commands.values() for each in command.params for name in each.opts}
    for line in re.findall(r"(?:`|^)handsay ([a-z][^`#\n]*)(?=`| +#)", TEXTS[page], re.MULTILINE):
        words = command_named_in(line)
        assert words, line
        assert set(re.findall(r"--[a-z-]+", line)) <= {name for each in commands[words].params for name in each.opts}
    assert set(re.findall(r"`(--[a-z-]+)", TEXTS[page])) <= every_option | {
        "--one-core",
        "--help",
        "--hold-out",
        "--letters-only",
    }


@pytest.mark.parametrize("page", PAGES)
def test_the_links_of_a_page_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = PAGES[page].parent / (file or page)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)


def test_every_command_is_in_the_manual_and_in_the_benchmark():
    manual = "".join(TEXTS.values())
    assert [
        words for words in all_commands() if not re.search(rf"(`|handsay )({words[0]} )?{words[-1]}\b", manual)
    ] == []
    assert all_commands().keys() - set(map(command_named_in, COMMANDS)) == set()


@pytest.mark.parametrize("page", PAGES)
def test_the_paths_that_a_page_names_exist(page):
    folders = "|".join((*PACKAGES, "tests", "benchmarks", "docs", "training"))
    named = re.findall(rf"`((?:{folders})/[\w./-]*|[\w./]+\.py)`", TEXTS[page])
    assert [path for path in named if not any((start / path).exists() for start in (ROOT, PAGES[page].parent))] == []


def test_the_classes_that_the_architecture_names_exist():
    source = "".join(path.read_text(encoding="utf-8") for each in PACKAGES for path in (ROOT / each).rglob("*.py"))
    named = set(re.findall(r"`([A-Z][a-z]\w+)`", TEXTS["architecture.md"]))
    assert {"Encoder", "Decoder", "Recipe"} <= named <= set(re.findall(r"^class (\w+)", source, re.MULTILINE))


def test_the_reference_lists_the_exports():
    listed = [name for names, _ in table_under("python.md", "Reference") for name in re.findall(r"\w+", names)]
    assert sorted(listed) == handsay.__all__


def test_the_recipes_defaults_are_as_listed_and_its_example_is_read(tmp_path):
    listed = "\n".join(f"{key} = {value}" for key, value, _ in table_under("models.md", "Recipes")).replace("`", "")
    assert tomllib.loads(listed).items() <= msgspec.json.decode(msgspec.json.encode(USUAL)).items()
    (tmp_path / "recipe.toml").write_text(blocks(PAGES["models.md"], "toml")[0])
    assert read_recipe(tmp_path / "recipe.toml") != USUAL


def test_the_voice_is_given_the_words_that_are_listed():
    slots = {"your saved phone": Reading.PHONE, "a day in a gap": Reading.DATE}
    for shown, spoken in table_under("wearing.md", "How numbers and symbols are spoken"):
        slot, _, text = shown.rpartition(", ")
        assert as_spoken([(text, slots[slot] if slot else Reading.TEXT)], {}) == spoken
