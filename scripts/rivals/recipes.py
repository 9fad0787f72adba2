"""Importing this registers each rival as a recipe."""

from typing import Any

from spacy_fewner.components.factories import CLASSIFIER, PU_TRAINER
from spacy_fewner.supervision.method import Method
from spacy_fewner.workflows.config import DICTIONARY_RECIPE, add_recipe
from spacy_fewner.workflows.methods import register_method

from .dictionary import matches  # noqa: F401 (it registers its factory)
from .dictionary.bond import Bond
from .dictionary.censor import Censor
from .dictionary.conf_mpu import ConfMpu
from .dictionary.cupul import Cupul
from .dictionary.mproto import MProto
from .dictionary.santa import Santa
from .dictionary.scdl import Scdl
from .few_shot.container import Container
from .few_shot.esd import Esd
from .few_shot.nnshot import NnShot
from .few_shot.protobert import ProtoBert
from .few_shot.spanproto import SpanProto
from .supervised.iobp import Iobp
from .supervised.locate_and_label import LocateAndLabel
from .supervised.ner_dp import NerDp
from .supervised.po_treecrf import PoTreeCrf

# Each method with its learning rate.
Rivals = dict[str, tuple[type[Method], float]]

FROM_EXAMPLES: Rivals = {
    "protobert": (ProtoBert, 0.001),
    "nnshot": (NnShot, 0.001),
    "container": (Container, 0.001),
    "esd": (Esd, 0.001),
    "spanproto": (SpanProto, 0.001),
    "ner-dp": (NerDp, 0.001),
    "locate-and-label": (LocateAndLabel, 0.001),
    "iobp": (Iobp, 0.003),
    "po-treecrf": (PoTreeCrf, 0.003),
}
FROM_DICTIONARY: Rivals = {
    "cupul": (Cupul, 0.003),
    "conf-mpu": (ConfMpu, 0.001),
    "bond": (Bond, 0.001),
    "scdl": (Scdl, 0.003),
    "censor": (Censor, 0.003),
    "santa": (Santa, 0.003),
    "mproto": (MProto, 0.001),
}


def _changes(
    rate: float, components: dict[str, Any], **training: Any
) -> dict[str, Any]:
    schedule = {"@schedules": "warmup_linear.v1", "initial_rate": rate}
    optimizer = {"@optimizers": "Adam.v1", "learn_rate": schedule}
    return {
        # Each method decides for itself what is an entity.
        "components": {CLASSIFIER: {"threshold": 0.0}, **components},
        "training": {"optimizer": optimizer, **training},
    }


for name, (method, rate) in FROM_EXAMPLES.items():
    register_method(
        name, method, model={"tuning": "frozen"}, changes=_changes(rate, {})
    )
for name, (method, rate) in FROM_DICTIONARY.items():
    labeller = {"factory": "match_labeller", "priors": method in (ConfMpu, Cupul)}
    register_method(
        name,
        method,
        builds_on=DICTIONARY_RECIPE,
        model={"reader": 0},
        changes=_changes(rate, {PU_TRAINER: labeller}, dropout=0.0),
    )
# Stacked Embeddings with a CRF learn the matches as if they were all the names.
_STACKED = {
    "@architectures": "spacy_fewner.StackedTagger.v1",
    "characters": 1_000_000,
    "crf": True,
}
add_recipe(
    "stacked",
    DICTIONARY_RECIPE,
    {
        "components": {
            PU_TRAINER: {"factory": "match_labeller"},
            CLASSIFIER: {"threshold": 0.0, "model": _STACKED},
        }
    },
)
