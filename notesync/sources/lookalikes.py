"""Whether words that spell a name mean it, or are ordinary words or part of another name."""

import re

from msgspec import Struct

from notesync.sources.names import Form, Origin
from notesync.text import fold, name_key
from notesync.vocabulary import Usage, is_common_plural, least_usage, times, usage
from notesync.words import FUNCTION_WORDS, LEGAL_FORMS, LEGAL_SPELLINGS, NEUTRAL_NEIGHBOURS

_WORD_AFTER = re.compile(r"[ -]([^\W\d_][\w'’]{0,40})")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)[ -]\Z")
_SENTENCE_START = re.compile(
    r"(?:^|[.!?:;|\]\"“(–—\n-]|\b[A-Z]{3,}|\d[:.h]\d\d(?: ?[ap]m)?|\d ?[ap]m)\W*\Z"
)
_OPENER_ENDINGS = ("ed", "ing", "ently", "ately", "fully", "nally", "ually")
_BEFORE_A_PLACE = re.compile(
    r"\b(?:in|near|(?:fl[eyi]\w*|train|trip|dr[io]v\w+|travel\w*|mov\w+) (?:to|from)) \Z", re.I
)
_ARTICLES = frozenset("a an the my our your his her their this that".split())
_MONTHS = frozenset("january march april may june july august".split())  # that are names too
_BEFORE_A_PERSON = frozenset("with ask asked call called tell told met thank cc".split())
_AFTER_A_PERSON = frozenset(
    """
    said says wrote writes called rang phoned emailed asked asks wants wanted thinks agreed
    confirmed told replied mentioned promised suggested
    """.split()
)
_VERBS_AFTER = {
    "person": _AFTER_A_PERSON,
    "client": _AFTER_A_PERSON | {"signed", "paid", "renewed", "cancelled", "canceled", "approved"},
}
# These open a sentence before a name, and the word counts do not show them to be verbs.
_OPENING_VERBS = frozenset(
    "congratulate email inform lunch message notify nudge onboard prep renew reschedule".split()
)
_NAMED_AFTER_SOMEONE = frozenset(
    "street road avenue lane square bridge park hall school award prize foundation".split()
)
# A title that ends in one of these describes the work, so it means the same in lower case.
_KINDS_OF_WORK = frozenset(
    """
    redesign rebrand relaunch launch migration renovation remodel upgrade rollout audit rewrite
    refactor integration implementation overhaul revamp campaign project
    """.split()
)
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, nor Hangul before a particle.
_UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0xAC00, 0xD7AF))
PROPERLY_NAMED = ("client", "person", "project")  # another kind's titles may be plain terms
_LEAST_PARTICIPLES = 1500  # in the word counts; "updating" has more, and "clouding" fewer
_LOOK_BACK = 30


class Spot(Struct, frozen=True, gc=False):
    """A stretch of a text."""

    text: str
    start: int
    end: int

    @property
    def typed(self) -> str:
        return self.text[self.start : self.end]

    @property
    def before(self) -> re.Match[str] | None:
        return _WORD_BEFORE.search(self.text, max(0, self.start - _LOOK_BACK), self.start)

    @property
    def after(self) -> str:
        return found[1] if (found := _WORD_AFTER.match(self.text, self.end)) else ""


def is_unspaced(char: str) -> bool:
    return char > "\u0dff" and any(first <= ord(char) <= last for first, last in _UNSPACED)


def is_distinct(key: str, form: Form) -> bool:
    """Whether a value that is only this form names the subject, with no more to go by."""
    if is_unspaced(key[0]):
        return len(key) > 1
    if not any(map(str.isalpha, key)) or len(key) < (2 if form.origin is Origin.DECLARED else 3):
        return False
    if form.origin is Origin.SHORTENED:
        return least_usage(key) < Usage.FAMILIAR
    return " " in key or usage(key) < Usage.COMMON


def means_it(spot: Spot, key: str, form: Form, kind: str) -> bool:
    if is_unspaced(key[0]):
        return len(key) > 1
    if _has_another_legal_form(spot, form):
        return False
    if form.origin is Origin.SHORTENED and (
        not is_distinct(key, form)
        or _BEFORE_A_PLACE.search(spot.text, max(0, spot.start - _LOOK_BACK), spot.start)
    ):
        return False
    return (
        _is_phrase_it(spot, key, form, kind) if " " in key else _is_word_it(spot, key, form, kind)
    )


def _is_phrase_it(spot: Spot, key: str, form: Form, kind: str) -> bool:
    if not any(map(str.isalpha, key)):
        return False
    if kind == "person" and (after := spot.after).istitle():
        is_double_name = spot.text[spot.end] == "-"
        if is_double_name or after.lower() in _NAMED_AFTER_SOMEONE:
            return False
    if not spot.typed.islower() or form.text.islower():
        return True
    telling = [word for word in key.split() if word not in FUNCTION_WORDS]
    if kind not in PROPERLY_NAMED or len(telling) > 2 or key.split()[-1] in _KINDS_OF_WORK:
        return True
    # "harbour lights" may be a phrase, but "orlen bakery" can only be the client.
    return least_usage(key) < (Usage.FAMILIAR if kind == "project" else Usage.COMMON)


def _is_word_it(spot: Spot, key: str, form: Form, kind: str) -> bool:
    typed = spot.typed
    if len(key) < 2 or not any(map(str.isalpha, key)) or is_in_a_longer_name(spot):
        return False
    if form.text.isupper() and (len(key) < 4 or usage(key) is not Usage.NONE):  # an acronym
        return typed.isupper() and key not in ("ok", "am", "pm")
    if len(key) < 3 and typed != form.text:
        return False
    is_the_term = form.is_title and kind not in PROPERLY_NAMED  # a feature called Templates
    if usage(key) is Usage.COMMON or (is_common_plural(key) and not is_the_term):
        return typed.istitle() and _is_used_as_a_name(spot, key, kind)
    if typed.islower() and not form.text.islower():
        return usage(key) is Usage.NONE and len(key) > 3
    return True


def _is_used_as_a_name(spot: Spot, key: str, kind: str) -> bool:
    """A capital says nothing at the start of a sentence, of a month, or of a topic."""
    before = spot.before[1].lower() if spot.before else ""
    if before in _ARTICLES:
        return False
    if spot.after in _VERBS_AFTER.get(kind, ()) and key not in FUNCTION_WORDS:
        return key not in _MONTHS or before not in FUNCTION_WORDS
    if key in _MONTHS or key in NEUTRAL_NEIGHBOURS or key in FUNCTION_WORDS:
        return key in _MONTHS and before in _BEFORE_A_PERSON
    is_a_place = kind in PROPERLY_NAMED and before in ("in", "near")
    return bool(before) and not is_a_place and not _is_followed_by_number(spot)


def _is_followed_by_number(spot: Spot) -> bool:
    return spot.text[spot.end : spot.end + 2].strip().isdigit()


def _has_another_legal_form(spot: Spot, form: Form) -> bool:
    """Tern AG is not Tern GmbH."""
    typed = spot.after.lower()
    if typed not in LEGAL_FORMS or spot.after.islower():
        return False
    own = LEGAL_FORMS.intersection(name_key(form.full).split()[1:])
    same = next(each.split() for each in LEGAL_SPELLINGS if typed in each.split())
    return bool(own) and own.isdisjoint(same)


def is_in_a_longer_name(spot: Spot) -> bool:
    if spot.typed.islower():
        return False
    if may_be_a_name(spot.after):
        return True
    before = spot.before
    if not before or not may_be_a_name(before[1]) or (word := fold(before[1])) in FUNCTION_WORDS:
        return False
    opens_sentence = _SENTENCE_START.search(spot.text[max(0, before.start() - 12) : before.start()])
    return not (opens_sentence and _may_open_a_sentence(word))


def _may_open_a_sentence(word: str) -> bool:
    """A verb or an adverb, as in "Update Tern", and not the start of a name, as in "Royal Tern"."""
    if word in _OPENING_VERBS or (len(word) > 4 and word.endswith(_OPENER_ENDINGS)):
        return True
    participles = (f"{word.removesuffix('e')}ing", f"{word}{word[-1]}ing")
    return usage(word) is Usage.COMMON and max(map(times, participles)) >= _LEAST_PARTICIPLES


def may_be_a_name(word: str) -> bool:
    is_acronym = word.isupper() and 1 < len(word) < 5
    return word[:1].isupper() and not is_acronym and fold(word) not in NEUTRAL_NEIGHBOURS
