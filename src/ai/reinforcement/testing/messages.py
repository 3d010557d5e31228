"""Make the messages of a check. Their text is in `messages.toml`."""

import tomllib
from functools import cache
from pathlib import Path


class Message(str):
    """A text that knows its code."""

    code: str


def message(code: str, /, **fields: object) -> Message:
    text = Message(templates()[code].format(**fields))
    text.code = code
    return text


def code_of(text: object, default: str) -> str:
    """An instructor's own text has no code, and gets the default."""
    return text.code if isinstance(text, Message) else default


@cache
def templates() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
