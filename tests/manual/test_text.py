import re

import pytest

from benchmarks.everything.commands import COMMANDS
from tests.support.manual import PAGES, all_commands

TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}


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
    assert set(re.findall(r"`(--[a-z-]+)", TEXTS[page])) <= every_option | {"--one-core", "--help"}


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
