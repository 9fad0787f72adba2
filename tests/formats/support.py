from hypothesis import HealthCheck, settings

from spacy_fewner.formats.notes import Notes
from spacy_fewner.formats.reading import read_labelled
from spacy_fewner.formats.source import Layout

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, **layout):
    """The records, and the text of all notes."""
    notes = Notes()
    records = list(read_labelled(path, layout=Layout(**layout), notes=notes))
    return records, "\n".join(notes.describe())


def as_windows_saves(text):
    """The same file with CRLF line ends, in each encoding that Notepad offers."""
    text = text.replace("\n", "\r\n")
    return [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
