"""One call of a learner on a case, and what is wrong with the numbers that it returns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ai.reinforcement.environment_types import Frame
from ai.reinforcement.testing import oracle
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.recording import Case, RecordingEnvironment, Replay
from ai.reinforcement.testing.verdicts import Wrong, same, show


class Run:
    def __init__(
        self,
        call: Callable[[Any, Case, Any, Any], tuple[Any, Any]],
        rule: oracle.Rule | None,
        settings: Sequence[str],
        solution: Any,
        environment: RecordingEnvironment,
    ) -> None:
        self._call, self.rule, self._settings = call, rule, settings
        self.environment, self.episodes = environment, environment.episodes
        self.case, policy = environment.case, environment.policy
        self.first_mapping = policy.policy_mapping
        current_test().scene = lambda: environment.evidence(settings)
        self.result, self.policy_mapping = call(solution, self.case, environment, policy)
        self.numbers = self._without_zeros(self.result)
        if not self.episodes:
            raise Wrong(message("no-episode"), "too few", evidence=self.setting())

    @cached_property
    def updates(self) -> list[oracle.Update]:
        return (
            [] if self.rule is None else oracle.right_updates(self.rule, self.case, self.episodes)
        )

    def replayed(self, other_solution: Any) -> tuple[Any, Any, Replay]:
        """Return the numbers and the mapping of another solution, when it is shown the
        same frames.
        """
        replay = Replay(self.case, self.environment)
        case = replace(self.case, rounds=len(self.episodes))
        result, mapping = self._call(other_solution, case, replay, replay)
        return self._without_zeros(result), mapping, replay

    def check_numbers(self, *suspects: tuple[Any, Any]) -> None:
        """Those pairs are looked at first."""
        if not self.are_episodes_whole:
            evidence = self.environment.evidence(self._settings)
            raise Wrong(message("unfinished-episode"), evidence=evidence)
        if self.rule is None:
            self._check_model()
        elif pairs := self.wrong_pairs(*suspects):
            raise Wrong(self._objection(pairs[0]), evidence=self.story(pairs[0]))

    def wrong_pairs(self, *suspects: tuple[Any, Any]) -> list[tuple[Any, Any]]:
        """The suspects come first, and then the pairs in the order of their last updates."""
        last_updates = reversed(dict.fromkeys(update.pair for update in reversed(self.updates)))
        return [
            pair
            for pair in dict.fromkeys([*suspects, *last_updates, *self.result])
            if not same(self.result.get(pair, 0), self._right.get(pair, 0))
        ]

    @property
    def are_episodes_whole(self) -> bool:
        return not any(episode[-1].next_state in self.case.moves for episode in self.episodes)

    @cached_property
    def _right(self) -> oracle.Qualities:
        return {update.pair: update.new for update in self.updates}

    def _objection(self, pair: tuple[Any, Any]) -> str:
        notes = ""
        if strays := [key for key in self.numbers if key not in self._right]:
            number = show(self.numbers[strays[0]])
            notes += "\n" + message("pair-never-played", number=number, key=show(strays[0]))
        if drawn := [state for state, left in self.environment.policy.unplayed.items() if left]:
            notes += "\n" + message("actions-not-played", state=show(drawn[0]))
        name, right = oracle.name(pair), show(self._right.get(pair, 0))
        if pair not in self.result:
            return message("missing-q-value", pair=name, right=right, notes=notes)
        got = show(self.result[pair])
        return message("wrong-q-value", pair=name, right=right, got=got, notes=notes)

    def _check_model(self) -> None:
        frames = [frame for episode in self.episodes for frame in episode]
        met = dict.fromkeys(state for frame in frames for state in (frame.state, frame.next_state))
        for state in [*met, *self.numbers]:
            right, sums = _counted_choices(frames, state)
            if state not in self.numbers or not same(self.numbers[state], right):
                found = show(self.numbers[state]) if state in self.numbers else "missing"
                raise Wrong(
                    message(
                        "wrong-model", counts=sums, state=show(state), right=show(right), got=found
                    ),
                    evidence=self.story(),
                )

    def setting(self) -> Evidence:
        return Evidence(self.case.text(*self._settings))

    def story(self, pair: tuple[Any, Any] | None = None) -> Evidence:
        """Return the problem, the frames and the right updates: all of them, or those
        of one pair.
        """
        evidence, updates = self.environment.evidence(self._settings), self.updates
        if pair is not None:
            updates = [update for update in updates if update.pair == pair]
        evidence.updates = [update.text() for update in updates]
        return evidence

    def _without_zeros(self, result: Any) -> Any:
        return {key: value for key, value in result.items() if not same(value, 0)}


def rewards_by_outcome(frames: list[Frame], state: Any) -> dict[Any, dict[Any, list[float]]]:
    """Return the rewards by action, and then by next state."""
    rewards: dict[Any, dict[Any, list[float]]] = {}
    for origin, action, reward, next_state in frames:
        if origin == state:
            rewards.setdefault(action, {}).setdefault(next_state, []).append(reward)
    return rewards


def _counted_choices(frames: list[Frame], state: Any) -> tuple[dict[Any, Any], str]:
    """Return the right model of one state, and the arithmetic behind it."""
    rewards = rewards_by_outcome(frames, state)
    choices: dict[Any, Any] = {action: {} for action in rewards}
    sums = "Right counts:\n" if rewards else ""
    for action, by_next_state in rewards.items():
        tries = sum(map(len, by_next_state.values()))
        for to, paid in by_next_state.items():
            choices[action][to] = (len(paid) / tries, sum(paid) / len(paid))
            sums += (
                f"  {show(state)}, {show(action)} -> {show(to)}: probability {len(paid)}/{tries},"
                f" reward {show(sum(paid))}/{len(paid)}\n"
            )
    return choices, sums
