"""Debian's Chromium through Playwright, and the study demo for it to work on."""

import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.commands import COMMAND
from tests.support.data import program

PATIENCE_MS = 30_000
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    executable = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def new_page(browser, **device):
    """It fails afterwards if a script threw, broke the content policy or opened a dialog."""
    faults = []
    with browser.new_context(**LAPTOP | device) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        yield page
    assert not faults


def open_console(page, url):
    page.goto(url)
    expect(page.locator("#line")).to_be_focused()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def fits_across(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def await_phase(page, phase, take=None):
    """Checked at every change to the page, since Playwright's own polling would miss a short phase."""
    page.evaluate(
        """([phase, take, patience]) => new Promise((resolve, reject) => {
            const now = document.body.dataset;
            const check = () => now.phase === phase && (take === null || now.take == take) && resolve();
            new MutationObserver(check).observe(document.body, { attributes: true });
            setTimeout(() => reject(new Error(`still ${now.phase} in take ${now.take}`)), patience);
            check();
        })""",
        [phase, take, 3 * PATIENCE_MS],
    )


def await_picture(page, name, width):
    expect(page.locator(f"#{name}")).to_have_attribute("width", str(width))


@contextmanager
def study_demo(*arguments):
    """Yields the console's address."""
    command = [*COMMAND, "study", "demo", "--headless", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(word for word in process.stdout.readline().split() if word.startswith("http"))
        finally:
            process.terminate()
            try:
                process.communicate(timeout=20)
            finally:
                process.kill()
