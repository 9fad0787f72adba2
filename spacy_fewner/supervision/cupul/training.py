"""CuPUL's stages: voters, curricula, self-training."""

import torch
from torch import Tensor

from ...model.tagging.tagger import Tagger
from ...progress import progress_bar
from ..checkpoints import State, once
from ..matched import MatchedCorpus
from .curriculum import admitted, confidence, difficulty
from .risks import Risk, risk
from .self_training import self_train
from .settings import CupulSettings
from .student import Student


def train_cupul(
    template: Tagger,
    corpus: MatchedCorpus,
    vectors: Tensor,
    settings: CupulSettings,
    *,
    priors: dict[str, float],
    positive_weight: float,
) -> Tagger:
    """Train a tagger like `template`, whose untuned encoder gave `vectors`."""
    tags = torch.where(corpus.is_matched, corpus.allowed.int().argmax(1) + 1, 0)
    # The risks have no place for a word that is matched under several labels.
    usable = corpus.allowed.sum(1) <= 1
    shares = torch.tensor([priors[label] for label in corpus.labels])
    # Self-training takes the place of the last stage, which holds the hardest words.
    stages = max(1, settings.stages - bool(settings.self_training_epochs))
    total = settings.voters * settings.voter_epochs + stages * settings.stage_epochs

    def teach(student: Student, name: Risk, chosen: Tensor, epochs: int) -> None:
        for _ in range(epochs):
            for texts, words in student.batches():
                keep = (chosen & usable)[words]
                logits, words = student.logits(texts)[keep], words[keep]
                student.step(
                    risk(
                        name, logits, tags[words], shares, positive_weight, sure[words]
                    )
                )
            bar.update()

    with progress_bar("CuPUL", "epochs", total=total) as bar:
        sure = corpus.is_matched.float()
        dropped = torch.where(tags > 0, settings.drop_positive, settings.drop_negative)

        def vote() -> State:
            student = Student(template, corpus, vectors, settings.batch_size)
            student.start(settings.voter_rate, settings.voter_epochs)
            kept = torch.rand(len(tags)) >= dropped
            teach(student, settings.voter_risk, kept, settings.voter_epochs)
            return None, {"votes": student.predict()}

        votes = [once("voter", vote)[1]["votes"] for _ in range(settings.voters)]
        sure, hardness = confidence(torch.stack(votes)), difficulty(torch.stack(votes))
        student = Student(template, corpus, vectors, settings.batch_size)
        student.start(settings.rate, stages * settings.stage_epochs)
        for stage in range(1, stages + 1):
            easiest = admitted(hardness, stage, settings.stages)
            teach(student, settings.risk, easiest, settings.stage_epochs)
    if epochs := settings.self_training_epochs:
        self_train(student, corpus, settings.self_training_rate, epochs)
    return student.tagger
