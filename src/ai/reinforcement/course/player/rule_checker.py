"""Explain each change of a table by the learner's rule, and say where the two part."""

from collections import Counter, deque
from itertools import islice
from typing import Any, NamedTuple

from ai.reinforcement.course.player.recording import (
    Moment,
    Pair,
    Recording,
    number,
    quality_name,
)
from ai.reinforcement.environment_types import Frame
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.testing import oracle
from ai.reinforcement.testing.oracle import Update
from ai.reinforcement.testing.recording import Case
from ai.reinforcement.testing.verdicts import same

RULES: dict[str, oracle.Rule] = {
    **dict.fromkeys(("model_free_Monte_Carlo", "monte_carlo_control"), oracle.monte_carlo),
    **dict.fromkeys(("sarsa", "sarsa_with_update", "n_step_sarsa"), oracle.sarsa),
    **dict.fromkeys(("qlearning", "qlearning_with_update"), oracle.qlearning),
    "expected_sarsa": oracle.expected_sarsa,
}


class _Table(dict[Pair, float]):
    initial = 0.0

    def get(self, pair: Pair, _: Any = None, /) -> Any:
        return super().get(pair, self.initial)


class _Due(NamedTuple):
    episode: list[Frame]
    first: int
    last: int


class RuleChecker:
    """A learner may learn a frame later than it could, so the frames that are due queue up."""

    def __init__(self, recording: Recording, setting: Setting) -> None:
        self._rule, self._step_size = RULES[setting.learner], setting.step_size
        n = (setting.description.defaults | setting.parameters).get("n", 1)
        moves: Any = recording.actions
        self._case = Case(moves, discount=recording.discount, epsilon=setting.epsilon, n=n)
        self.reach = n + 1 if self._rule is oracle.sarsa else 1
        """How many frames a target needs."""
        self._table, self._counts = _Table(), Counter[Pair]()
        self._table.initial = recording.initial_quality
        self._due: deque[_Due] = deque()

    def explain(self, moment: Moment, episode: list[Frame], *, is_cut: bool, is_seen: bool) -> None:
        """`episode` ends with the moment's frame. `is_seen` says that the table has been read."""
        self._queue(episode, moment.is_last)
        if is_cut:  # the last targets may rest on an action that was never played
            self._counts.update(due.episode[due.first][:2] for due in self._due)
            self._due.clear()
        else:
            self._match(moment, may_wait=not (moment.is_last and is_seen))
        self._table.update((pair, new) for pair, (_, new) in moment.changes.items())

    def _queue(self, episode: list[Frame], is_over: bool) -> None:
        length = len(episode)
        if self._rule is oracle.monte_carlo:
            visits = {episode[i][:2]: i for i in reversed(range(length))} if is_over else {}
            self._due += (_Due(episode, first, length) for first in sorted(visits.values()))
        else:
            firsts = range(max(length - self.reach, 0), length - (not is_over) * (self.reach - 1))
            self._due += (_Due(episode, first, first + self.reach) for first in firsts)

    def _match(self, moment: Moment, *, may_wait: bool) -> None:
        """Take as many of the due updates as give the learner's table; failing that, all."""
        table, counts, updates = self._table, Counter[Pair](), list[Update]()
        seen = {pair: new for pair, (_, new) in moment.changes.items()}
        before: dict[Pair, float] = {}
        apart, nb_matched = set(seen), 0
        for due in self._due:
            pair = due.episode[due.first][:2]
            counts[pair] += 1
            updates.append(update := self._update(due, self._counts[pair] + counts[pair]))
            before.setdefault(pair, update.old)
            table[pair] = update.new
            apart.add(pair)
            if same(update.new, seen.get(pair, before[pair])):
                apart.remove(pair)
            nb_matched = nb_matched if apart else len(updates)
            if apart and may_wait and not seen:
                break
        is_right = bool(nb_matched or not seen) if may_wait else not apart
        moment.updates = updates[: nb_matched if is_right else None]
        if not is_right:
            for pair in islice((pair for pair in [*before, *seen] if pair in apart), 1):
                stored, right = seen.get(pair, before.get(pair, 0.0)), table.get(pair)
                text = "{:.10g}".format if number(stored) == number(right) else number
                moment.notes.append(
                    f"Your table now has {quality_name(pair)} = {text(stored)}, where the rule "
                    f"gives {text(right)}."
                )
        table.update(before)
        for update in moment.updates:
            self._counts[update.pair] += 1
            self._due.popleft()

    def _update(self, due: _Due, count: int) -> Update:
        target = next(self._rule(self._case, due.episode[due.first : due.last], self._table))
        old = self._table.get(target.frame[:2])
        return Update(target, self._case.discount, old, self._step_size, count)
