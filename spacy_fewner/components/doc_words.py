"""A Doc as the model sees it: its tokens other than white space."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy
from spacy.tokens import Doc, Token
from thinc.api import NumpyOps
from thinc.types import Ragged

from ..model.passages import Spans, Text

Suggester = Callable[..., Ragged]


def word_tokens(doc: Doc) -> list[Token]:
    # `is_space` is unset in a bare Vocab.
    return [token for token in doc if not token.text.isspace()]


def texts_of(docs: Sequence[Doc], suggester: Suggester | None) -> list[Text]:
    words = [[token.text for token in word_tokens(doc)] for doc in docs]
    if suggester is None:
        return [Text(own) for own in words]
    suggested = suggester(docs, ops=NumpyOps())
    spans = numpy.asarray(suggested.dataXd, numpy.int64).reshape(-1, 2)
    by_doc = numpy.split(spans, numpy.asarray(suggested.lengths).cumsum()[:-1])
    return [
        Text(own, _on_words(doc, own_spans))
        for doc, own, own_spans in zip(docs, words, by_doc, strict=False)
    ]


def _on_words(doc: Doc, token_spans: Spans) -> Spans:
    words_before = [0, *accumulate(int(not token.text.isspace()) for token in doc)]
    spans = numpy.array(words_before, numpy.int64)[token_spans]
    return numpy.unique(spans[spans[:, 0] < spans[:, 1]], axis=0)
