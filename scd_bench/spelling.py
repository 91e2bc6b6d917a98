"""How benchmarks and corpora write their words."""

import re

_ANNOTATION = re.compile(r"(_[a-z]{2,4}|#\d+)$")


def bare(lemma: str) -> str:
    """A lemma without its part-of-speech tag (`plane_nn`) or homonym number (`dico#2`)."""
    return _ANNOTATION.sub("", lemma) or lemma


def is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))
