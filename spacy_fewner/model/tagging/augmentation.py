"""Vary a text with a masked language model, keeping its words' tags true."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch

from ..encoder import WordEncoder
from ..huggingface import load_masked_model
from ..pieces import split_words

_MASKED_SHARE = 0.15
_CHOICES = 5


class Augmenter:
    """Resamples the first piece of some words from the likeliest few."""

    def __init__(self, encoder: WordEncoder) -> None:
        self._encoder = encoder
        self._model = load_masked_model(encoder.settings.name).to(encoder.device)

    @torch.no_grad()
    def __call__(self, words: Sequence[str]) -> list[str]:
        encoder, special = self._encoder, self._encoder.special
        pieces = self._pieces(words)
        room = encoder.max_pieces - len(special.closing)
        ids = [*special.opening, *chain.from_iterable(pieces)][:room] + special.closing
        firsts = list(accumulate(map(len, pieces), initial=len(special.opening)))
        drawn = (torch.rand(len(words)) < _MASKED_SHARE).nonzero().flatten().tolist()
        masked = [index for index in drawn if firsts[index] < room]
        for index in masked:
            ids[firsts[index]] = special.mask
        logits = self._model(input_ids=torch.tensor([ids], device=encoder.device))[0][0]
        varied = list(words)
        for index in masked:
            likeliest = logits[firsts[index]].topk(_CHOICES)
            piece = int(likeliest.indices[likeliest.values.softmax(0).multinomial(1)])
            opening = encoder.tokenizer.decode([piece]).strip()
            # A piece that continues a word is split otherwise when it stands alone.
            starts_a_word = self._pieces([opening]) == [[piece]]
            if (
                opening
                and starts_a_word
                and opening[0].isupper() == words[index][0].isupper()
            ):
                word = encoder.tokenizer.decode([piece, *pieces[index][1:]])
                varied[index] = "".join(word.split())
        return varied

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        encoder = self._encoder
        return split_words(encoder.tokenizer, words, unknown=encoder.special.unknown)
