"""Keep users' text as text."""


def printable(text: str) -> str:
    """Spell out the control characters, which a terminal would obey."""
    return "".join(
        character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]
        for character in text.replace("\r\n", "\n")
    )
