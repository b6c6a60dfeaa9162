"""Every name of `import handsay` and its main methods, once at each size, on the models that the commands trained."""

import logging
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir

import handsay
from benchmarks._timing import rounded, seconds
from benchmarks.everything.inputs import Inputs
from device.data.takes import NOT_SIGNING

FEWEST = 40
# A line is run as written, and may use what an earlier line made. `few` is a twentieth of the takes.
CALLS = """
takes = read_takes("takes.csv")
write_takes(takes, "api.parquet")
read_takes("api.parquet")
import_logs("api-few.csv")
frame = takes_to_frame(takes)
takes_from_frame(frame)
frame = takes_to_pandas(takes)
takes_from_frame(frame)  # pandas
take_from_array(take.frames.values, rate_hz=35)
Take("", Frames(**vars(take.frames)))
book = read_phrasebook("book.csv")
Phrasebook((Phrase("Hello.", (("HELLO",),)),))
rank_phrases(take.signs, book)
rank_phrases(take.signs, book)  # again
grammar = grammar_of(labels)
parse_grammar(jsgf)
read_grammar("api.jsgf")
profile = Profile(size)
profile.takes()
profile.phrasebook()
profile.model()
model = load_model(profile.folder / "signs.model")
model.save("api.model")
model.recognize(take)
model.recognize(take)  # again
model.recognize(take, "free")
model.recognize(take, "free")  # again
model.recognize(take, grammar)
model.recognize(take, grammar)  # again
model.recognize(take, phrasebook="book.csv")
model.recognize(take, phrasebook="book.csv")  # again
model.recognize_all(few, phrasebook=book)
stream = model.stream(phrasebook=book)
stream.push(take.frames)
stream.signs
stream.finish()
model.align(take)
model.observations(take)
model.gaussian_hmm(take.signs[0])
model.adapt(few)
load_model("asl")
recipe = Recipe(encoders=0)
train(few, recipe)
train(few, encoders_from=model)
classifier = SignClassifier(recipe).fit(few, few_labels)
classifier.predict(few)
report = evaluate(few, repeats=1, recipe=recipe)
report.summary
report.text()
report.html()
report.confusion_matrix()
other = Profile(size + "-api")
other.add_takes(few)
other.train(recipe)
other.history()
other.undo()
other.redo()
""".strip().splitlines()
# In a new process, since this one has already imported them.
FIRST_USE = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
IMPORTS = ("import handsay", *(f"from handsay import {name}" for name in ("read_takes", "train", "SignClassifier")))


def measure(sizes: Sequence[Inputs]) -> None:
    print(f"  {'milliseconds':<60}", *(f"{each.size:>9}" for each in sizes))
    for line in IMPORTS:
        took = float(subprocess.check_output([sys.executable, "-c", FIRST_USE.format(line)]))
        print(f"  {line:<60}", f"{rounded(1000 * took):>9}")
    logging.getLogger("handsay").setLevel(logging.ERROR)
    namespaces = [_namespace(each) for each in sizes]
    for line in CALLS:
        waits = []
        for inputs, names in zip(sizes, namespaces, strict=True):
            with chdir(inputs.folder):
                waits.append(rounded(1000 * seconds(exec, line, names)))
        print(f"  {line:<60}", *(f"{wait:>9}" for wait in waits), flush=True)


def _namespace(inputs: Inputs) -> dict[str, object]:
    """What the calls are given, beside the API's own names."""
    takes = handsay.read_takes(inputs.folder / "takes.csv")
    few = takes[: max(FEWEST, len(takes) // 20)]
    take = max(few, key=lambda each: len(each.signs))
    labels = sorted({" ".join(each.signs) for each in takes} - {NOT_SIGNING})
    jsgf = f"#JSGF V1.0;\ngrammar labels;\npublic <label> = {' | '.join(labels)};\n"
    (inputs.folder / "api.jsgf").write_text(jsgf)
    handsay.write_takes(few, inputs.folder / "api-few.csv")
    return {name: getattr(handsay, name) for name in dir(handsay)} | {
        "size": inputs.size,
        "take": take,
        "few": few,
        "few_labels": [" ".join(each.signs) for each in few],
        "labels": labels,
        "jsgf": jsgf,
    }
