"""What the review page reads from the records, and the corrections it adds to them."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import glosses
from device.data.validation import Section, validated
from handsay.study.analysis.participants import Participant
from handsay.study.analysis.signers import signer_of
from handsay.study.commands import Id
from handsay.study.console.messages import read_message
from handsay.study.console.traces import traces_of
from handsay.study.record import CAMERAS, Event, Record
from handsay.study.turns import Turn
from phrasebook.slots import Draft

UNFINISHED_SECONDS = 30.0  # shown of a turn that a crash cut short


class Correction(Section, frozen=True):
    """The URL names the participant and the turn. `signer` and `was` say what the researcher had on screen."""

    id: Id
    signer: str  # a pseudonym may be given to someone else after a withdrawal
    was: str
    text: str


class Review:
    """`suggest` gives glosses for a turn and its readings, each with where it is from."""

    def __init__(
        self, records: Callable[[], list[Record]], suggest: Callable[[Turn, Frames | None], dict[str, str]]
    ) -> None:
        self._records, self._suggest = records, suggest
        self._correcting = threading.Lock()

    def routes(self) -> list[web.RouteDef]:
        record = "/{secret}/records/{participant}"
        turn = record + r"/{turn:\d{1,9}}"
        return [
            web.get("/{secret}/records", _off_loop(self._participants)),
            web.get(record, _off_loop(self._turns)),
            web.get(turn, _off_loop(self._replay)),
            web.post(turn, _off_loop(self._correct)),
            web.get(turn + "/suggestions", _off_loop(self._suggestions)),
            web.get(record + "/{camera:hat|face}/{time}", _off_loop(self._picture)),
        ]

    def _participants(self, _: dict[str, str], __: bytes) -> web.Response:
        return web.json_response([record.participant for record in self._records()])

    def _turns(self, path: dict[str, str], _: bytes) -> web.Response:
        return web.json_response(_overview(self._participant(path)))

    def _replay(self, path: dict[str, str], _: bytes) -> web.Response:
        participant = self._participant(path)
        record, turn = participant.record, _turn(participant, path)
        start, end = turn.started, turn.ended or min(record.end_time(), turn.last_started + UNFINISHED_SECONDS)
        pictures = {camera: [each.time for each in record.pictures(camera, start, end)] for camera in CAMERAS}
        events = [
            _with_gaps(event)
            for event in sorted(participant.events, key=lambda event: event.time)
            if event.data.get("turn", turn.number if start <= event.time <= end else None) == turn.number
        ]
        traces = traces_of(turn.frames_in(record))
        return web.json_response({"start": start, "end": end, "pictures": pictures, "events": events, "traces": traces})

    def _suggestions(self, path: dict[str, str], _: bytes) -> web.Response:
        participant = self._participant(path)
        turn = _turn(participant, path)
        return web.json_response(list(self._suggest(turn, turn.frames_in(participant.record)).items()))

    def _picture(self, path: dict[str, str], _: bytes) -> web.Response:
        time = float(path["time"])
        if found := list(self._record(path).pictures(path["camera"], time, time)):
            return web.Response(body=found[0].jpeg, content_type="image/jpeg")
        raise web.HTTPNotFound(text="There is no such picture.")

    def _correct(self, path: dict[str, str], body: bytes) -> web.Response:
        """It answers once the correction is on disk. One that is sent again is stored only once."""
        correction = validated(read_message(body), Correction)
        with self._correcting:
            participant = self._participant(path)
            record, turn = participant.record, _turn(participant, path)
            if correction.signer != signer_of(participant):
                raise web.HTTPNotFound(text=f"{participant.name} is now someone else.")
            if all(event.data.get("command") != correction.id for event in participant.events):
                if turn.signs != correction.was:
                    raise web.HTTPConflict(text=f"Its signs have meanwhile become {turn.signs or 'none'}.")
                data = {"turn": turn.number, "signs": " ".join(glosses(correction.text)), "command": correction.id}
                record.append(Event(record.end_time(), "glossed", data))
        return self._turns(path, body)

    def _participant(self, path: dict[str, str]) -> Participant:
        record = self._record(path)
        return Participant(record, record.events())

    def _record(self, path: dict[str, str]) -> Record:
        """Looked up each time, so that a correction cannot bring back someone who has withdrawn."""
        for record in self._records():
            if record.participant == path["participant"]:
                return record
        raise web.HTTPNotFound(text=f"{path['participant']} is no longer in the study.")


def _with_gaps(event: Event) -> dict[str, Any]:
    """The event as JSON, with the slots of its phrases shown as gaps."""
    data = dict(event.data)
    if event.kind in ("answered", "chosen") and "text" in data:
        data["text"] = Draft.of(data["text"]).shown
    if event.kind == "shadow":
        data["phrases"] = [Draft.of(text).shown for text in data["phrases"]]
    return {"time": event.time, "kind": event.kind, "data": data}


def _overview(participant: Participant) -> dict[str, Any]:
    """A participant's turns. `earlier` holds a turn's signs before their last change, for Undo."""
    signs: dict[int, list[str]] = {turn.number: [""] for turn in participant.turns}
    for event in participant.of_kind("glossed"):
        signs.get(event.data["turn"], []).append(event.data["signs"])
    turns = [
        vars(turn) | {"meant": Draft.of(turn.meant).shown, "earlier": next(iter(signs[turn.number][-2:-1]), None)}
        for turn in participant.turns
    ]
    return {"name": participant.name, "label": participant.label, "signer": signer_of(participant), "turns": turns}


def _turn(participant: Participant, path: dict[str, str]) -> Turn:
    for turn in participant.turns:
        if turn.number == int(path["turn"]):
            return turn
    raise web.HTTPNotFound(text="There is no such turn.")


def _off_loop(respond: Callable[[dict[str, str], bytes], web.Response]) -> Handler:
    """A slow disk must not hold up the wizard's socket."""

    async def handler(request: web.Request) -> web.Response:
        try:
            return await asyncio.to_thread(respond, dict(request.match_info), await request.read())
        except ValueError as error:
            return web.Response(status=400, text=str(error))
        except (HandsayError, OSError) as error:
            return web.Response(status=500, text=str(error))

    return handler
