"""The environment and the policy of a game, which tell the recorder of each step."""

from collections.abc import Callable, Collection, Iterator, Set
from dataclasses import replace
from random import Random
from typing import Any

from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement.course.player.recording import Moment, Recording, label
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Environment, Frame, LiveEnvironment, Outcome
from ai.reinforcement.mdp_types import Policy
from ai.reinforcement.policies import EpsilonGreedyPolicy
from ai.reinforcement.problems.loading import LiveProblem
from ai.reinforcement.tabular_mdp import TabularMDP

Chooser = Callable[[Recording], tuple[Any] | None]
"""Asked once before each step: (the player's action,), or None to leave it to the policy."""


class InteractiveEnvironment(Environment[Any]):
    """Like a live environment, it picks its own starts, whatever a learner asks for."""

    def __init__(
        self, problem: TabularMDP | LiveProblem, recording: Recording, choose: Chooser
    ) -> None:
        seed, self.recording, self._choose = recording.seed, recording, choose
        self._problem, self._generator = problem, Random(seed)
        self._inner = (
            problem.environment(seed)
            if isinstance(problem, LiveProblem)
            else EnvironmentFromMDP(problem, seed=seed)
        )
        self.mdp = getattr(self._inner, "mdp", None)
        self.episodes: list[list[Frame]] = []
        self.on_step: Callable[[Moment], None] = lambda _: None
        """It is called once the learner has had the time to learn from that step."""
        self._moment: Moment | None = None
        self._move: tuple[Any] | None = None
        self._is_asked = self.is_cut = self.was_cut = False
        self.only_start = self.state = self._first_state()

    def reset(self) -> Any:
        if self.episodes:
            self.state, self.is_cut = self._first_state(), False
        if self._moment and not self._moment.is_last:
            self._moment.is_last = self.was_cut = True
            self._moment.notes.append("The learner leaves this episode before its end.")
        self.episodes.append([])
        return self.state

    def actions_from_state(self, state: Any) -> Set[Any]:
        return self._inner.actions_from_state(state)

    def yield_frame_in_episode(self, state: Any, policy: Policy) -> Iterator[Frame]:
        for frame in super().yield_frame_in_episode(self.reset(), policy):
            yield frame
            if self.is_cut:
                return

    def move_in(self, state: Any) -> tuple[Any] | None:
        """Return the player's move, if it is their turn."""
        if self.is_cut or not self.episodes or state not in {self.state}:
            return None
        if not self._is_asked and self.actions_from_state(state):
            self.publish()
            self.recording.waiting_in = [state]
            self._move, self._is_asked = self._choose(self.recording), True
            self.recording.waiting_in = []
        return self._move

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        move = self.move_in(self.state)
        self.state, reward = self._inner.outcome_from_state_and_action(state, action)
        self._meet(self.state)
        self.is_cut = self.was_cut = isinstance(self._problem, LiveProblem) and self._is_timed_out()
        (episode := self.episodes[-1]).append(Frame(state, action, reward, self.state))
        before = self.recording.moments[-1].earned if len(episode) > 1 else 0.0
        earned = before + self.recording.discount ** (len(episode) - 1) * reward
        is_last = self.is_cut or self.is_end_state(self.state)
        self._moment = Moment(episode[-1], len(self.episodes), len(episode), earned, is_last)
        self._moment.is_yours, self._is_asked, self._move = bool(move), False, None
        if self.is_cut:
            self._moment.notes.append("Time is up.")
        if move and move != (action,):
            self._moment.notes.append(f"The policy said {label(move[0])}, and was not followed.")
        return self.state, reward

    def again(self) -> "InteractiveEnvironment":
        """Return a new environment with the same seed, in which the same moves are played."""
        moves = iter([(frame.action,) for episode in self.episodes for frame in episode])
        recording = replace(self.recording, moments=[])
        return InteractiveEnvironment(self._problem, recording, lambda _: next(moves, None))

    def publish(self) -> None:
        if moment := self._moment:
            self._moment = None
            self.on_step(moment)
            self.recording.moments.append(moment)

    def _is_timed_out(self) -> bool:
        return getattr(self._inner, "is_cut", False) and not self.is_end_state(self.state)

    def _first_state(self) -> Any:
        if isinstance(table := self._problem, TabularMDP):
            return self._generator.choices(table.starts, table.start_probabilities.tolist())[0]
        assert isinstance(self._inner, LiveEnvironment)
        return self._meet(self._inner.reset())

    def _meet(self, state: Any) -> Any:
        if state not in self.recording.actions:
            self.recording.actions[state] = in_fixed_order(self.actions_from_state(state))
        return state


class InteractivePolicy(EpsilonGreedyPolicy):
    """Plays what `move_in` says. Otherwise it follows its mapping, which may be empty."""

    def __init__(
        self, move_in: Callable[[Any], tuple[Any] | None], epsilon: float, seed: int
    ) -> None:
        super().__init__({}, epsilon, seed=seed)
        self._move_in = move_in

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        move = self._move_in(state)
        return move[0] if move else super().action_from_state(state, actions)
