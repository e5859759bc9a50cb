"""Measures and prices each call to a model, and learns from how it ends."""

import math
import re
import time
from collections import Counter

from msgspec.structs import replace

from notesync.model.calls import Call
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import (
    NO_ROOM_LEFT,
    PROMPT_CUT,
    PROMPT_MAYBE_CUT,
    Answer,
    CallError,
    HasWindow,
    Prompt,
    Provider,
    ProviderError,
    RefusedError,
    TooLongError,
    shown,
)
from notesync.summarize.providers.thinking import advised_room

_GROWTH = 4  # of the limit on a reply, each time that one is cut off
_MOST_TOKENS = 64_000
_MOST_OF_BUDGET = 1 / 3  # for one call, so that a draft and its review can both be reserved
_SEVERAL_SUBJECTS = 3
_TOO_LONG = {
    NO_ROOM_LEFT: "The prompt left the model no room for its reply.",
    PROMPT_CUT: "The server read only a part of the prompt.",
    PROMPT_MAYBE_CUT: "The server read only a part of the prompt, twice.",
}


class Meter:
    def __init__(self, provider: Provider, budget_usd: float = math.inf) -> None:
        self.provider, self._budget_usd = provider, budget_usd
        self._cut_off: Counter[str] = Counter()  # replies, by subject
        self._maybe_cut: set[str] = set()  # the subjects whose last prompt may have been cut
        self._bad_requests: dict[str, set[str]] = {}  # who met each, since the last answer

    def window(self, model: str) -> int:
        """The tokens that prompt and reply may take together, or 0 if there is no known limit."""
        return self.provider.window(model) if isinstance(self.provider, HasWindow) else 0

    def reconnect(self, provider: Provider) -> None:
        """What the calls so far have shown is kept."""
        self.provider = provider

    def worst_case(self, call: Call, prompt: Prompt) -> Call:
        return replace(call, cost_usd=self._most_usd(call, self._with_room(call, prompt)))

    def _most_usd(self, call: Call, prompt: Prompt) -> float | None:
        most = Answer("", "", prompt.most_tokens_in, prompt.max_tokens)
        return self.provider.price(call.model, most)

    def _with_room(self, call: Call, prompt: Prompt) -> Prompt:
        """Room to think, and more after a reply that was cut off, as far as the budget allows."""
        first = max(prompt.max_tokens, advised_room(call.model))
        room = min(first * _GROWTH ** self._cut_off[call.subject], _MOST_TOKENS)
        while room > prompt.max_tokens:
            roomy = replace(prompt, max_tokens=room)
            if (self._most_usd(call, roomy) or 0) <= self._budget_usd * _MOST_OF_BUDGET:
                return roomy
            room = room * 3 // 4
        return prompt

    def ask(self, prompt: Prompt, call: Call, calls: list[Call]) -> str:
        """The reply's text. The call is added to `calls` however it ends."""
        started, prompt = time.perf_counter(), self._with_room(call, prompt)
        try:
            answer = self.provider.ask(call.model, prompt)
            cost = self.provider.price(call.model, answer)
            if not answer.tokens_in:
                cost = self._most_usd(call, prompt)  # a server that does not say is not free
            call = replace(
                call, tokens_in=answer.tokens_in, tokens_out=answer.tokens_out, cost_usd=cost
            )
        except (CallError, ProviderError) as error:
            if error.may_be_billed:
                call = replace(call, cost_usd=self._most_usd(call, prompt))
            if isinstance(error, CallError) and error.is_400:
                self._pause_if_common(error, call)
            raise
        finally:
            calls.append(replace(call, seconds=time.perf_counter() - started))
        self._bad_requests.clear()
        return self._text_of(answer, call)

    def _pause_if_common(self, error: CallError, call: Call) -> None:
        words = re.sub(r"[\w-]+", lambda word: word[0] * word[0].isalpha(), str(error))  # less ids
        subjects = self._bad_requests.setdefault(words, set())
        subjects.add(call.subject)
        if len(subjects) >= _SEVERAL_SUBJECTS:
            advice = "It says that for several subjects, so check the settings in config.toml."
            raise ProviderError(f"{error} {advice}") from None

    def _text_of(self, answer: Answer, call: Call) -> str:
        if answer.stop == PROMPT_MAYBE_CUT and call.subject not in self._maybe_cut:
            # The fix makes the next prompt longer, so only a real cut gives this count again.
            self._maybe_cut.add(call.subject)
            fix = "Read all of the sources again, from the first to the last, and then reply."
            raise RejectedError("The server may have read only a part of the prompt.", fix)
        self._maybe_cut.discard(call.subject)
        if answer.stop in _TOO_LONG:
            raise TooLongError(_TOO_LONG[answer.stop])
        if answer.stop in ("refusal", "content_filter"):
            reason = shown(answer.text) if answer.stop == "refusal" else "a content filter"
            raise RefusedError(f"The model refused: {reason or 'it gave no reason'}.")
        if answer.stop in ("max_tokens", "length"):
            self._cut_off[call.subject] += 1
        if answer.stop:
            fix = "Reply with one short, complete JSON object."
            raise RejectedError(f"The reply did not end normally ({shown(answer.stop)}).", fix)
        return answer.text
