"""A Doc as the model sees it: its tokens other than white space."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy
from spacy.tokens import Doc, Token
from thinc.api import NumpyOps
from thinc.types import Ragged

from ..model.passages import Spans, Text

Suggester = Callable[..., Ragged]


def word_indices(doc: Doc) -> list[int]:
    # `is_space` is unset in a bare Vocab.
    return [i for i, text in enumerate(_token_texts(doc)) if not text.isspace()]


def word_tokens(doc: Doc) -> list[Token]:
    return [doc[index] for index in word_indices(doc)]


def _token_texts(doc: Doc) -> Iterator[str]:
    # Making a Token of each takes several times as long.
    return map(doc.vocab.strings.__getitem__, doc.to_array("ORTH").tolist())


def texts_of(docs: Sequence[Doc], suggester: Suggester | None) -> list[Text]:
    words = [[x for x in _token_texts(doc) if not x.isspace()] for doc in docs]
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
