"""Puts a conversation together from its parts."""

from contextlib import closing
from pathlib import Path

from threadpoolctl import threadpool_limits

from device import DeviceError
from device.gloves.linked import LinkedGlove
from device.gloves.performer import Performer
from device.gloves.source import Source
from device.links.serial_link import SerialLink
from device.protocols.text import TextDecoder
from device.simulation.signer import CHANNELS, SimulatedSigner
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.model import Model
from recognizer.training import train
from ui.cli import inputs
from ui.cli.output import emit, progress
from ui.conversation.headless import Script, StandardStreams
from ui.conversation.loop import Conversation
from ui.hud.front import Hud
from ui.hud.window import Window
from ui.staging import PhrasePicker, simulated_corpus


def simulated_model(book: Phrasebook) -> Model:
    return train(simulated_corpus(book, wearers=3), progress=progress("Training on simulated signing"))


def converse(
    model: Model,
    book: Phrasebook,
    source: str,
    baud: int,
    voice: str,
    headless: bool,
    fullscreen: bool,
    scripted_turns: int = 0,
) -> None:
    translator = Translator(model, book)
    picker, label = None, "SIMULATED" if model.trained_on.simulated else ""
    glove: Source
    match source.split(":", 1):
        case ["sim"]:
            model.features.require(CHANNELS, "the simulated glove")
            picker, label = PhrasePicker(book.taught(model.signs).phrases, advancing=headless), "SIMULATED"
            glove = Performer.simulating(SimulatedSigner(), picker.take_signs)
        case ["replay", table]:
            takes = inputs.takes([Path(table)])
            model.features.require_of(takes)
            glove, label = Performer.replaying(takes), "SIMULATED" if takes[0].simulated else label or "REPLAY"
        case ["serial", port]:
            glove = LinkedGlove(lambda: SerialLink(port, baud), lambda: TextDecoder(model.glove_channels))
        case _:
            raise DeviceError(f"unknown glove {source!r}: use serial:PORT, replay:TABLE or sim")
    conversation = Conversation(glove, translator, voice)
    # A frame's work is too small to share out, and idle BLAS threads spin.
    with threadpool_limits(1):
        if headless:
            if label == "SIMULATED":
                emit(event="simulated")
            conversation.run(Script(scripted_turns) if scripted_turns else StandardStreams())
        else:
            with closing(Window(fullscreen)) as window:
                conversation.run(Hud(window, label, picker))
