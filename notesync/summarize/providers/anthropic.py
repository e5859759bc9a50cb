"""Anthropic's Messages API."""

import re

import anthropic
from anthropic.types import OutputConfigParam

from notesync.config.account import Account
from notesync.summarize.providers import Answer, Prompt, wire
from notesync.summarize.providers.dialect import Dialect, Dialects, Option, without_lists
from notesync.summarize.providers.trouble import explained, raise_if_error, token_count

_HAS_NO_EFFORT = re.compile(r"claude-(?:3|haiku-4|sonnet-4-5)")


class Anthropic:
    def __init__(self, account: Account, key: str) -> None:
        self._key, self._dialects = key, Dialects(_first_options)
        headers = {"anthropic-version": "2023-06-01"}
        if account.workspace_id:
            headers["anthropic-workspace-id"] = account.workspace_id
        self._client = anthropic.Anthropic(
            api_key=key,
            base_url=account.url,
            http_client=wire.client(key, account.timeout_seconds, headers),
            timeout=None,  # the wire has the deadline
            max_retries=0,  # its own retries would go uncounted, and sleep as long as they are told
            open_telemetry=False,
        )

    def ask(self, model: str, prompt: Prompt) -> Answer:
        return self._dialects.ask(model, prompt, self._send)

    def _send(self, model: str, prompt: Prompt, dialect: Dialect) -> Answer:
        # The API takes no `maxItems`, and compiles each new schema, so the list of ids goes too.
        output: OutputConfigParam = {
            "format": {"type": "json_schema", "schema": without_lists(prompt.schema)}
        }
        if Option.LOW_EFFORT in dialect.options:
            output["effort"] = "low"
        with explained(self._key, anthropic.APIError):
            # Not `parse`, which loses the usage and the stop reason when a reply is cut off.
            message = self._client.messages.create(
                model=model,
                max_tokens=dialect.limit_for(prompt),
                system=prompt.system,
                messages=[{"role": "user", "content": prompt.user}],
                output_config=output,
            )
            raise_if_error(getattr(message, "error", None), self._key)
            usage = message.usage
            cached = token_count(usage, "cache_read_input_tokens")
            to_cache = token_count(usage, "cache_creation_input_tokens")
            text = "".join(block.text for block in message.content if block.type == "text")
            if message.stop_reason == "refusal" and (details := message.stop_details):
                text = str(details.explanation or details.category or text)
            return Answer(
                text,
                "" if message.stop_reason == "end_turn" else str(message.stop_reason),
                token_count(usage, "input_tokens") + cached + to_cache,
                token_count(usage, "output_tokens"),
                cached,
                to_cache,
            )


def _first_options(model: str) -> set[Option]:
    return set() if _HAS_NO_EFFORT.search(model) else {Option.LOW_EFFORT}
