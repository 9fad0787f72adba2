"""A tokenizer that cuts finely enough for any entity, in any language."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..formats.docs import doc_from_offsets
from ..words import word_offsets


class WordTokenizer(DummyTokenizer):
    """Each run of letters and digits is a token, and so is each other character."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return doc_from_offsets(self.vocab, text, word_offsets(text))


def create_word_tokenizer() -> Callable[[Language], WordTokenizer]:
    return lambda nlp: WordTokenizer(nlp.vocab)
