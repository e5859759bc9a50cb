"""Reads a settings file into a struct, and explains what is wrong with one."""

import re
import tomllib
from typing import Any, TypeVar

import msgspec

from notesync.errors import UsageError

T = TypeVar("T")

_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`str | null`": "text in quotes",
    "`int | null`": "a whole number",
    "`bool | null`": "true or false",
    "`array | null`": "a list",
    "Invalid enum value": "There is no such choice as",
}
# What comes along when settings are copied from a page or a chat.
_PASTED = (
    (r"^\W*(?:```|~~~)", "That line is a code fence. Delete it, and the one that closes it."),
    (r"[^\S \t\r]|[\u200b\u2060]", "It has a no-break or invisible space. Type a plain space."),
    ("[“”‘’„]", 'It has typographic quotes. Type plain ones, like "this".'),
)


def parse(data: bytes, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8.", "Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = data.decode().split("\n")[int(number[1]) - 1 if number else -1]
        remedy = next((remedy for sign, remedy in _PASTED if re.search(sign, line)), None)
        problem = f"{file} is not valid TOML: {error}."
        raise UsageError(problem, remedy or "Correct that line.") from None


def convert(table: object, shape: type[T], file: str, at: str = "") -> T:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        message, _, where = str(error).partition(" - at `$")
        where = (at + where.rstrip("`")).strip(".")
        if unknown := re.search(r"unknown field `(.*)`", message):
            setting = f"{where}.{unknown[1]}".strip(".")
            remedy = _suggest(unknown[1], shape, where.removeprefix(at))
            raise UsageError(f"{file} has no setting `{setting}`.", remedy) from None
        for term, plain in _PLAIN_WORDS.items():
            message = message.replace(term, plain)
        raise UsageError(f"{file}: `{where}` is wrong. {message}.", "Correct it.") from None


def _suggest(unknown: str, shape: Any, where: str) -> str:
    from difflib import get_close_matches

    for step in filter(None, where.split(".")):
        shape = next(f.type for f in msgspec.structs.fields(shape) if f.encode_name == step)
    known = [field.encode_name for field in msgspec.structs.fields(shape)]
    if close := get_close_matches(unknown, known, 1):
        return f"Did you mean `{close[0]}`?"
    return f"The settings there are: {', '.join(known)}."
