"""What a student is shown of a case: the problem, what their code did, and what is right."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from ai.reinforcement.testing.messages import message

SHOWN = 3  # episodes, updates or sweeps, from each end of a long list


@dataclass
class Step:
    """A frame, as text."""

    state: str
    action: str
    reward: str
    next_state: str


@dataclass
class Evidence:
    case: str
    episodes: list[list[Step]] = field(default_factory=list)
    updates: list[str] = field(default_factory=list)
    turns: list[str] = field(default_factory=list)
    """The sweeps or the successive policies of a planner."""

    def text(self, *, whole: bool = False) -> str:
        lines = [self.case]
        for title, rows in [
            ("Episodes played:", list(map(drawn, self.episodes))),
            ("Right updates:", self.updates),
            ("Your loop:", self.turns),
        ]:
            if rows:
                lines.append(title)
                lines += [f"  {row}" for row in (rows if whole else _abridged(rows))]
        return "\n".join(lines)


def drawn(episode: list[Step]) -> str:
    steps = (f" -{step.action}({step.reward})-> {step.next_state}" for step in episode[:12])
    text = unquoted(episode[0].state + "".join(steps))
    return f"{text} ..." if len(episode) > 12 else text


def edge_case_notes(
    states: Collection[Any], actions: Collection[Any], *, has_int_rewards: bool = False
) -> list[str]:
    """Say what is unusual in a case that was written to be unusual."""
    notes: list[str] = []
    for kind, names in ("state", states), ("action", actions):
        if false := [repr(name) for name in names if not name]:
            notes.append(message("false-name", kind=kind, names=" or ".join(false)))
        elif tuples := [name for name in names if isinstance(name, tuple)]:
            notes.append(message("tuple-name", kind=kind, name=repr(tuples[0])))
        if len({type(name) for name in names}) > 1:
            notes.append(message("unsortable-names", kind=kind))
    if has_int_rewards:
        notes.append(message("integer-rewards"))
    return notes


def unquoted(text: str) -> str:
    return text.replace("''", '""').replace("'", "")


def _abridged(lines: list[str]) -> list[str]:
    if len(lines) > 2 * SHOWN + 1:
        return [*lines[:SHOWN], f"... {len(lines) - 2 * SHOWN} more ...", *lines[-SHOWN:]]
    return lines
