from spacy_fewner.lexicon.splitting import located_words, words_of
from spacy_fewner.words import word_offsets


def test_the_quick_way_finds_the_same_words_for_every_character():
    for code in range(0x2100):
        text = "{0}a{0}{0} -{0}".format(chr(code))
        words, starts, ends = located_words(text)
        assert list(zip(starts, ends, strict=True)) == word_offsets(text)
        assert words == words_of(text) == [text[a:b] for a, b in word_offsets(text)]
