"""Works out phrasebook/books/words.npz: common English words, their plain forms, and the words nearest to each.

    pip install onnxruntime "tokenizers<1" wordfreq
    python -m training.word_table WORDNET phrasebook/books/words.npz

WORDNET is the folder of WordNet 3.0's database, which Debian's wordnet-base puts in /usr/share/wordnet.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognizer.base.model import load_base_model

MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
COMMONEST, NEAREST, BATCH = 32_000, 64, 512
UNRELATED, SAME = 0.45, 0.92  # the cosines at which a strength is 0, and would be 1
STRONGEST, WEAKEST = 0.85, 0.12
# Added to the cosine. WordNet alone lists too many rare senses, and the embedding alone is misled by spelling.
SYNONYM, DERIVED, BROADER, IN_PIECES = 0.18, 0.22, 0.14, -0.03
PULL, PULL_IN_PIECES = 0.25, 0.9
SENSES = 3  # of each part of speech, commonest first
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
}
SOURCES = (
    "all-MiniLM-L6-v2 (sentence-transformers, Apache-2.0); WordNet 3.0 (Copyright 2006 by Princeton University, "
    "WordNet licence); words chosen with wordfreq (Robyn Speer, data CC BY-SA 4.0)"
)

Key = tuple[str, str]  # a part of speech, and a word or a synset's offset


@dataclass
class Synset:
    words: list[str]
    pointers: list[tuple[str, Key, int, int]]  # the kind, its target, and which word of each; 0 for all


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[Key, Synset] = {}
        self.senses: dict[Key, list[Key]] = {}
        self.irregular: dict[Key, list[str]] = {}
        for part, name in FILES.items():
            for offset, _, _, count, *rest in _records(folder / f"data.{name}"):
                end = 2 * int(count, 16)
                fields = [rest[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)]
                self.synsets[part, offset] = Synset(
                    [re.sub(r"\(.*", "", word).lower() for word in rest[:end:2]],
                    [(kind, (of.replace("s", "a"), to), *divmod(int(ends, 16), 256)) for kind, to, of, ends in fields],
                )
            for word, _, count, *rest in _records(folder / f"index.{name}"):
                self.senses[part, word] = [(part, offset) for offset in rest[-int(count) :]]
            self.irregular |= {(part, word): plain for word, *plain in _records(folder / f"{name}.exc")}

    def has(self, word: str) -> bool:
        return any((part, word) in self.senses for part in FILES)

    def plain_forms(self, word: str) -> Iterator[str]:
        for part, endings in ENDINGS.items():
            rules = (ending.split(":") for ending in endings.split())
            regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old) and word[-2:] != "ss"]
            known = [each for each in regular if len(each) > 2 and (part, each) in self.senses]
            # A listed word may only look regular: "number" is not more numb.
            if part != "a" or not self.has(word) or (part, word) in self.senses:
                yield from self.irregular.get((part, word), known[:1])

    def links(self, word: str, senses: int = SENSES) -> Iterator[tuple[str, float]]:
        """Related words, with what each adds to the cosine."""
        for synset in self._synsets_of(word, senses):
            yield from ((other, SYNONYM) for other in synset.words)
            for kind, key, source, target in synset.pointers:
                others = self.synsets[key].words
                if kind in "+\\" and source and synset.words[source - 1] == word:
                    yield others[target - 1], DERIVED
                elif kind in "@&":
                    yield from ((other, BROADER) for other in others)

    def opposites(self, word: str) -> Iterator[str]:
        for synset in self._synsets_of(word, None):
            heads = [self.synsets[key] for kind, key, _, _ in synset.pointers if kind == "&"]
            # Only the head of a cluster of adjectives has an antonym.
            for each in [synset, *heads] if len(heads) == 1 else [synset]:
                yield from (
                    other for kind, key, _, _ in each.pointers if kind == "!" for other in self.synsets[key].words
                )

    def _synsets_of(self, word: str, most: int | None) -> list[Synset]:
        return [self.synsets[key] for part in FILES for key in self.senses.get((part, word), [])[:most]]


def _records(path: Path) -> list[list[str]]:
    return [line.partition("|")[0].split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def embedded(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors, and which words the model reads in pieces."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx", revision=REVISION), options)
    tokens = [list(filter(None, tokenizer.encode(word).ids)) for word in words]  # 0 is padding
    lengths, vectors = np.array(list(map(len, tokens))), np.zeros((len(words), 384), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(BATCH, len(alike), BATCH)):
            ids = np.array([tokens[row] for row in rows])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[rows] = session.run(None, inputs)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), lengths > 3


def nearest(words: list[str], wordnet: WordNet) -> tuple[np.ndarray, np.ndarray]:
    """(words, NEAREST) numbers of words, and their strengths out of 100. Opposites are never near."""
    numbers = {word: number for number, word in enumerate(words)}
    bonuses: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for word, number in numbers.items():
        links = sorted(wordnet.links(word), key=lambda link: link[1])
        for other, bonus in [*links, *((other, -1.0) for other in wordnet.opposites(word)), (word, -1.0)]:
            if other in numbers and bonuses[number].get(numbers[other], 0) >= 0:
                bonuses[number][numbers[other]] = bonuses[numbers[other]][number] = bonus
    vectors, in_pieces = embedded(words)
    # A word that the model reads in pieces is placed partly by its spelling. Its relatives know better.
    pulls = np.zeros_like(vectors)
    for word, number in numbers.items():
        if relatives := [numbers[other] for other, _ in wordnet.links(word, 1) if other in numbers and other != word]:
            pulls[number] = vectors[relatives].mean(axis=0)
    vectors += np.where(in_pieces, PULL_IN_PIECES, PULL)[:, None] * pulls
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    near, strengths = np.zeros((len(words), NEAREST), np.uint16), np.zeros((len(words), NEAREST), np.uint8)
    for start in range(0, len(words), BATCH):
        for number, cosines in enumerate(vectors[start : start + BATCH] @ vectors.T, start):
            bonus = IN_PIECES * (in_pieces | in_pieces[number])
            bonus[list(bonuses[number])] = list(bonuses[number].values())
            strength = np.minimum((cosines + bonus - UNRELATED) / (SAME - UNRELATED), STRONGEST)
            best = np.sort(np.argpartition(-strength, NEAREST)[:NEAREST])
            best = best[strength[best] >= WEAKEST]
            near[number, : len(best)], strengths[number, : len(best)] = best, 5 * np.round(20 * strength[best])
    return near, strengths


def main(wordnet_folder: Path, out: Path) -> None:
    from wordfreq import top_n_list

    wordnet = WordNet(wordnet_folder)
    signed = re.findall("[a-z]+", " ".join(sorted(load_base_model().signs)).lower())
    listed = [
        word for word in dict.fromkeys([*top_n_list("en", COMMONEST), *signed]) if re.fullmatch("[a-z]{2,}", word)
    ]
    plain = {word: sorted(set(wordnet.plain_forms(word)) - {word}) for word in listed}
    # Beyond the commonest, what WordNet lacks is mostly names.
    heads = [word for rank, word in enumerate(listed) if wordnet.has(word) or (rank < 8000 and not plain[word])]
    words = list(dict.fromkeys([*heads, *(each for forms in plain.values() for each in forms)]))
    near, strengths = nearest(words, wordnet)
    forms = "\n".join(" ".join([word, *each]) for word, each in plain.items() if each)
    texts = {"words": "\n".join(words), "forms": forms, "sources": SOURCES}
    packed = {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}
    np.savez_compressed(out, allow_pickle=False, version=1, near=near, strengths=strengths, **packed)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
