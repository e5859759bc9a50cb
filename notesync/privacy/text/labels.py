"""The words that name a secret, in prose, properties, columns and addresses alike."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from notesync.model.withheld import Kept

# A space in a label stands for any separator, or none.
_PASSWORDS = (
    "password, passwd, pass phrase, pass code, pwd, pw, passwort, kennwort, mot de passe, "
    "contraseña, senha, wachtwoord, hasło, wifi key, seed phrase, recovery phrase, seed words, "
    "mnemonic phrase"
).split(", ")
_KEYS = (
    "api key, api token, api secret, access key, access token, auth token, refresh token, "
    "secret key, client secret, private key, license key, licence key, recovery key, "
    "recovery code, recovery codes, backup code, backup codes, totp, otp auth"
).split(", ")
_CODES = "pin, pin code, cvv, cvc, security code, door code, alarm code".split(", ")
_ACCOUNTS = "card number, card no, credit card, iban".split(", ")
# These have everyday meanings too, so what follows must look the part.
_VAGUE = "token, secret, key, bearer, authorization, pass, passwords".split(", ")
_LOGINS = "login, credentials, creds".split(", ")
_LABELS = (*_PASSWORDS, *_KEYS, *_CODES, *_ACCOUNTS, *_VAGUE, *_LOGINS)
_WORDS_ONLY = bytes(ord(chr(n).lower()) if n < 128 and chr(n).isalnum() else 32 for n in range(256))


def _any_of(labels: list[str]) -> str:
    return "|".join(label.replace(" ", r"(?:[ _-]|\\_)?") for label in sorted(labels)[::-1])


# A label may end a longer name, as in DB_PASSWORD and adminPassword. 1Password is a product.
LABEL = (
    r"(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z]))|(?=passwor[dt]|kennwort)(?<!1))"
    rf"(?:(?P<password>{_any_of(_PASSWORDS)})|(?P<key>{_any_of(_KEYS)})|(?P<code>{_any_of(_CODES)})"
    rf"|(?P<account>{_any_of(_ACCOUNTS)})|(?P<login>{_any_of(_LOGINS)})|{_any_of(_VAGUE)})"
    r"(?![^\W_])"
)
ANY_LABEL = re.compile(LABEL, re.I)


@lru_cache(maxsize=1)  # the rules ask just after their guard
def label_starts(text: str) -> list[int]:
    """The quick guard: where a label may begin."""
    return sorted({start for _, start, _ in _finder()(_as_words(text), overlapping=True)})


def _as_words(text: str) -> bytes:
    """One byte for each character, in lower case, with a space after every word."""
    return text.encode("ascii", "replace").translate(_WORDS_ONLY) + b" "


@cache
def _finder() -> Callable[..., list[tuple[int, int, int]]]:
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    spellings = {label.replace(" ", gap) for label in _LABELS for gap in ("", " ", "  ")}
    finder = BytesAhoCorasick([*map(_as_words, spellings)], implementation=Implementation.DFA)
    return finder.find_matches_as_indexes


def sort_of(label: re.Match[str]) -> Kept:
    if label["account"]:
        return Kept.IBAN if label[0].lower().startswith("iban") else Kept.CARD
    is_login = label.lastgroup in ("password", "code", "login")
    return Kept.PASSWORD if is_login or label[0].lower().startswith("pass") else Kept.TOKEN
