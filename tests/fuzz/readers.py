"""Each reader as a function of bytes that also uses what was read, with sound inputs to start from."""

import io
import zipfile
from pathlib import Path

import numpy as np

from calibration.exchange.restore import restore
from calibration.exchange.tables import read_table, write_table
from calibration.importing.importer import import_files
from calibration.importing.log import Given
from calibration.notes import as_markdown
from calibration.profile import Profile
from calibration.settings.glove_file import read_glove_settings
from calibration.settings.stored import salvaged_settings, write_settings
from device.camera.jpeg import JpegSplitter
from device.controls.evdev_records import RECORD, RecordDecoder
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.gloves.spec import GloveSpec
from device.protocols.catalogue import PROTOCOLS, FirstToDecode
from device.protocols.text import TextDecoder
from device.speech.wording import Reading, as_spoken
from handsay.study.plan import SAMPLE, read_study
from phrasebook.book import Phrasebook, read_phrasebook
from phrasebook.checking import checked_rows
from phrasebook.exchange import imported
from phrasebook.grammar_file import read_jsgf
from phrasebook.own import book_bytes, overlaid, own_rows
from phrasebook.translator import Translator
from recognizer.adaptation.lasting import LastingAdaptation
from recognizer.adaptation.session import SessionAdaptation
from recognizer.model_file import load_model
from recognizer.recipe import read_recipe
from tests.support.data import HASTY_FILE
from tests.support.firmwares.acceleglove import AcceleGloveFirmware
from tests.support.firmwares.fifth_dimension import FifthDimensionFirmware
from tests.support.firmwares.lucid import LucidFirmware
from tests.support.firmwares.parts import idle_signing
from tests.support.firmwares.tap import TapFirmware
from tests.support.firmwares.witmotion import WitMotionBleFirmware, WitMotionSerialFirmware

REFUSALS = HandsayError
BACKUP = Path(__file__).parents[1] / "formats" / "profile-1.zip"
FIRMWARES = {
    "acceleglove": AcceleGloveFirmware,
    "5dt": FifthDimensionFirmware,
    "lucid": LucidFirmware,
    "tap": TapFirmware,
    "witmotion": WitMotionSerialFirmware,
    "witmotion-ble": WitMotionBleFirmware,
}
LINES = ["{0},{1},7", "ms={0} flex:{1} acc: 1,2,3 bat=3.7 btn=0", '{{"t_ms":{0},"flex":[{1},2.5],"ok":true}}']
CAPTURES = ["".join(line.format(20 * row, row * 37 % 11) + "\n" for row in range(32)).encode() for line in LINES]
LOGS = [
    b"# label=Thank you., rate: 50\ntime_ms;a;b;gesture\n0;1,5;2;hi\n20;2,5;3;hi\n40;1;2;no\n60;3;;no\n",
    b"Signer: ann\nstamp,trial,a,b\n10:00:00.1,1,1,2\n10:00:00.2,1,2,3\n10:00:00.3,2,4,2\n10:00:00.4,2,1,1\n",
    b"1 2 3 hello\n2 3 4 hello\n5 1 2 hello\n",
    b"# duration=2\n" + b"".join(b"10:00:0%d.5 -> %d,5,-1\n" % (row, row * 7 % 5) for row in range(6)),
    b"#TEA\n1,5\n2,6\n1,4\n3,5\n\n#MILK\n7,1\n8,2\n7,3\n9,1\n",
    b'{"label":"a","payload":{"interval_ms":20,"sensors":[{"name":"x"},{"name":"y"}],"values":[[1,2],[3,4],[5,6]]}}',
    b'[{"sensor":"acc","t":0,"x":1},{"sensor":"gyro","t":0,"x":2},{"sensor":"acc","t":1,"x":3},'
    b'{"sensor":"gyro","t":1,"x":[4]}]',
    b"GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0\nNumDimensions: 2\nLabelledTimeSeriesTrainingData:\n"
    b"****TIME_SERIES****\nClassID: 1\nTimeSeriesLength: 2\nTimeSeriesData:\n1 2\n3 4\n",
    b"frame,hand,landmark,x,y\n" + b"".join(b"%d,0,%d,.%d,.5\n" % (*divmod(row, 21), row + 10) for row in range(42)),
    b"\x93NUMPY\1\0\x39\0{'descr': '<i2', 'fortran_order': False, 'shape': (3,2)}\n" + bytes(range(12)),
]
TABLE = b'take,signer,hand,signs,time,a,camera.b\nt1,s,left,X Y,0,1,2\nt1,s,,"X Y",0.5,,-3\nt2,s,r,,0,4,5\n'
BOOK = (
    b'text,signs,topic,tags,replaces,without\n"Hi, {room}.",[ME] HELLO {room} | HELLO,Talk,quick,,\n'
    b"A pet?,PET [ALLOW],,,Pets?,PET | commits\n"
)
GRAMMAR = (
    b'#JSGF V1.0;\ngrammar g;\npublic <a> = /2/ HELLO <b>* | /.5/ "PET ALLOW" {x};\n<b> = [PET] (ALLOW)+ [<b>]; //'
)
GLOVE = b'baud = 9600\nprotocol = "text"\nchannels = ["ms", "a", "-"]\n[offset]\na = 512\n[scale]\na = 0.5\n'
JPEG = b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x08\x08\0\2\0\2\1\xff\xda\0\2scan\xff\0\xff\xd9"
PHRASE = b"Pay $1,200.50 to a.b@c.edu or (555) 010-2000 by May 3, 10:05 pm, O'Neil."


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", method) as opened:
        for name, data in files.items():
            opened.writestr(zipfile.ZipInfo(name), data, method)
    return archive.getvalue()


def _parts(archive):
    """A checksum would catch nearly any change to a whole zip, so each member is offered too, under its name."""
    return [archive, *(name.encode() + b"\n" + data for name, data in members(archive).items())]


def _whole(archive, part):
    name, _, data = part.partition(b"\n")
    files, name = members(archive), name.decode("latin-1")
    return zipped(files | {name: data}) if name in files else part


def _stream(name):
    decoder, glove, sent = PROTOCOLS[name].decoder(), FIRMWARES[name](idle_signing), b""
    for now in np.arange(0, 3, 0.02):
        for packet in glove.transmit(now):
            decoder.feed(packet)
            decoder.end_packet()
            sent += packet
        glove.receive(decoder.outgoing(now), now)
        if len(sent) > 400:
            break
    return sent


class Readers:
    NAMES = (
        *("gloves", "jpeg", "controls", "wording", "grammar", "book", "table", "log", "model", "description"),
        *("habits", "backup", "settings", "glove_file", "study", "notes", "recipe", "parquet"),
    )

    def __init__(self, folder):
        self._folder, self.stored = folder, members(BACKUP.read_bytes())
        self.model_file, self.habits_file = self.stored["profile/signs.model"], self.stored["profile/habits.npz"]
        self._model = load_model(self._file(self.model_file))
        self._backup = zipped(
            {"profile/a/b": b"c", "handsay-backup.json": b'{"version": 1, "files": ["profile/a/b"]}'},
            zipfile.ZIP_DEFLATED,
        )

    def samples(self, name):
        if name == "gloves":
            return [*CAPTURES, *map(_stream, FIRMWARES)]
        return {
            "jpeg": [JPEG * 2],
            "controls": [RECORD.pack(0, 0, 1, 28, 1) + RECORD.pack(0, 0, 2, 7, -1) * 2],
            "wording": [PHRASE],
            "grammar": [GRAMMAR],
            "book": [BOOK],
            "table": [TABLE],
            "log": [*LOGS, *CAPTURES],
            "model": _parts(self.model_file),
            "description": [members(self.model_file)["description.npy"].partition(b"\n")[2]],
            "habits": _parts(self.habits_file),
            "backup": _parts(self._backup),
            "settings": [self.stored["profile/settings.json"]],
            "glove_file": [GLOVE],
            "recipe": [HASTY_FILE.read_bytes()],
            "parquet": [self._parquet()],
            "study": [SAMPLE.read_bytes()],
            "notes": [data for path, data in self.stored.items() if path.endswith(".jsonl")],
        }[name]

    def gloves(self, data):
        """Any decoder may be given any glove's bytes."""
        all_at_once = FirstToDecode({name: each.decoder() for name, each in PROTOCOLS.items()})
        for decoder in (all_at_once, *(each.decoder() for each in PROTOCOLS.values())):
            for start in range(0, len(data), 60):
                decoder.feed(data[start : start + 60])
                decoder.end_packet()
                decoder.outgoing(start / 200)
            decoder.farewell()

    def jpeg(self, data):
        splitter = JpegSplitter()
        assert [each for byte in data for each in splitter.feed(bytes([byte]))] == JpegSplitter().feed(data)

    def controls(self, data):
        return RecordDecoder().feed(data) + RecordDecoder(shuttle=True).feed(data)

    def wording(self, data):
        text = data.decode(errors="replace")[:1000]
        return as_spoken([(text, reading) for reading in Reading], {text[-8:]: "sound"})

    def grammar(self, data):
        return self._recognize(self._model, grammar=read_jsgf(self._file(data), self._model.signs))

    def book(self, data):
        path, shipped = self._file(data), Phrasebook.of([("Pets?", ("PET",)), ("Hello.", ("HELLO",))])
        rows, _ = checked_rows(path, [shipped])
        (own := self._folder / "own.csv").write_bytes(book_bytes(imported(shipped, [], rows).rows))
        overlaid(shipped, own_rows(own))
        return self._recognize(self._model, read_phrasebook(path))

    def table(self, data):
        write_table(read_table(self._file(data)), self._folder / "out.csv")

    def log(self, data):
        if takes := import_files([self._file(data)], Given()).takes:
            write_table(takes, self._folder / "out.csv")

    def model(self, data):
        model = load_model(self._file(_whole(self.model_file, data)))
        model.trained_on.extended([])
        return self._recognize(model)

    def description(self, data):
        np.save(saved := io.BytesIO(), np.frombuffer(data, np.uint8))
        return self.model(b"description.npy\n" + saved.getvalue())

    def habits(self, data):
        confirmed = LastingAdaptation(self._model, self._file(_whole(self.habits_file, data)))
        return self._recognize(self._model, habits=confirmed.shifts)

    def backup(self, data):
        restore(self._file(_whole(self._backup, data)), Profile(self._folder / "restored"), replace=True)

    def settings(self, data):
        profile = Profile(self._folder)
        profile.settings.write_bytes(data)
        salvaged_settings(profile.settings)
        settings = profile.load_settings()
        for glove in settings.gloves:
            TextDecoder(glove.layout).feed(CAPTURES[0])
        as_spoken([("Hello.", Reading.TEXT)], settings.preferences.say_as).encode()
        write_settings(profile.settings, settings)

    def glove_file(self, data):
        glove = GloveSpec("serial:none").overridden(read_glove_settings(self._file(data)))
        return TextDecoder(glove.layout).feed(CAPTURES[0])

    def study(self, data):
        study = read_study(self._file(data))
        for path in (study.scenario, study.consent.video):
            Path(path).resolve()
        return study.schedule(3)

    def recipe(self, data):
        return read_recipe(self._file(data))

    def parquet(self, data):
        return self.table(data)

    def _parquet(self):
        write_table(read_table(self._file(TABLE)), path := self._folder / "table.parquet")
        return path.read_bytes()

    def notes(self, data):
        return as_markdown(self._file(data)).encode()

    def _file(self, data):
        (path := self._folder / "input").write_bytes(data)
        return path

    def _recognize(self, model, book=None, grammar=None, habits=None):
        spec, times = self._model.features, np.arange(30) / 30
        frames = Frames(spec.channels, times, spec.centre + spec.scale * np.sin(5 * times)[:, None])
        model.features.require(frames.channels, "the take")
        return Translator(model, book, grammar).translate(frames, SessionAdaptation(model, known=habits))
