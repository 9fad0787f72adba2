import os
import sys
from itertools import pairwise, product
from types import ModuleType

import pytest
import torch

from spacy_fewner.errors import InputError
from spacy_fewner.model.encoder import WordEncoder
from spacy_fewner.model.settings import EncoderSettings
from spacy_fewner.model.tagging.augmentation import Augmenter
from spacy_fewner.model.tagging.characters import CharacterEncoder, CharacterModel
from spacy_fewner.model.tagging.crf import Crf
from spacy_fewner.model.tagging.flair import read_flair_model
from spacy_fewner.model.tagging.tagger import TaggerShape, TagHead

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_crf_equals_trying_every_path():
    crf = Crf(3).requires_grad_(False)
    crf.transitions.normal_()
    emissions, gold = [torch.randn(4, 3), torch.randn(2, 3)], [(2, 0, 1, 1), (1, 2)]
    expected = 0
    for own, tags in zip(emissions, gold, strict=True):
        scores = {
            path: sum(own[i, tag] for i, tag in enumerate(path))
            + sum(crf.transitions[pair] for pair in pairwise(path))
            for path in product(range(3), repeat=len(own))
        }
        assert tuple(crf.best_path(own)) == max(scores, key=scores.get)
        expected += torch.stack(list(scores.values())).logsumexp(0) - scores[tags]
    torch.testing.assert_close(
        crf.loss(emissions, list(map(torch.tensor, gold))), expected
    )


@pytest.mark.parametrize(
    ("crf", "expected"),
    [
        (True, [(0, 2, "A"), (2, 3, "A"), (3, 4, "B")]),
        (False, [(0, 3, "A"), (3, 4, "B")]),
    ],
)
def test_adjacent_names_stay_apart_only_with_a_crf(crf, expected):
    head = TagHead(1, "AB", TaggerShape(0, crf))
    tags = head.tags_of([(0, 2, "A"), (2, 3, "A"), (3, 4, "B")], 5)
    emissions = 9 * torch.eye(head.output.out_features)[tags]
    assert [span[:3] for span in head.spans_of(emissions)] == expected


def test_the_bilstm_does_not_see_other_texts():
    head, vectors = TagHead(4, "A", TaggerShape(3, False)), torch.randn(7, 4)
    torch.testing.assert_close(head(vectors, [2, 5])[:2], head(vectors[:2], [2]))


def test_each_character_model_sees_one_side():
    encoder = CharacterEncoder(*(CharacterModel(list("?abc "), 4, 4) for _ in "fb"))
    vectors = encoder([["a", "bb", "c"], ["a", "bb", "aaa"], ["cc", "bb", "c"]])[1::3]
    same = torch.isclose(vectors[1:], vectors[0], atol=1e-7).view(2, 2, 4).all(dim=2)
    assert same.tolist() == [[True, False], [False, True]]


def test_a_character_model_learns_its_text():
    model = CharacterModel.trained_on("abc " * 50, 60_000, CPU)
    (state,) = model.word_states([["abc"]])[0]
    assert model.shape["alphabet"][model.decoder(state).argmax()] == "a"


@pytest.fixture
def flair_file(tmp_path, monkeypatch):
    """Save a model with the fields and classes that Flair 0.15 saves."""
    data = ModuleType("flair.data")
    data.Dictionary = type("Dictionary", (), {"__module__": "flair.data"})
    monkeypatch.setitem(sys.modules, "flair", ModuleType("flair"))
    monkeypatch.setitem(sys.modules, "flair.data", data)

    def save(model, **changes):
        dictionary = data.Dictionary()
        dictionary.idx2item = [item.encode() for item in model.shape["alphabet"]]
        saved = {"state_dict": model.state_dict(), "dictionary": dictionary}
        saved |= {"embedding_size": 4, "hidden_size": 5, "nlayers": 2, "nout": 3}
        saved |= {"is_forward_lm": True} | changes
        torch.save(saved, tmp_path / "lm.pt", pickle_protocol=4)
        return str(tmp_path / "lm.pt")

    return save


def test_a_flair_model_is_converted(flair_file):
    model = CharacterModel(["<unk>", "é", " "], 4, 5, 2, 3)
    converted = read_flair_model(flair_file(model), forwards=True)
    text = [["é", "x"]]
    torch.testing.assert_close(converted.word_states(text), model.word_states(text))
    with pytest.raises(InputError, match="Swap"):
        read_flair_model(flair_file(model), forwards=False)


def test_a_flair_file_runs_no_code(flair_file, tmp_path):
    class Maker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(InputError, match="mkdir"):
        read_flair_model(flair_file(CharacterModel(["a"]), nout=Maker()), forwards=True)
    assert not (tmp_path / "made").exists()


def test_augmentation_varies_some_words_and_keeps_their_capitals(encoder):
    settings = EncoderSettings(str(encoder), 1, "frozen", 1, 64, 0, "float32")
    vary = Augmenter(WordEncoder.from_pretrained(settings, CPU))
    words = ["Ana", "sold", "the", "mill"] * 30
    pairs = [pair for _ in range(10) for pair in zip(words, vary(words), strict=True)]
    assert 0 < sum(old != new for old, new in pairs) < 0.2 * len(pairs)
    assert all(old[0].isupper() == new[0].isupper() for old, new in pairs)
    assert not any(new.startswith("##") for _, new in pairs)
