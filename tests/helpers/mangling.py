"""Ways in which people save a text, and ways in which files get damaged."""

import gzip

from hypothesis import strategies as st

SAVINGS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "dos end mark": lambda text: f"{text}\x1a".encode(),
    "title": lambda text: f"Week 3 homework, Zoë's copy\n\n{text}".encode(),
    "comment": lambda text: f"# 覚え書き\n{text}".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}

_SCRAPS = [
    b"",
    b"\n",
    b" ",
    b"0",
    b"1",
    b"-",
    b"9" * 30,
    b"9" * 5000,
    b"\0",
    b"\xff",
    "²".encode(),
    "٣".encode(),
]


@st.composite
def damaged(draw, samples):
    """One of the samples, with a few spans cut, copied or overwritten."""
    data = draw(st.sampled_from(samples))
    rng = draw(st.randoms(use_true_random=True))
    return damage(data, rng)


def damage(data, rng):
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        scrap = rng.choice(
            [rng.choice(_SCRAPS), bytes([rng.randrange(128)]), data[other : other + rng.randrange(12)]]
        )
        data = data[:start] + scrap + data[start + rng.choice([0, 0, 1, 1, 2, 6, 20, len(data)]) :]
    return data
