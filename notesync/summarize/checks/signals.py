"""Words that negate, hedge or overturn what stands beside them."""

import re

NEGATIONS = frozenset(
    """
    no not never none nobody nothing neither nor without cannot t
    dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt wont wouldnt cant couldnt
    nicht nichts nix nie niemand kein keine keinen keinem keiner ohne pas jamais rien aucun aucune
    sans sin nunca nada ningún ninguna non senza niet geen zonder não sem не нет ни без
    """.split()
)
# Scripts that set no words apart negate with a sign or an ending.
_NEGATING_SIGN = re.compile("[不没未無无]|ない|ません|않|없")


def is_signal(word: str) -> bool:
    return word in NEGATIONS or (not word.isascii() and bool(_NEGATING_SIGN.search(word)))
