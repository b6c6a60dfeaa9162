"""The conversation's lines: what was spoken, typed replies and captions."""

from dataclasses import replace

from device.captions.events import Caption, CaptionsChanged, Listening
from ui.conversation.events import Effect, Note, NotesExported, NotesListed
from ui.conversation.menu import Menu
from ui.conversation.menus.talking import conversation, is_reading
from ui.conversation.messages import PartnerViewChanged, Replied, report
from ui.conversation.state import State, Step
from ui.conversation.talk import Kind, Line, Talk


def adding(state: State, line: Line) -> Step:
    noted = state.keeping_notes and line.final and line.text
    return _with_talk(state, state.talk.adding(line)), [Note(line.kind, line.text)] if noted else []


def replied(state: State, reply: Replied, now: float) -> Step:
    after, noting = adding(state, Line(Kind.REPLY, " ".join(reply.text.split())))
    return after, [report("reply", text=reply.text), *noting]


def captioned(state: State, caption: Caption, now: float) -> Step:
    after, noting = adding(state, Line(Kind.CAPTION, caption.text, caption.final))
    return after, [report("caption", text=caption.text, final=caption.final), *noting]


def captions_changed(state: State, captions: CaptionsChanged, now: float) -> Step:
    was, listening = state.talk.captions.listening, captions.listening
    state, effects = settling(state) if listening is Listening.OFF else (state, [])
    to_tell = state.talk.to_tell or (listening is Listening.ON and was is not Listening.ON)
    state = _with_talk(state, replace(state.talk, captions=captions, to_tell=to_tell))
    if listening is Listening.OFF and captions.note:
        state, effects = replace(state, notice=captions.note), [*effects, report("error", message=captions.note)]
    if listening not in (was, Listening.STARTING):
        effects.append(report("captions", on=listening is Listening.ON))
    return state, effects


def settling(state: State) -> Step:
    """No more will come, so a caption that might have changed stands as it is."""
    text = next((line.text for line in state.talk.lines if not line.final), "")
    return captioned(state, Caption(text, final=True), state.since) if text else (state, [])


def partner_view_changed(state: State, view: PartnerViewChanged, now: float) -> Step:
    return _with_talk(state, replace(state.talk, partner_view=view.is_open)), []


def notes_listed(state: State, listed: NotesListed, now: float) -> Step:
    return replace(state, world=replace(state.world, kept_notes=listed.kept)), []


def notes_exported(state: State, exported: NotesExported, now: float) -> Step:
    effects: list[Effect] = [report("exported", file=str(exported.path))]
    return replace(state, news=f'Saved in {exported.path.parent.name} as "{exported.path.name}"'), effects


def _with_talk(state: State, talk: Talk) -> State:
    state = replace(state, talk=talk)
    menus = tuple(_read_on(state, menu) if is_reading(menu) else menu for menu in state.menus)
    return replace(state, menus=menus, offer=state.offer if state.offer in state.offers else None)


def _read_on(state: State, menu: Menu) -> Menu:
    """A reader who is at the end follows it. One who has scrolled back is left where they are."""
    newer = conversation(state)
    at_end = menu.highlighted == len(menu.rows) - 1
    place = newer.highlighted if at_end else min(menu.highlighted, newer.highlighted)
    return replace(newer, highlighted=place, opened_by=menu.opened_by)
