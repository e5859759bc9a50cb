"""Any server that speaks OpenAI's chat completions."""

import json

import openai
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import ResponseFormat

from notesync.config.account import Account
from notesync.config.hosts import is_under
from notesync.summarize.providers import Answer, Prompt, wire
from notesync.summarize.providers.dialect import Dialect, Dialects, Option, without_lists
from notesync.summarize.providers.thinking import thinks
from notesync.summarize.providers.trouble import explained, raise_if_error, token_count

_KNOWN_TO_REFUSE = {
    "openai.com": Option.OLD_LIMIT_NAME,
    "azure.com": Option.OLD_LIMIT_NAME,
    "deepseek.com": Option.SCHEMA,
    "googleapis.com": Option.LISTED_IDS,
}


class OpenAI:
    def __init__(self, account: Account, key: str) -> None:
        self._url, self._key, self._dialects = account.url, key, Dialects(self.first_options)
        self._client = openai.OpenAI(
            api_key=key,
            base_url=account.url,
            http_client=wire.client(key, account.timeout_seconds),
            max_retries=0,
        )

    def first_options(self, model: str) -> set[Option]:
        refused = {option for host, option in _KNOWN_TO_REFUSE.items() if is_under(self._url, host)}
        # A thinking model refuses temperature 0, or goes round in circles with it.
        return set(Option) - refused - {Option.TEMPERATURE if thinks(model) else Option.LOW_EFFORT}

    def ask(self, model: str, prompt: Prompt) -> Answer:
        return self._dialects.ask(model, prompt, self._send)

    def _send(self, model: str, prompt: Prompt, dialect: Dialect) -> Answer:
        options, limit, system = dialect.options, dialect.limit_for(prompt), prompt.system
        schema = prompt.schema if Option.LISTED_IDS in options else without_lists(prompt.schema)
        shape: ResponseFormat = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
        if Option.SCHEMA not in options:
            shape = {"type": "json_object"}
            system += f"\nThe reply's JSON schema: {json.dumps(without_lists(schema))}"
        with explained(self._key, openai.APIError):
            completion = self._client.chat.completions.create(
                model=model,
                messages=[
                    {"role": "system", "content": system},
                    {"role": "user", "content": prompt.user},
                ],
                response_format=shape,
                max_tokens=limit if Option.OLD_LIMIT_NAME in options else openai.omit,
                max_completion_tokens=openai.omit if Option.OLD_LIMIT_NAME in options else limit,
                temperature=0 if Option.TEMPERATURE in options else openai.omit,
                reasoning_effort="low" if Option.LOW_EFFORT in options else openai.omit,
            )
            # OpenRouter has sent its status by the time that the model fails.
            for part in (completion, *(completion.choices or ())):
                raise_if_error(getattr(part, "error", None), self._key)
            return _answer(completion)


def _answer(completion: ChatCompletion) -> Answer:
    choice, usage = completion.choices[0], completion.usage
    message, details = choice.message, usage and usage.prompt_tokens_details
    stop = "refusal" if message.refusal else str(choice.finish_reason)
    text = str(message.refusal or message.content or "")
    if stop == "stop" and not text.strip():  # LM Studio can take the whole reply for thinking
        text = str(
            getattr(message, "reasoning_content", "") or getattr(message, "reasoning", "") or ""
        )
    tokens_in = token_count(usage, "prompt_tokens")
    # Gemini counts thinking in the total alone.
    beyond_prompt = token_count(usage, "total_tokens") - tokens_in
    return Answer(
        text,
        "" if stop == "stop" else stop,
        tokens_in,
        max(token_count(usage, "completion_tokens"), beyond_prompt),
        token_count(details, "cached_tokens"),
        token_count(details, "cache_write_tokens"),
    )
