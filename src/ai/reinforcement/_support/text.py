"""What users typed, made fit for a message."""

import sysconfig
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from traceback import extract_tb

# What textbooks and other libraries call our arguments.
SYNONYMS = {
    "discount": ("gamma", "discount_factor", "discount_rate"),
    "learning_rate": ("alpha", "lr", "step_size"),
    "nb_episodes_per_state": ("episodes", "n_episodes", "num_episodes", "nb_episodes", "rounds"),
    "tolerance": ("theta", "tol", "eps", "epsilon"),
    "epsilon": ("eps",),
    "lambda_": ("lam",),
}


def suggestion(word: str, known: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    meant = [name for name in by_lower_case if word.lower() in SYNONYMS.get(name, ())]
    close = meant or get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[close[0]]}?" if close else ""


def at_users_line(error: BaseException) -> str | None:
    """Return the error with the deepest line that the user wrote, if it came through any."""
    libraries = Path(__file__).parents[1], Path(sysconfig.get_path("stdlib"))
    for frame in reversed(extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        is_installed = {"site-packages", "dist-packages"}.intersection(path.parts)
        if path.is_file() and not (is_installed or any(map(path.is_relative_to, libraries))):
            return f"{path}, line {frame.lineno}: {type(error).__name__}: {error}"
    return None


def printable(text: str) -> str:
    """Spell out the control characters, which a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]
        for character in text.replace("\r\n", "\n")
    )


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
