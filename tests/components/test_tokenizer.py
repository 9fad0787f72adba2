import subprocess
import sys

from hypothesis import given
from spacy.vocab import Vocab

from spacy_fewner.components.tokenizer import WordTokenizer

from ..support import TEXTS


@given(TEXTS)
def test_the_text_is_kept(text):
    assert WordTokenizer(Vocab())(text).text == text


def test_a_blank_pipeline_imports_no_model_code():
    program = "import spacy, sys; spacy.blank('xx'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True)
    ours = {name.split(".")[1] for name in modules.split() if "spacy_fewner." in name}
    assert ours == {"components", "errors", "progress", "records"}
    assert "spacy_fewner.components.classifier" not in modules
