"""What a known mistake is made of."""

from typing import TypeAlias

Edits: TypeAlias = tuple[tuple[str, str], ...]  # (text of the correction, text in its place)


class Mistake:
    """`exercises` lists names, separated by spaces. Each variant is one way to make the mistake.

    The explanation gives the idea, and never the code.
    """

    def __init__(
        self, name: str, exercises: str, explanation: str, *variants: dict[str, str]
    ) -> None:
        self.name, self.explanation = name, explanation
        self.exercises = exercises.split()
        self.variants: list[Edits] = [tuple(variant.items()) for variant in variants]

    def __repr__(self) -> str:
        return self.name
