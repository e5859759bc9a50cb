"""A scripted model whose replies are as long as a real one's, counted with a real tokenizer."""

import json
import re
from collections import Counter
from functools import cache
from itertools import cycle

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from notesync.summarize.providers import Answer
from tests.model import APPROVAL, is_review, sources_in

TOKENIZER = "HuggingFaceTB/SmolLM3-3B"
CLAIM_TOKENS = 25
_CLAIM_CHARS = 135  # so that a full reply is within the default contract
MOST_POINTS = 6


@cache
def tokenizer():
    return Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()


def tokens(text):
    return len(tokenizer().encode(text, add_special_tokens=False).ids)


class Writer:
    """It writes on every new source, and keeps each old line that there is room for."""

    def __init__(self):
        self.count = Counter()

    def ask(self, model, prompt):
        text = APPROVAL if is_review(prompt) else json.dumps(_reply(prompt))
        # A hosted API bills the schema as part of the prompt.
        tokens_in = tokens(prompt.system + prompt.user + json.dumps(prompt.schema))
        answer = Answer(text, "", tokens_in, tokens(text))
        self.count.update(calls=1, tokens_in=answer.tokens_in, tokens_out=answer.tokens_out)
        self.count.update(reviews=is_review(prompt), retries="<fix>" in prompt.user)
        return answer

    def price(self, model, answer):
        return 0.0  # the totals are priced


def _reply(prompt):
    texts, old = sources_in(prompt), list(map(int, re.findall(r'<old n="(\d+)"', prompt.user)))
    tasks, new = _marked(prompt, "state"), _marked(prompt, "new")
    story = [source for source in reversed(texts) if source not in tasks] or list(texts)
    news = [source for source in story if source in new]

    def claim(source):
        return {"sources": [source], "text": _sentence(texts[source])}

    shape = prompt.schema["properties"]
    if "keep" not in shape:
        return {"points": list(map(claim, story[:MOST_POINTS])), "headline": claim(story[0])}
    keeps_headline = not news
    written = news[1 : 1 + MOST_POINTS]
    keep = old[keeps_headline:][: MOST_POINTS - len(written)]
    # Lines that were dropped are made up for, so that our summary is no shorter than the script's.
    missing = min(MOST_POINTS, len(story)) - len(written) - len(keep)
    written += [source for source in story if source not in news][: max(missing, 0)]
    headline = 1 if keeps_headline else claim((news or story)[0])
    return {"headline": headline, "keep": keep, "points": list(map(claim, written))}


def _marked(prompt, attribute):
    return set(re.findall(rf'<source id="(\w+)"[^>]* {attribute}="', prompt.user))


def _sentence(source):
    """Made of the source's own words, so that the checks pass it."""
    words = re.findall(r"\b[a-z]{3,14}\b", source.lower()) or ["noted"]
    sentence, size = "it says", 3
    for word in cycle(words):
        if size >= CLAIM_TOKENS or len(sentence) + len(word) >= _CLAIM_CHARS:
            break
        sentence, size = f"{sentence} {word}", size + _word_tokens(word)
    return sentence + "."


@cache
def _word_tokens(word):
    return tokens(f" {word}")
