"""A corpus of made-up names, of which a dictionary lists only some."""

import random

from .support import FRAMES, marked

_draw = random.Random(0)


def _names(count, ending):
    return sorted(
        {
            "".join(_draw.choices("BDFGKLMNPRT") + _draw.choices("aeiou"))
            + "".join(_draw.choices("dklmnr") + _draw.choices(ending))
            for _ in range(count)
        }
    )


PEOPLE, PLACES = _names(80, ["a", "ina"]), _names(80, ["ford", "wick"])
LISTED = [(name, "PERS") for name in PEOPLE[::2]] + [(x, "LOC") for x in PLACES[::2]]
LISTED += [
    (f"{a} of {b}", "PERS") for a, b in zip(PEOPLE[::4], PLACES[::4], strict=False)
]


def charters(count, seed=0):
    rng = random.Random(seed)
    full = [term for term, _ in LISTED if " " in term]

    def person():
        unlisted = f"{rng.choice(PEOPLE)} of {rng.choice(PLACES)}"
        name, _, home = rng.choice(
            [rng.choice(PEOPLE), rng.choice(full), unlisted]
        ).partition(" of ")
        return f"[{name}{home and f' of [{home}|LOC]'}|PERS]"

    frames = [
        *FRAMES,
        "Then came {person} {other} .",
        "The mill of the town was sold .",
    ]
    return [
        marked(
            rng.choice(frames).format(
                person=person(), other=person(), place=f"[{rng.choice(PLACES)}|LOC]"
            )
        )
        for _ in range(count)
    ]


def write_dictionary(path, rows=LISTED):
    lines = ["\t".join(row) + "\n" for row in [("term", "label"), *rows]]
    path.write_text("".join(lines), "utf-8")
    return path
