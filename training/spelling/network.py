"""The letter network as PyTorch trains it. `recognizer.base.letters.network` is the same network in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognizer.base.encoder import Encoder
from recognizer.base.letters.features import letter_features
from recognizer.base.letters.handshapes import HANDSHAPES
from recognizer.base.letters.network import DILATIONS, OUTPUTS, RESTS, SIGNS, SPELLS, LetterNetwork
from recognizer.base.tracks import Tracks
from training.network import Block, layer, normed, thinned
from training.spelling.sentences import Batch
from training.spelling.words import RESTING, SIGNING

WIDTH, DROPPING, SMOOTHING = 96, 0.1, 0.03
ALONE_WEIGHT, CTC_WEIGHT, START_WEIGHT, LEXICAL_WEIGHT = 0.5, 0.3, 3.0, 0.5
LEXICAL_SHAPES = 60  # ASL-LEX has no more


class Network(nn.Module):
    """More outputs only help it learn: a letter's or a sign's hand shape from one frame alone, and the word by CTC."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        places = len(letter_features(Tracks(np.ones((3, 21, 2, 1)), np.ones((2, 3, 1)), np.ones(1)))[1])
        weights, biases = encoder.shape[0]
        self.shape_in, self.shape_out = nn.Linear(*weights.shape), nn.Linear(len(biases), WIDTH)
        self.shape_in.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(biases)})
        self.places = nn.Linear(places, WIDTH)
        self.blocks = nn.ModuleList(Block(WIDTH, DROPPING, dilation) for dilation in DILATIONS)
        self.out = nn.Linear(WIDTH, OUTPUTS)
        self.alone, self.ctc = nn.Linear(WIDTH, len(HANDSHAPES) + LEXICAL_SHAPES), nn.Linear(WIDTH, len(HANDSHAPES) + 1)

    def forward(self, shapes: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """What `letter_features` gives, to the three outputs, each (rows, frames, -1)."""
        rows, frames = places.shape[1:]
        dropping = DROPPING * self.training
        hidden = self.shape_in(shapes.flatten(1).T).relu_().view(rows, frames, -1)
        own = normed(self.shape_out(thinned(hidden, dropping)))
        steps = own + self.places(places.flatten(1).T).view(rows, frames, -1)
        for block in self.blocks:
            steps = block(steps)
        steps = thinned(normed(steps), dropping)
        return self.out(steps), self.alone(own), self.ctc(steps)

    def loss(self, batch: Batch) -> Tensor:
        outputs, alone, ctc = self(torch.from_numpy(batch.shapes), torch.from_numpy(batch.places))
        labels, starts = torch.from_numpy(batch.labels), torch.from_numpy(batch.starts)
        spelling, letters = labels >= 0, labels.clamp(min=0).flatten()
        # A letter counts about the same however long it is held.
        pace = spelling.sum(dim=1, keepdim=True) / torch.tensor([[max(len(each), 1)] for each in batch.spelled])
        weights = (8 / pace.clamp(min=8)).sqrt()
        counted = (weights * spelling * (1 - 0.7 * starts)).flatten()
        loss = torch.zeros(())
        for logits, share in ((outputs[..., : len(HANDSHAPES)], 1.0), (alone[..., : len(HANDSHAPES)], ALONE_WEIGHT)):
            errors = functional.cross_entropy(
                logits.flatten(0, 1), letters, reduction="none", label_smoothing=SMOOTHING
            )
            loss = loss + share * (errors * counted).sum()
        described = labels < SIGNING  # the clip may show another variant, so no one mistake costs much
        guesses = alone[described][:, len(HANDSHAPES) :].softmax(-1).gather(1, SIGNING - 1 - labels[described][:, None])
        loss = loss - LEXICAL_WEIGHT * (guesses + 0.02).log().sum()
        activities = torch.where(labels == RESTING, RESTS, torch.where(labels <= SIGNING, SIGNS, SPELLS))
        errors = functional.cross_entropy(outputs[..., len(HANDSHAPES) : -1].mT, activities, reduction="none")
        loss = loss + 0.5 * (errors * weights).sum()
        errors = functional.binary_cross_entropy_with_logits(outputs[..., -1], starts, reduction="none")
        loss = loss + START_WEIGHT * (errors * (labels > SIGNING)).sum()
        targets = torch.tensor([shape + 1 for each in batch.spelled for shape in each], dtype=torch.long)
        steps, lengths = torch.full([len(labels)], labels.shape[1]), torch.tensor(list(map(len, batch.spelled)))
        words = functional.ctc_loss(ctc.log_softmax(-1).transpose(0, 1), targets, steps, lengths, 0, "sum", True)
        return (loss + 4 * CTC_WEIGHT * words) * 2 / labels.numel()

    def exported(self) -> LetterNetwork:
        blocks = tuple(each.exported() for each in self.blocks if isinstance(each, Block))
        return LetterNetwork((layer(self.shape_in), layer(self.shape_out)), layer(self.places), blocks, layer(self.out))
