"""Any server that speaks OpenAI's chat completions."""

import openai

from notesync.config.account import Account
from notesync.summarize.providers import Answer, Prompt
from notesync.summarize.providers.prices import price
from notesync.summarize.providers.trouble import explained, token_count


class OpenAI:
    def __init__(self, account: Account, key: str) -> None:
        self._account, self._key = account, key
        self._client = openai.OpenAI(
            api_key=key,
            base_url=account.base_url or None,
            timeout=openai.Timeout(account.timeout_seconds, connect=10),
            max_retries=0,
        )

    def ask(self, model: str, prompt: Prompt) -> Answer:
        # OpenAI's own models refuse the older name for the limit, and some local servers the newer.
        hosted = self._client.base_url.host.endswith(("openai.com", "azure.com"))
        with explained(openai, self._key):
            completion = self._client.chat.completions.create(
                model=model,
                messages=[
                    {"role": "system", "content": prompt.system},
                    {"role": "user", "content": prompt.user},
                ],
                max_completion_tokens=prompt.max_tokens if hosted else openai.omit,
                max_tokens=openai.omit if hosted else prompt.max_tokens,
                temperature=openai.omit if hosted else 0,  # OpenAI's reasoning models refuse it
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": prompt.schema},
                },
            )
            choice, usage = completion.choices[0], completion.usage
            return Answer(
                str(choice.message.content or ""),
                "" if choice.finish_reason == "stop" else str(choice.finish_reason),
                token_count(usage, "prompt_tokens"),
                token_count(usage, "completion_tokens"),
                token_count(usage and usage.prompt_tokens_details, "cached_tokens"),
            )

    def price(self, model: str, answer: Answer) -> float | None:
        return price(self._account, model, answer)
