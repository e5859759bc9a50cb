"""A model for tests: it tells the truth, and words each reply differently."""

import html
import json
import re
from collections import deque

from notesync.summarize import review
from notesync.summarize.providers import Answer
from notesync.text import words

APPROVAL = json.dumps({"findings": []})


def sources_in(prompt):
    """The text of each source, by id."""
    found = re.findall(r'<source id="(\w+)"[^>]*>(.*?)</source>', prompt.user, re.S)
    return {source: html.unescape(text) for source, text in found}


def subject_of(prompt):
    return html.unescape(re.search("<subject>(.*)</subject>", prompt.user)[1])


def is_review(prompt):
    return prompt.system == review.SYSTEM


def _story(prompt):
    """The sources that are no tasks, or all of them if there is no other."""
    sources, tasks = sources_in(prompt), re.findall(r'<source id="(\w+)"[^>]* state="', prompt.user)
    return {source: text for source, text in sources.items() if source not in tasks} or sources


def reply(prompt, headline, *points):
    """Each claim cites the source that is most like it, or else the last, and never a task."""
    story = _story(prompt)

    def claim(text):
        said = {word for word in words(text) if len(word) > 3 or word.isdigit()}
        cited = max(
            reversed(story), key=lambda source: len(said.intersection(words(story[source])))
        )
        return {"text": text, "sources": [cited]}

    return json.dumps({"headline": claim(headline), "points": list(map(claim, points))})


class Model:
    """`script` holds the next replies, and `always` stands in when it is empty.

    Each is a text, an Answer, an exception to raise, or a function of the prompt that returns one
    of those. None means the usual reply. `verdicts` and `always_finds` do the same for reviews.
    """

    def __init__(self, voice=""):
        self.prompts, self.script, self.always = [], deque(), None
        self.reviews, self.verdicts, self.always_finds = [], deque(), None
        self.usd_per_token, self.voice, self.last_reply = 1e-7, voice, None

    def ask(self, model, prompt):
        if is_review(prompt):
            self.reviews.append(prompt)
            answer = self.verdicts.popleft() if self.verdicts else self.always_finds
        else:
            self.prompts.append(prompt)
            answer = self.script.popleft() if self.script else self.always
        answer = answer(prompt) if callable(answer) else answer
        if isinstance(answer, BaseException):
            raise answer
        answer = self.usual(prompt) if answer is None else answer
        if isinstance(answer, str):
            self.last_reply = self.last_reply if is_review(prompt) else answer
            return Answer(answer, "", len(prompt.system + prompt.user) // 4, len(answer) // 4 + 1)
        return answer

    def forget(self):
        self.prompts.clear()
        self.reviews.clear()

    def price(self, model, answer):
        return self.usd_per_token and (answer.tokens_in + answer.tokens_out) * self.usd_per_token

    def usual(self, prompt):
        if is_review(prompt):
            return APPROVAL
        sources = list(sources_in(prompt).items())[-5:]
        news = re.findall(r'<source id="(\w+)"[^>]* new="', prompt.user)[-3:]
        # Small words alone differ, so that it is a rewording.
        wording = self.voice + " ".join(chr(ord("a") + int(d)) for d in str(len(self.prompts)))
        headline = {
            "text": f"Things stand thus, in wording {wording}.",
            # With the tasks among them, so that a tick is a change that needs a call.
            "sources": list(dict.fromkeys([*list(_story(prompt))[-1:], *dict(sources), *news])),
        }
        points = [{"text": _gist(text), "sources": [source]} for source, text in sources]
        return json.dumps({"headline": headline, "points": points})


def _gist(text):
    said = re.findall(r"\$?[\w][\w,.-]*", text.replace("[x]", "done"))
    return " ".join(["noted", *(word for word in said[:12] if len(word) < 15)]).lower()
