"""The right updates for a list of episodes, with their arithmetic written out.

It shares no code with the library or the corrections, which are both checked against it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

from ai.reinforcement.environment_types import Frame
from ai.reinforcement.testing.recording import Case
from ai.reinforcement.testing.verdicts import show

Qualities: TypeAlias = dict[tuple[Any, Any], float]


class Estimate(NamedTuple):
    """What stands for the rest of an episode: one Q-value of a state, or a summary of them all."""

    value: float
    summary: Literal["one", "best", "expected"]
    state: Any
    row: dict[Any, float]


class Target(NamedTuple):
    frame: Frame
    rewards: list[float]
    rest: Estimate | None  # None if the episode ends with those rewards
    due: int  # how many frames of the episode are played before this can be learned

    @property
    def terms(self) -> list[float]:
        return self.rewards if self.rest is None else [*self.rewards, self.rest.value]


class Update(NamedTuple):
    """One update of a Q-value, with all its arithmetic."""

    source: Target
    discount: float
    old: float
    fixed_step_size: float | None
    nb_updates: int  # of its pair, with this one
    number: int = 0  # among the updates of a run
    due: int = 0  # counted from the first frame of the first episode

    @property
    def pair(self) -> tuple[Any, Any]:
        return self.source.frame[:2]

    @property
    def target(self) -> float:
        return sum(self.discount**delay * term for delay, term in enumerate(self.source.terms))

    @property
    def step_size(self) -> float:
        return self.fixed_step_size or 1 / self.nb_updates

    @property
    def new(self) -> float:
        return (1 - self.step_size) * self.old + self.step_size * self.target

    def target_text(self, written: Callable[[float], str], most: int | None = None) -> str:
        """Return a text such as `1 + 0.5 * 8 = 5`, with at most that many terms."""
        first, *later = terms = self.source.terms
        if not later:
            return written(first)
        parts = [written(first)]
        for delay, term in enumerate(terms[1:most], start=1):
            parts.append(f"{written(self.discount**delay)} * {written(term)}")
        if len(parts) < len(terms):
            parts.append("...")
        return f"{' + '.join(parts)} = {written(self.target)}"

    def text(self) -> str:
        step_size = self.fixed_step_size or f"1/{self.nb_updates}"
        text = (
            f"{self.number}. {name(self.pair)}: old {show(self.old)}, "
            f"target {self.target_text(show)}, step size {step_size}, new {show(self.new)}"
        )
        if (rest := self.source.rest) is None:
            return text
        if rest.summary == "one":
            origin = name((rest.state, *rest.row))
        else:
            origin = f"the {rest.summary} Q-value of {show(rest.row)} in {show(rest.state)}"
        return f"{text}\n      ({show(rest.value)} is {origin})"


Rule: TypeAlias = Callable[[Case, list[Frame], Qualities], Iterator[Target]]


def monte_carlo(case: Case, episode: list[Frame], qualities: Qualities) -> Iterator[Target]:
    pairs = [frame[:2] for frame in episode]
    for index, frame in enumerate(episode):
        if frame[:2] not in pairs[:index]:
            yield Target(frame, [later.reward for later in episode[index:]], None, len(episode))


def sarsa(case: Case, episode: list[Frame], qualities: Qualities) -> Iterator[Target]:
    for index, frame in enumerate(episode):
        rewards = [later.reward for later in episode[index : index + case.n]]
        if index + case.n < len(episode):
            state, action = episode[index + case.n][:2]
            quality = qualities.get((state, action), 0)
            rest = Estimate(quality, "one", state, {action: quality})
            yield Target(frame, rewards, rest, index + case.n + 1)
        else:
            yield Target(frame, rewards, None, len(episode))


def qlearning(case: Case, episode: list[Frame], qualities: Qualities) -> Iterator[Target]:
    for index, frame in enumerate(episode):
        row = _row(case, frame.next_state, qualities)
        rest = Estimate(max(row.values()), "best", frame.next_state, row) if row else None
        yield Target(frame, [frame.reward], rest, index + 1)


def expected_sarsa(case: Case, episode: list[Frame], qualities: Qualities) -> Iterator[Target]:
    for index, frame in enumerate(episode):
        rest = None
        if row := _row(case, frame.next_state, qualities):
            mean, *others = sorted(row.values(), reverse=True)
            if others:
                mean = (1 - case.epsilon) * mean + case.epsilon * sum(others) / len(others)
            rest = Estimate(mean, "expected", frame.next_state, row)
        yield Target(frame, [frame.reward], rest, index + 1)


def right_updates(rule: Rule, case: Case, episodes: list[list[Frame]]) -> list[Update]:
    qualities: Qualities = {}
    counts: Counter[tuple[Any, Any]] = Counter()
    updates: list[Update] = []
    nb_frames = 0
    for episode in episodes:
        for target in rule(case, episode, qualities):
            pair = target.frame[:2]
            counts[pair] += 1
            old, number, due = qualities.get(pair, 0.0), len(updates) + 1, nb_frames + target.due
            update = Update(
                target, case.discount, old, case.learning_rate, counts[pair], number, due
            )
            qualities[pair] = update.new
            updates.append(update)
        nb_frames += len(episode)
    return updates


def name(pair: tuple[Any, Any]) -> str:
    return f"Q({show(pair[0])}, {show(pair[1])})"


def _row(case: Case, state: Any, qualities: Qualities) -> dict[Any, float]:
    return {action: qualities.get((state, action), 0.0) for action in case.moves.get(state, {})}
