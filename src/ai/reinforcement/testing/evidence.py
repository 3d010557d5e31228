"""What a student is shown of a case: the problem, the frames played and the right updates."""

from dataclasses import dataclass, field

SHOWN = 8  # episodes or updates, from each end of a long list


@dataclass
class Step:
    """A frame, as text."""

    state: str
    action: str
    reward: str
    next_state: str


@dataclass
class Arithmetic:
    """One right update."""

    pair: str
    old: float
    target: float
    step_size: float
    new: float
    text: str


@dataclass
class Evidence:
    case: str
    episodes: list[list[Step]] = field(default_factory=list)
    updates: list[Arithmetic] = field(default_factory=list)

    def text(self) -> str:
        lines = [self.case]
        if self.episodes:
            lines += ["Frames played:", *_abridged(list(map(_drawn, self.episodes)))]
        if self.updates:
            lines += ["Right updates:", *_abridged([update.text for update in self.updates])]
        return "\n".join(lines)


def _drawn(episode: list[Step]) -> str:
    steps = (f" -{step.action}({step.reward})-> {step.next_state}" for step in episode)
    return (episode[0].state + "".join(steps)).replace("''", '""').replace("'", "")


def _abridged(lines: list[str]) -> list[str]:
    if len(lines) > 2 * SHOWN:
        lines = [*lines[:SHOWN], f"... {len(lines) - 2 * SHOWN} more ...", *lines[-SHOWN:]]
    return [f"  {line}" for line in lines]
