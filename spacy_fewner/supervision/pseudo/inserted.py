"""SiTNER's pseudo data: found names, in labelled sentences that are partly masked."""

import random
from collections.abc import Sequence

from ...model.encoder import MASKED
from ...model.passages import Text
from ..sitner.insertion import insert
from ..targets import Labelled, SpanTargets

# A found name's words, and its label.
Name = tuple[list[str], str]


class Inserter:
    """Each call makes a new sentence. With no name, it repeats a labelled one."""

    def __init__(
        self,
        hosts: Sequence[tuple[Text, SpanTargets]],
        names: Sequence[Name],
        mask_rate: float,
    ) -> None:
        self._hosts, self._mask_rate = hosts, mask_rate
        self._slots: dict[str, list[tuple[Text, SpanTargets, Labelled]]] = {}
        for text, targets in hosts:
            for span in targets.positive:
                self._slots.setdefault(span.label, []).append((text, targets, span))
        self._names = [name for name in names if name[1] in self._slots]

    def __call__(self) -> tuple[Text, SpanTargets]:
        if not self._names:
            return random.choice(self._hosts)
        name, label = random.choice(self._names)
        text, targets, slot = random.choice(self._slots[label])
        words, targets = insert(text.words, targets, slot, name)
        kept = range(slot.start, slot.start + len(name))
        return Text(
            [
                MASKED if i not in kept and random.random() < self._mask_rate else word
                for i, word in enumerate(words)
            ]
        ), targets
