"""Tell which algorithm a solution is, whatever the bugs in its arithmetic.

No number is compared with the right one. A reward is changed, to see what depends on it. The
rewards are fresh, so that answers learned by heart depend on nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.fresh import dice
from ai.reinforcement.testing.learner_checks import Learner
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.recording import Case, RecordingEnvironment
from ai.reinforcement.testing.shapes import Function, as_model, as_qualities
from ai.reinforcement.testing.verdicts import Wrong, expect, same

NOTHING = 1e-3
Moves = Mapping[Any, Mapping[Any, Any]]
Source = Literal["the action played next", "the best next action", "all the next actions"]


def expect_target_from(learner: Learner, solution: Any, source: Source) -> None:
    """In b, 'other' is played twice, and then always 'played'. One has a huge reward or cost."""
    fortune = dice().uniform(1e6, 2e6)

    def share(action: str, pays: float) -> float:
        """Return the share of the fortune that reaches the Q-value of the step before."""
        choices = {"played": [("c", 1.0)], "other": [("c", 1.0)]} | {action: [("c", pays)]}
        moves: Moves = {"a": {"go": [("b", 0)]}, "b": choices, "c": {"go": [("end", 0)]}}
        plays = {"b": ["other"] * 2 + ["played"] * 200}
        case = Case(moves, rounds=9, discount=0.9, plays=plays, epsilon=0.4)
        learned = _qualities(learner, solution, case)
        return abs(sum(quality for (state, _), quality in learned.items() if state == "a") / pays)

    # For each action, the smaller and the larger of its two shares.
    played, other = (
        sorted(share(a, pays) for pays in (fortune, -fortune)) for a in ("played", "other")
    )
    found: Source | None = None
    if played[0] > NOTHING:
        found = "the action played next" if played[1] > 3.5 * other[1] else "all the next actions"
    elif min(played[1], other[1]) > NOTHING:
        found = "the best next action"
    expect("What the target rests on", found, source)


def steps_seen_ahead(learner: Learner, solution: Any, n: int = 1) -> int:
    """Return how many steps back one long episode carries a reward."""
    rewards = [dice().uniform(1, 2)] * 7

    def qualities(paid: list[float]) -> Mapping[Any, float]:
        moves = {step: {"go": [(step + 1, reward)]} for step, reward in enumerate(paid, start=1)}
        return _qualities(learner, solution, Case(moves, discount=0.9, n=n))

    before, after = qualities(rewards), qualities([*rewards[:4], 9, *rewards[5:]])
    moved = [pair[0] for pair in after if after[pair] != before.get(pair, 0)]
    if not moved:
        raise Wrong(message("rewards-ignored"))
    return int(max(abs(5 - state) for state in moved))


def expect_steering(learner: Learner, solution: Any) -> None:
    pays = dice().uniform(1, 2)
    mapped = []
    for x, y in (pays, 9), (9, pays):
        moves: Moves = {"a": {"x": [("b", x)], "y": [("b", y)]}, "b": {"go": [("end", 0)]}}
        policy = _play(learner, solution, Case(moves, rounds=4))[1].policy
        mapped.append(policy.policy_mapping.get("a"))
    expect("Whether the policy's mapping depends on the rewards", mapped[0] != mapped[1], True)


def expect_counting(learner: Learner, solution: Any) -> None:
    chances, function = [], getattr(solution, learner.name)
    for nb_wins in dice().randint(1, 3), dice().randint(6, 8):
        outcomes = [("won", 1)] * nb_wins + [("lost", 2)] * (9 - nb_wins)
        result, _ = _play(learner, solution, Case({"a": {"go": outcomes}}, rounds=9))
        learned = as_model(function, result).get("a", {}).get("go", {})
        chances.append({to: probability for to, (probability, _) in learned.items()})
    expect("Whether a probability depends on the counts", chances[0] != chances[1], True)


def expect_planning(planner: Function, *, of_values: bool) -> None:
    """It looks ahead, and its values, or else its policy, follow one action of the two."""
    low, high = dice().uniform(1, 2), dice().uniform(50, 60)

    def plan(x: float, y: float) -> Any:
        choice = {"x": {"end": (1, x)}, "y": {"end": (1, y)}}
        return planner(CountedMDP({"a": {"go": {"b": (1, 0)}}, "b": choice, "end": {}}), 0.5)

    def rests_on(x: float, y: float) -> list[bool]:
        base, *others = (plan(*pay).values.get("b") for pay in [(x, y), (x + 1, y), (x, y + 1)])
        return [not same(other, base, 1e-6) for other in others]

    if of_values:
        chooses = sorted([rests_on(low, high), rests_on(high, low)]) == [
            [False, True],
            [True, False],
        ]
    else:
        chooses = plan(low, high).policy_mapping.get("b") != plan(high, low).policy_mapping.get("b")
    expect("Whether it follows the best action", chooses, True)
    near, far = (
        (each.values.get("a"), each.qualities.get(("a", "go")))
        for each in map(plan, (low, high), (low, high))
    )
    expect("Whether a state's worth rests on what comes later", near != far, True)


def _play(learner: Learner, solution: Any, case: Case) -> tuple[Any, RecordingEnvironment]:
    environment = RecordingEnvironment(case := replace(case, learning_rate=0.25))
    return learner.raw_result(solution, case, environment, environment.policy), environment


def _qualities(learner: Learner, solution: Any, case: Case) -> Mapping[Any, float]:
    """Return the Q-values, whether or not a policy comes beside them."""
    result, _ = _play(learner, solution, case)
    function: Callable[..., Any] = getattr(solution, learner.name)
    return as_qualities(
        function, result[0] if isinstance(result, tuple | list) and result else result
    )
