"""Every command at every stage of a real sitting, from Chromium, over a link that fails in every way."""

from collections import Counter, namedtuple

import pytest
from playwright.sync_api import expect

from handsay.study.plan import Task
from tests.support.browser import await_phase, open_console
from tests.support.sittings import STUDY, record, sitting

# What `fault` is when a command is first sent decides its fate. Every notice that the page shows is remembered.
BAD_LINK = """
window.sent = new Map(); window.stalled = []; window.noticed = new Set();
window.WebSocket = class extends WebSocket {
    send(text) {
        const id = text.startsWith("{") && JSON.parse(text).id;
        if (!id) return super.send(text);
        const first = !sent.has(id);
        if (first) sent.set(id, { fault, ...JSON.parse(text) });
        const fate = sent.get(id).fault;
        if (fate === "stalled") return first && stalled.push(id);
        if (fate === "dropped" && first) return;
        for (let copies = fate === "repeated" ? 3 : 1; copies; copies--) super.send(text);
        if (fate === "unanswered" && first) this.onmessage = ((hear) => ({ data }) => {
            const message = JSON.parse(data);
            if (message.receipts?.some((each) => each.id === id)) {
                message.receipts = message.receipts.filter((each) => each.id !== id);
                this.onmessage = hear;
            }
            hear({ data: JSON.stringify(message) });
        })(this.onmessage);
    }
};
window.release = (count) => stalled.splice(0, count).forEach((id) => (sent.get(id).fault = "late"));
new MutationObserver(() => document.querySelectorAll("#notices li").forEach((row) => noticed.add(row.textContent)))
    .observe(document, { childList: true, subtree: true });
"""
FAULTS = ("stalled", "dropped", "unanswered", "repeated")
KINDS = {"answer": "answered", "gloss": "glossed", "mark": "mark", "end_task": "ended_by_wizard"}

Given = namedtuple("Given", "step do fault text task turn")


class Wizard:
    def __init__(self, page):
        self.page, self.given, self.stalled = page, [], [0, 0]

    def give_all(self, step, task="", turn=0, glossing=0, ending=True):
        """Each command under each fault. Those that stall get through only two steps later."""
        self.page.evaluate("(count) => release(count)", self.stalled.pop(0))
        self.stalled.append(3 + ending)
        for do, key in [("gloss", "/"), ("mark", "#"), ("answer", ""), *[("end_task", "!")] * ending]:
            for fault in FAULTS:
                text = "" if do == "end_task" else f"N{len(self.given)}X"
                self.page.evaluate("(next) => (window.fault = next)", fault)
                self.page.keyboard.type(key)
                if text:
                    self.page.keyboard.insert_text(text)
                self.page.keyboard.press("Shift+Enter")
                self.given.append(Given(step, do, fault, text, task, glossing if do == "gloss" else turn))
        self.settle()

    def settle(self):
        expect(self.page.locator("#notices .pending")).to_have_count(self.page.evaluate("stalled.length"))
        self.page.keyboard.press("Escape")

    def await_stage(self, stage):
        expect(self.page.locator("body")).to_have_attribute("data-stage", stage)


@pytest.mark.long(seconds=40)
def test_each_command_is_stored_once_on_its_own_turn_or_visibly_refused(page, monkeypatch):
    monkeypatch.setattr("ui.conversation.rules.signing.MAX_SIGNING_SECONDS", 600)  # a take stays open for many commands
    page.add_init_script(BAD_LINK)
    wizard = Wizard(page)
    with sitting(STUDY.changed(tasks=[Task("one", "Ask."), Task("two", "Ask more.")])) as participant:
        participant.expect("consent")
        open_console(page, participant.console.url)
        wizard.give_all("consent")
        participant.agree()
        wizard.await_stage("briefing")
        wizard.give_all("first briefing", "one")
        participant.send("press")
        participant.expect("ready")
        participant.send("press")
        await_phase(page, "signing")
        wizard.give_all("signing", "one", 1, 1, ending=False)
        participant.send("press")
        participant.expect("choices")
        await_phase(page, "choosing")
        wizard.give_all("choosing", "one", 1, 1)
        wizard.await_stage("ratings")
        wizard.give_all("ratings", "one", 0, 1)
        participant.send("select")
        wizard.await_stage("briefing")
        wizard.give_all("second briefing", "two", 0, 1)
        participant.send("press")
        wizard.await_stage("task")
        participant.send("press")
        await_phase(page, "signing")
        wizard.give_all("second signing", "two", 2, 2, ending=False)  # an end that stalled in the ratings arrives now
        expect(page.locator("#facts")).to_contain_text("task 2 of 2: two · turn 1 (turn 2 in the record)")
        wizard.give_all("ending", "two", 2, 2)
        wizard.await_stage("ratings")
        participant.send("select")
        wizard.await_stage("debrief")
        wizard.give_all("debrief", "", 0, 2)
        page.evaluate("release(Infinity)")
        wizard.settle()
        participant.send("press")
        expect(page.locator("#task")).to_have_text("P01's sitting is finished. All that may be kept is saved.")
        expect(page.locator("#line")).to_be_disabled()

    sent, noticed = page.evaluate("[[...sent.values()], [...noticed]]")
    events = [event for event in record().events() if "command" in event.data]
    by_id = {event.data["command"]: event for event in events}
    assert len(by_id) == len(events) and len(sent) == len(wizard.given)
    refusals, stored = [text for text in noticed if text.startswith("Refused")], []
    for given, command in zip(wizard.given, sent, strict=True):
        event = by_id.get(command["id"])
        if given.text:
            assert any(f"“{given.text}”" in text for text in refusals) != bool(event), given
            assert event or not any(text.startswith("Saved") and given.text in text for text in noticed), given
        if event:
            stored.append(given)
            assert event.kind == KINDS[given.do], given
            assert event.data.get("turn", 0) == given.turn * (given.do != "end_task"), given
            assert event.data.get("text", event.data.get("signs", "")) == given.text, given
            assert event.data.get("task", given.task) == given.task, given

    steps = {do: Counter(given.step for given in stored if given.do == do) for do in KINDS}
    after_consent = list(dict.fromkeys(given.step for given in wizard.given))[1:]
    assert steps["mark"] == dict.fromkeys(after_consent, len(FAULTS))
    assert list(steps["gloss"]) == after_consent[1:]
    assert list(steps["answer"]) == ["signing", "second signing", "ending"]
    assert steps["end_task"] == {"choosing": 1, "ending": 1}
    assert {text for text in refusals if "the end of" in text} == {
        "Refused: the end of the task. Nothing can be done or kept until consent has been given.",
        "Refused: the end of the task. That task is already over.",
        *(f"Refused: the end of the task {task}. That task had not begun." for task in ("one", "two")),
        *(f"Refused: the end of the task {task}. That task is already over." for task in ("one", "two")),
    }

    # However late it came, a mark has the time at which it was made, and older signs do not replace newer ones.
    marks = sorted((event for event in events if event.kind == "mark"), key=lambda event: event.time)
    assert [mark.data["text"] for mark in marks] == [given.text for given in stored if given.do == "mark"]
    starts = {event.data["task"]: event.time for event in record().events() if event.kind == "task_started"}
    assert all(mark.time < starts[mark.data["task"]] for mark in marks if mark.data["stage"] == "briefing")
    standing = {event.data["turn"]: event.data["signs"] for event in events if event.kind == "glossed"}
    assert standing == {given.turn: given.text for given in wizard.given if given.do == "gloss" and given.turn}
