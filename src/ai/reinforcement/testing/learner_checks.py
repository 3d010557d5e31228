"""Judge a learner by what it was shown: the right answer is computed from the frames it played."""

from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property
from io import StringIO
from statistics import fmean
from typing import Any

from ai.reinforcement.environment_types import Frame
from ai.reinforcement.testing import oracle, shapes
from ai.reinforcement.testing.evidence import SHOWN, Evidence
from ai.reinforcement.testing.recording import Case, RecordingEnvironment, Replay
from ai.reinforcement.testing.verdicts import Wrong, notebook, same, show


@dataclass(frozen=True)
class Learner:
    """One learner of the course: its function, its right rule, and the arguments that it takes."""

    name: str
    rule: oracle.Rule | None = None  # None for the one that learns a model
    arguments: tuple[str, ...] = ("discount",)
    returns_policy: bool = False

    def check_numbers(self, solution: Any, case: Case) -> None:
        """The result must be exactly what the rule makes of the frames that were played."""
        run = _Run(self, solution, case)
        notebook().replays.append(run.is_matched_by)
        notebook().trace.append(lambda: f"{run.story().text()}\nYou returned: {show(run.numbers)}")
        if run.objection is None:
            return
        if not notebook().explains:
            raise Wrong("")
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            shorter = (_Run(self, solution, replace(case, rounds=n)) for n in range(1, case.rounds))
            run = next((smallest for smallest in shorter if smallest.objection), run)
        pair, verdict = run.objection or (None, "")
        raise Wrong(verdict, evidence=run.story(pair))

    def check_rounds(self, solution: Any) -> None:
        """Each round plays an episode, and nothing is kept from one call to the next."""
        case = Case({"a": {"go": [("end", 1)]}}, rounds=3)
        first = _Run(self, solution, case)
        once = _Run(self, solution, Case({"a": {"go": [("end", 7)]}}))
        for run, most in (first, 6), (once, 1):
            rounds, played = run.case.rounds, len(run.episodes)
            if not rounds <= played <= most:
                raise Wrong(
                    f"Each round plays one episode from 'a', so {rounds} should "
                    f"be played. You played {played}.",
                    "too few" if played < rounds else "too many",
                    evidence=run.setting(),
                )
        if show(first.numbers) != show(again := _Run(self, solution, case).numbers):
            raise Wrong(
                f"One call returned {show(first.numbers)}, and the same call "
                f"later returned {show(again)}.\nEach call must start afresh: make your tables "
                "inside the function.",
                evidence=first.setting(),
            )

    def check_starts(self, solution: Any) -> None:
        """A learner that steers also starts from the states of the mapping, met or not."""
        moves = {"a": {"go": [("end", 1)]}, "island": {"go": [("end", 2)]}}
        run = _Run(self, solution, Case(moves, rounds=2, mapping={"island": "go"}))
        starts = Counter(episode[0].state for episode in run.episodes)
        for state in moves:
            if starts[state] < 2:
                raise Wrong(
                    f"Each round should play from 'a' and from the mapped state "
                    f"'island', but {starts[state]} of your episodes began at {state!r}.",
                    state,
                    evidence=run.setting(),
                )

    def check_policy(self, solution: Any, case: Case) -> None:
        """The returned policy must be greedy for the returned qualities."""
        run = _Run(self, solution, case)
        played = dict.fromkeys(frame[:2] for episode in run.episodes for frame in episode)
        qualities = {pair: run.numbers.get(pair, 0.0) for pair in played}
        if (fault := _not_greedy(case, run.policy_mapping, qualities)) is not None:
            raise Wrong(f"In the policy that you returned, {fault}", evidence=run.setting())

    def check_steering(self, solution: Any, case: Case) -> None:
        """The policy's own mapping must be greedy at each step, and at the end."""
        run = _Run(self, solution, case)
        environment, updates = run.environment, run.updates
        if environment.policy.policy_mapping is not run.first_mapping:
            raise Wrong("policy.policy_mapping is no longer the dict that it was.", "rebound")

        def fault(mapping: dict[Any, Any], nb_frames: int) -> str | None:
            qualities = {update.pair: update.new for update in updates if update.due <= nb_frames}
            return _not_greedy(case, mapping, qualities)

        if (at_end := fault(run.first_mapping, len(environment.mappings))) is not None:
            kind = "untouched" if run.first_mapping == case.mapping else "not greedy"
            raise Wrong(
                f"In policy.policy_mapping at the end, {at_end}", kind, evidence=run.story()
            )
        for index, mapping in enumerate(environment.mappings):
            # Choosing the next action just before the latest update is as good.
            if (then := fault(mapping, index)) and fault(mapping, index - 1):
                raise Wrong(
                    f"When frame {index + 1} was played, {then}", "late", evidence=run.story()
                )

    def call(self, solution: Any, case: Case, environment: Any, policy: Any) -> tuple[Any, Any]:
        """The numbers that the learner returns, and its policy mapping if it returns one."""
        function = getattr(solution, self.name)
        settings = {name: getattr(case, name) for name in self.arguments}
        result = function(
            environment, case.start, policy, nb_episodes_per_state=case.rounds, **settings
        )
        if self.rule is None:
            return shapes.as_model(function, result), None
        if self.returns_policy:
            qualities, mapping = shapes.as_qualities_and_policy(function, result)
        else:
            qualities, mapping = shapes.as_qualities(function, result), None
        return {
            pair: quality for pair, quality in qualities.items() if not same(quality, 0)
        }, mapping


class _Run:
    """One call of a learner on a case, and all that it was shown."""

    def __init__(self, learner: Learner, solution: Any, case: Case) -> None:
        self.learner, self.case = learner, case
        self.environment = RecordingEnvironment(case)
        policy = self.environment.policy
        self.first_mapping = policy.policy_mapping
        self.numbers, self.policy_mapping = learner.call(solution, case, self.environment, policy)
        self.episodes = self.environment.episodes
        if not self.episodes:
            raise Wrong("You played no episode.", "too few", evidence=self.setting())

    @cached_property
    def updates(self) -> list[oracle.Update]:
        rule = self.learner.rule
        return [] if rule is None else oracle.right_updates(rule, self.case, self.episodes)

    def is_matched_by(self, other_solution: Any) -> bool:
        replay = Replay(self.case, self.environment)
        case = replace(self.case, rounds=len(self.episodes))
        return same(self.learner.call(other_solution, case, replay, replay)[0], self.numbers)

    @cached_property
    def objection(self) -> tuple[tuple[Any, Any] | None, str] | None:
        """What is wrong, if anything, and the pair that it concerns."""
        if any(episode[-1].next_state in self.case.moves for episode in self.episodes):
            return None, "One of your episodes stops before it reaches an end state."
        if self.learner.rule is None:
            return self._objection_to_model()
        right = {update.pair: update.new for update in self.updates}
        last_updates = reversed(dict.fromkeys(update.pair for update in reversed(self.updates)))
        for pair in [*last_updates, *self.numbers]:
            if not same(got := self.numbers.get(pair, 0), right.get(pair, 0)):
                why = "" if pair in right else " (it was never played)"
                found = show(got) if got else "0, or nothing"
                verdict = f"{oracle.name(pair)} should be {show(right.get(pair, 0))}{why}"
                return pair, f"{verdict}, but you returned {found}."
        return None

    def _objection_to_model(self) -> tuple[None, str] | None:
        frames = [frame for episode in self.episodes for frame in episode]
        met = dict.fromkeys(state for frame in frames for state in (frame.state, frame.next_state))
        for state in [*met, *self.numbers]:
            right, sums = _counted_choices(frames, state)
            if state not in self.numbers or not same(self.numbers[state], right):
                found = show(self.numbers[state]) if state in self.numbers else "missing"
                return None, (
                    f"{sums}The model of state {show(state)}\n"
                    f"  should be {show(right)}\n  but it is {found}"
                )
        return None

    def setting(self) -> Evidence:
        return Evidence(self.case.text(*self.learner.arguments))

    def story(self, pair: tuple[Any, Any] | None = None) -> Evidence:
        """The problem, the frames and the right updates: all of them, or those of one pair."""
        evidence, updates = self.environment.evidence(self.learner.arguments), self.updates
        if pair is not None and len(updates) > SHOWN:
            updates = [update for update in updates if update.pair == pair]
        evidence.updates = [update.arithmetic() for update in updates]
        return evidence


def _counted_choices(frames: list[Frame], state: Any) -> tuple[dict[Any, Any], str]:
    """The right model of one state, and the arithmetic behind it."""
    rewards: dict[Any, dict[Any, list[float]]] = {}
    for frame in frames:
        if frame.state == state:
            rewards.setdefault(frame.action, {}).setdefault(frame.next_state, []).append(
                frame.reward
            )
    choices: dict[Any, Any] = {action: {} for action in rewards}
    sums = "Right counts:\n" if rewards else ""
    for action, by_next_state in rewards.items():
        tries = sum(map(len, by_next_state.values()))
        for to, paid in by_next_state.items():
            choices[action][to] = (len(paid) / tries, fmean(paid))
            sums += (
                f"  {show(state)}, {show(action)} -> {show(to)}: probability {len(paid)}/{tries},"
                f" reward {show(sum(paid))}/{len(paid)}\n"
            )
    return choices, sums


def _not_greedy(case: Case, mapping: dict[Any, Any], tried: oracle.Qualities) -> str | None:
    """The best of all the actions will do, and so will the best of those tried."""
    for state in dict.fromkeys(state for state, _ in tried):
        row = {action: tried.get((state, action), 0.0) for action in case.moves[state]}
        best_tried = max(row[action] for action in row if (state, action) in tried)
        fine = [action for action in row if same(row[action], max(row.values()))]
        fine += [action for action in row if same(tried.get((state, action)), best_tried)]
        if state not in mapping or mapping[state] not in fine:
            found = f"maps to {show(mapping[state])}" if state in mapping else "is missing"
            return f"state {show(state)} {found}, but its qualities are {show(row)}."
    return None
