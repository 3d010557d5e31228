"""An environment and a policy that follow a script, and record what a learner is shown."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any

from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.environment_types import Frame, Outcome
from ai.reinforcement.mdp_types import Policy, merge_outcomes
from ai.reinforcement.policies import EpsilonGreedyPolicy
from ai.reinforcement.tabular_mdp import MDPFromMapping
from ai.reinforcement.testing.evidence import Evidence, Step, edge_case_notes
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import Endless, Wrong, show

MAX_FRAMES = 5_000
_MDPS: dict[str, MDPFromMapping] = {}  # making one takes longer than playing it


@dataclass(frozen=True)
class Case:
    """A small problem in which nothing is left to chance.

    `moves` is {state: {action: [(next_state, reward), ...]}}. Each pair gives its outcomes in
    turn, round and round. The first state is the start, and a state that is not listed is an end.
    The policy plays the actions of a state in turn too, unless `plays` gives another order.
    """

    moves: Mapping[Any, Mapping[Any, Sequence[Outcome[Any]]]]
    rounds: int = 1
    discount: float = 1.0
    plays: Mapping[Any, Sequence[Any]] = field(default_factory=dict)
    mapping: Mapping[Any, Any] = field(default_factory=dict)
    learning_rate: float | None = None
    epsilon: float = 0.25
    n: int = 1
    reward_type: type[float] = float

    @property
    def start(self) -> Any:
        return next(iter(self.moves))

    @property
    def states(self) -> list[Any]:
        rows = (outcomes for row in self.moves.values() for outcomes in row.values())
        return list(dict.fromkeys([*self.moves, *(to for row in rows for to, _ in row)]))

    @property
    def actions(self) -> list[Any]:
        return list(dict.fromkeys(action for row in self.moves.values() for action in row))

    def renamed(self, states: Mapping[Any, Any], actions: Mapping[Any, Any]) -> "Case":
        def s(state: Any) -> Any:
            return states.get(state, state)

        def a(action: Any) -> Any:
            return actions.get(action, action)

        return replace(
            self,
            moves={
                s(state): {a(action): [(s(to), r) for to, r in row[action]] for action in row}
                for state, row in self.moves.items()
            },
            plays={s(state): list(map(a, turns)) for state, turns in self.plays.items()},
            mapping={s(state): a(action) for state, action in self.mapping.items()},
        )

    def edge_case_notes(self) -> list[str]:
        return edge_case_notes(self.states, self.actions, has_int_rewards=self.reward_type is int)

    def text(self, *settings: str) -> str:
        values = ", ".join(f"{name} = {getattr(self, name)}" for name in ("rounds", *settings))
        if self.mapping:
            values += f", policy_mapping = {show(self.mapping)}"
        lines = [f"Starting from {show(self.start)}, with {values}:"]
        for state, choices in self.moves.items():
            for action, outcomes in choices.items():
                turns = ", then ".join(
                    f"{show(to)} with reward {show(pay)}" for to, pay in outcomes
                )
                lines.append(f"  {show(state)}, {show(action)} -> {turns}")
        return "\n".join(lines + self.edge_case_notes())

    def mdp(self) -> MDPFromMapping:
        if (key := repr(self.moves)) in _MDPS:
            return _MDPS[key]
        mapping: dict[Any, Any] = {state: {} for state in self.moves}
        for state, choices in self.moves.items():
            for action, outcomes in choices.items():
                branches = [(to, 1 / len(outcomes), reward) for to, reward in outcomes]
                mapping[state][action] = merge_outcomes(branches)
                mapping |= {to: {} for to, _ in outcomes if to not in mapping}
        return _MDPS.setdefault(key, MDPFromMapping(mapping))


class RecordingPolicy(EpsilonGreedyPolicy):
    """Plays its script whatever its mapping says, so that no test depends on ties."""

    def __init__(self, case: Case) -> None:
        super().__init__(case.mapping, case.epsilon, seed=0)
        self._epsilon = case.epsilon  # as it is, for it may be a symbol
        self._turns = {
            state: cycle(case.plays.get(state, row)) for state, row in case.moves.items()
        }
        self.unplayed: dict[Any, list[Any]] = defaultdict(list)
        """The answers for each state that no frame has used."""
        self.seen: dict[Any, dict[Any, Any]] = {}
        """The mapping as it stood at the latest answer for each state."""
        self._nb_answers = 0

    def __repr__(self) -> str:
        return "<the policy>"

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        self._nb_answers += 1
        if self._nb_answers > 3 * MAX_FRAMES:
            raise Endless(message("too-many-questions", count=self._nb_answers - 1))
        if state not in self._turns:
            raise ValueError(f"the policy cannot play in {state!r}, which offers no action")
        self.unplayed[state].append(next(self._turns[state]))
        self.seen[state] = dict(self.policy_mapping)
        return self.unplayed[state][-1]


class RecordingEnvironment(EnvironmentFromMDP[Any]):
    def __init__(self, case: Case) -> None:
        super().__init__(case.mdp(), seed=0)
        self.case, self.policy = case, RecordingPolicy(case)
        self.episodes: list[list[Frame]] = []
        self.mappings: list[dict[Any, Any]] = []
        """For each frame, it holds the policy's mapping when the action was chosen."""
        self._turns = {
            (state, action): cycle(outcomes)
            for state, row in case.moves.items()
            for action, outcomes in row.items()
        }

    def __repr__(self) -> str:
        return "<the environment>"

    def evidence(self, settings: Sequence[str] = ("discount",)) -> Evidence:
        """Return the case, with those of its settings that matter, and the frames played."""
        episodes = [[Step(*map(show, frame)) for frame in episode] for episode in self.episodes]
        return Evidence(self.case.text(*settings), episodes)

    def outcome_from_state_and_action(self, state: Any, action: Any) -> Outcome[Any]:
        if (state, action) not in self._turns:
            raise not_offered(state, action, self.actions_from_state(state))
        if len(self.mappings) >= MAX_FRAMES:
            raise Endless(self._why_endless(state))
        answers = self.policy.unplayed[state]
        if action not in answers:
            verdict = message("policy-not-asked", state=show(state), action=show(action))
            raise Wrong(verdict, "bypassed the policy")
        del answers[len(answers) - 1 - answers[::-1].index(action)]
        next_state, amount = next(self._turns[state, action])
        reward = self.paid(amount)
        if not self.episodes or self.episodes[-1][-1].next_state != state:
            self.episodes.append([])
        self.episodes[-1].append(Frame(state, action, reward, next_state))
        self.mappings.append(self.policy.seen[state])
        return next_state, reward

    def paid(self, reward: float) -> float:
        return self.case.reward_type(reward)

    def _why_endless(self, state: Any) -> str:
        starts, last = {episode[0].state for episode in self.episodes}, self.episodes[-1]
        if len(starts) > 1 or len(last) > 1:
            return message("too-many-steps", count=MAX_FRAMES)
        if last[0].next_state in self.case.moves:
            return message("too-many-steps-from-one-state", count=MAX_FRAMES, state=show(state))
        return message("too-many-one-step-episodes", count=MAX_FRAMES, state=show(state))


class Replay(EnvironmentFromMDP[Any]):
    """Shows another learner the same episodes in the same order, wherever it asks to start.

    It is that learner's policy too, and answers with the actions that were drawn but not played.
    """

    def __init__(self, case: Case, recorded: RecordingEnvironment) -> None:
        super().__init__(recorded.table, seed=0)
        self.policy_mapping, self.epsilon = dict(case.mapping), case.epsilon
        self.mappings: list[dict[Any, Any]] = []
        self._episodes = iter(recorded.episodes)
        self._unplayed = {state: iter(row) for state, row in recorded.policy.unplayed.items()}

    def yield_frame_in_episode(self, state: Any, policy: Policy) -> Iterator[Frame]:
        if not self.is_end_state(state):
            for frame in next(self._episodes, ()):
                self.mappings.append(dict(self.policy_mapping))
                yield frame

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        return next(self._unplayed[state])
