"""The signer name that ties takes, and so models, to one participant of one study."""

import hashlib
import re

from device.data.takes import SIMULATED_SIGNER_PREFIX
from handsay.study.analysis.participants import Participant
from handsay.study.record import Record

DIGITS = 6


def signer_of(participant: Participant) -> str:
    """As in study.demo.P07.3fa9c1. Another profile may have a P07 too, so it ends in a digest of how the record began.

    The digest never changes after the first turn, and is the same for a copy of the record.
    """
    events = participant.events
    first_turn = next((number for number, event in enumerate(events) if event.kind == "started"), len(events))
    opening = [(event.time, event.kind, sorted(event.data.items())) for event in events[: first_turn + 1]]
    digest = hashlib.sha256(ascii(opening).encode()).hexdigest()[:DIGITS]
    return f"{SIMULATED_SIGNER_PREFIX}-" * participant.simulated + _stem(participant.record) + digest


def signers_in(text: str, record: Record) -> set[str]:
    """The signer names in `text` that have this record's study and pseudonym, whatever their digest."""
    return set(re.findall(rf"(?:{SIMULATED_SIGNER_PREFIX}-)?{re.escape(_stem(record))}[0-9a-f]{{{DIGITS}}}", text))


def _stem(record: Record) -> str:
    return f"study.{record.folder.parent.name}.{record.participant}."
