"""The rounds of self-training: teach, label, and check that no harm was done."""

from collections import Counter
from functools import partial

import torch
from spacy.language import Language
from spacy.training import Example

from ..errors import InputError
from ..formats.docs import doc_to_record
from ..model.passages import Group, Text, text_vectors
from ..supervision.pseudo.in_place import in_place_targets
from ..supervision.pseudo.inserted import Inserter
from ..supervision.pseudo.selection import (
    Opinion,
    apply_margins,
    ask_teacher,
    fill_quotas,
)
from ..supervision.pseudo.settings import SelfTraining
from ..supervision.targets import SpanTargets
from .classifier import SpanPrototypeClassifier
from .examples import distinct
from .stage_training import StageTrainer

# A student may lose this much F1 by chance. On its own examples, where every teacher
# is near perfect, only a collapse shows.
_TOLERATED_ON_DEV = 0.005
_TOLERATED_ON_EXAMPLES = 0.15
_CHECKED_EXAMPLES = 300


class Rounds:
    """`pool` are the texts that are not fully marked, and `taught` have targets."""

    def __init__(
        self,
        nlp: Language,
        classifier: SpanPrototypeClassifier,
        examples: list[Example],
        settings: SelfTraining,
    ) -> None:
        self.classifier, self.examples, self.settings = classifier, examples, settings
        self.trainer = StageTrainer(nlp, classifier, settings.learn_rate)
        self.earlier = dict(classifier.guessed_targets)
        self.pool, self.taught, self.raw = [], [], set()
        for example in distinct(examples):
            record = doc_to_record(example.reference, classifier.key)
            if record.complete is not True:
                self.pool.append(example)
            is_marked = record.complete or record.spans or record.rejected
            if is_marked or example.text in self.earlier:
                self.taught.append(example)
            else:
                self.raw.add(example.text)
        self.raw -= {example.text for example in self.taught}
        if not self.pool:
            raise InputError(
                "pseudo_label_augmenter has no raw text to label. Give --texts, or set "
                "paths.texts in the config."
            )
        self.texts, _ = classifier.read(self.pool)
        self.support = classifier.read(self.taught)

    def run(self, dev: list[Example]) -> list[Opinion]:
        """Return the pseudo-labels of the last round that did no harm."""
        print(f"Self-training on {_size(self.texts):,} words of text.", flush=True)
        dev_texts, dev_targets = self.classifier.read(dev := distinct(dev))
        checked = dev or self.taught[:_CHECKED_EXAMPLES], dev_targets or self.support[1]
        taught = set(map(id, self.taught))
        first = [example for example in self.examples if id(example) in taught]
        self.trainer.train(first, self.settings.steps, role="teacher")
        self.classifier.model.keep_vectors(self.texts + dev_texts, self.trainer.cache)
        tolerated = _TOLERATED_ON_DEV if dev else _TOLERATED_ON_EXAMPLES
        best, kept = self._f1(*checked), [Opinion() for _ in self.pool]
        for number in range(1, self.settings.rounds + 1):
            opinions = self._ask_teacher()
            print(f"Round {number}: {_describe(opinions)}", flush=True)
            self._hand_over(opinions)
            self.trainer.train(self.examples, self.settings.steps, role="student")
            if (quality := self._f1(*checked)) < best - tolerated:
                print(
                    f"Round {number} is undone: it took F1 on the "
                    f"{'dev texts' if dev else 'examples'} from {100 * best:.1f} to "
                    f"{100 * quality:.1f}."
                )
                break
            best, kept = max(best, quality), opinions
        self._hand_over(kept)
        return kept

    def _ask_teacher(self) -> list[Opinion]:
        head, settings = self.classifier.model.network.heads[0], self.settings
        with torch.no_grad(), self.classifier.model.encoding([]) as encode:
            # The margin filter reads the texts too, and they are encoded only once.
            kept = text_vectors(self.texts, encode) if settings.margin else []
            read = partial(Group.look_up, vectors=kept) if kept else encode
            opinions = ask_teacher(
                head, self.texts, read, confidence=settings.confidence
            )
            texts, targets = self.support
            fill_quotas(opinions, targets, _size(self.texts) / _size(texts))
            if settings.margin:
                support = texts, targets, text_vectors(texts, encode)
                apply_margins(opinions, head, self.texts, kept, support)
        return opinions

    def _hand_over(self, opinions: list[Opinion]) -> None:
        names = [
            (text.words[span.start : span.end], span.label)
            for text, opinion in zip(self.texts, opinions, strict=True)
            for span in opinion.believed
        ]
        pooled = [example.text for example in self.pool]
        if names and not self.settings.insertion:
            targets = in_place_targets(opinions, list(map(self.earlier.get, pooled)))
            self.classifier.guessed_targets = dict(zip(pooled, targets, strict=True))
            self.classifier.stand_ins = {}
            return
        nothing = dict.fromkeys(self.raw, SpanTargets(complete=False))
        self.classifier.guessed_targets = self.earlier | nothing
        hosts = list(zip(*self.support, strict=True))
        inserter = Inserter(hosts, names, self.settings.mask_rate)
        self.classifier.stand_ins = dict.fromkeys(self.raw or pooled, inserter)

    def _f1(self, examples: list[Example], targets: list[SpanTargets]) -> float:
        found = self.classifier.predict(example.predicted for example in examples)
        right = total = 0
        for spans, known in zip(found, targets, strict=False):
            gold = {span[:3] for span in known.positive}
            # What partial marking leaves open is no error.
            judged = {s[:3] for s in spans if not known.open_labels(*s[:2], [s.label])}
            right, total = right + len(gold & judged), total + len(gold) + len(judged)
        return 2 * right / max(total, 1)


def _size(texts: list[Text]) -> int:
    return sum(len(text.words) for text in texts)


def _describe(opinions: list[Opinion]) -> str:
    counts = Counter(span.label for opinion in opinions for span in opinion.believed)
    doubtful = sum(len(opinion.doubtful) for opinion in opinions)
    listed = ", ".join(f"{label} {count:,}" for label, count in sorted(counts.items()))
    return (
        f"{counts.total():,} pseudo-labels ({listed or 'none'}), "
        f"and {doubtful:,} spans left in doubt"
    )
