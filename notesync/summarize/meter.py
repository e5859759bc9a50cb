"""Measures and prices each call to a model."""

import time

from msgspec.structs import replace

from notesync.model.calls import Call
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import Answer, CallError, Prompt, Provider, TooLongError
from notesync.summarize.selection import tokens


class Meter:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider

    def worst_case(self, call: Call, prompt: Prompt) -> Call:
        # Ids and odd scripts take more tokens than the estimate allows for.
        most = Answer("", "", tokens(prompt.system + prompt.user) * 3 // 2 + 400, prompt.max_tokens)
        return replace(call, cost_usd=self._provider.price(call.model, most))

    def ask(self, prompt: Prompt, call: Call, calls: list[Call]) -> str:
        """The reply's text. The call is added to `calls` however it ends."""
        started = time.perf_counter()
        try:
            answer = self._provider.ask(call.model, prompt)
            cost = self._provider.price(call.model, answer)
            call = replace(
                call, tokens_in=answer.tokens_in, tokens_out=answer.tokens_out, cost_usd=cost
            )
            if not answer.tokens_in:
                call = self.worst_case(call, prompt)  # a server that does not say is not free
        except CallError as error:
            call = self.worst_case(call, prompt) if error.may_be_billed else call
            raise
        finally:
            calls.append(replace(call, seconds=time.perf_counter() - started))
        if answer.stop == "model_context_window_exceeded":
            raise TooLongError("The prompt left the model no room for its reply.")
        if answer.stop:
            fix = "Reply with one short, complete JSON object."
            raise RejectedError(f"The reply did not end normally ({answer.stop}).", fix)
        return answer.text
