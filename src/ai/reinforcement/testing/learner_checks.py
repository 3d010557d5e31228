"""Judge a learner by what it was shown: the right answer is computed from the frames it played."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ai.reinforcement.testing import greediness, oracle, shapes
from ai.reinforcement.testing.context import checking, current_test
from ai.reinforcement.testing.learner_run import Run
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.recording import Case, RecordingEnvironment
from ai.reinforcement.testing.verdicts import (
    Remark,
    Wrong,
    same,
    show,
)


@dataclass(frozen=True)
class Learner:
    """One learner of the course: its function, its right rule, and the arguments that it takes."""

    name: str
    rule: oracle.Rule | None = None  # None for the one that learns a model
    arguments: tuple[str, ...] = ("discount",)
    returns_policy: bool = False

    def check_numbers(self, solution: Any, case: Case) -> None:
        """The result must be exactly what the rule makes of the frames that were played."""
        with checking(LearnerCheck(self, solution, case, Run.check_numbers)):
            run = self.run(solution, case)
            # To return nothing at all is a symptom that too many mistakes share.
            is_telling = bool(run.result) or max(map(len, run.episodes)) <= case.n
            current_test().replays.append(
                lambda other: is_telling and same(run.replayed(other)[0], run.numbers)
            )
            current_test().trace.append(
                lambda: f"{run.story().text(whole=True)}\nYou returned: {show(run.numbers)}"
            )
            run.check_numbers()

    def check_policy(self, solution: Any, case: Case) -> None:
        """The returned policy must be greedy for the returned qualities."""
        LearnerCheck(self, solution, case, greediness.check_returned_policy).check()

    def check_steering(self, solution: Any, case: Case) -> None:
        """The policy's own mapping must be greedy at each step, and at the end."""
        LearnerCheck(self, solution, case, greediness.check_updated_policy).check()

    def check_rounds(self, solution: Any) -> None:
        """Each round plays an episode, and nothing is kept from one call to the next."""
        case = Case({"a": {"go": [("end", 1)]}}, rounds=3, learning_rate=self._fixed_rate)
        first = self.run(solution, case)
        once = self.run(solution, replace(case, moves={"a": {"go": [("end", 7)]}}, rounds=1))
        for run, most in (first, 6), (once, 1):
            rounds, played = run.case.rounds, len(run.episodes)
            if not rounds <= played <= most:
                raise Wrong(
                    message("wrong-number-of-episodes", rounds=rounds, played=played),
                    ("episodes", played),
                    evidence=run.setting(),
                )
        if show(first.numbers) != show(again := self.run(solution, case).numbers):
            raise Wrong(
                message("state-kept-between-calls", first=show(first.numbers), again=show(again)),
                evidence=first.setting(),
            )

    def check_starts(self, solution: Any) -> None:
        """A learner that updates its policy also starts from every state of the mapping."""
        moves = {"a": {"go": [("end", 1)]}, "island": {"go": [("end", 2)]}}
        case = Case(moves, rounds=2, mapping={"island": "go"}, learning_rate=self._fixed_rate)
        run = self.run(solution, case)
        starts = Counter(episode[0].state for episode in run.episodes)
        for state in moves:
            if starts[state] < 2:
                raise Wrong(
                    message("too-few-starts", count=starts[state], state=repr(state)),
                    (state, starts[state]),
                    evidence=run.environment.evidence(self.arguments),
                )

    def remark_if_untried_is_passed_over(self, solution: Any) -> None:
        moves = {"a": {"x": [("end", -5)], "y": [("end", -9)]}}
        run = self.run(solution, Case(moves, mapping={"a": "x"}, learning_rate=0.5))
        greediness.check_updated_policy(run)
        if run.first_mapping["a"] == run.episodes[0][0].action:
            raise Remark(message("only-tried-actions"))

    def remark_if_step_is_fixed(self, solution: Any) -> None:
        """Ends the test for a learner that has no 1/N. One that has must get it right."""
        case = Case({"a": {"go": [("end", 1), ("end", 5), ("end", 2)]}})
        self.run(solution, replace(case, learning_rate=0.25))  # other faults are no remarks
        with suppress(TypeError, ValueError, NotImplementedError, AssertionError):
            step = self.run(solution, case).numbers.get(("a", "go"), 0)
            thrice = self.run(solution, replace(case, rounds=3)).numbers.get(("a", "go"))
            if not (0 < step < 1 and same(thrice, step * ((1 - step) * (6 - step) + 2))):
                return
        raise Remark(message("fixed-step-size"))

    def call(self, solution: Any, case: Case, environment: Any, policy: Any) -> tuple[Any, Any]:
        """Return the numbers that the learner returns, and its policy mapping if it returns one."""
        function = getattr(solution, self.name)
        result = self.raw_result(solution, case, environment, policy)
        if self.rule is None:
            return shapes.as_model(function, result), None
        if self.returns_policy:
            return shapes.as_qualities_and_policy(function, result)
        return shapes.as_qualities(function, result), None

    def raw_result(self, solution: Any, case: Case, environment: Any, policy: Any) -> Any:
        settings = {name: getattr(case, name) for name in self.arguments}
        return getattr(solution, self.name)(
            environment, case.start, policy, nb_episodes_per_state=case.rounds, **settings
        )

    @property
    def _fixed_rate(self) -> float | None:
        return 0.25 if "learning_rate" in self.arguments else None

    def run(
        self, solution: Any, case: Case, kind: type[RecordingEnvironment] = RecordingEnvironment
    ) -> Run:
        return Run(self.call, self.rule, self.arguments, solution, kind(case))


@dataclass(frozen=True)
class LearnerCheck:
    """`judge` raises `Wrong` if the run of that solution on that case is wrong."""

    learner: Learner
    solution: Any
    case: Case
    judge: Callable[[Run], None]

    def run(self, kind: type[RecordingEnvironment] = RecordingEnvironment) -> Run:
        return self.learner.run(self.solution, self.case, kind)

    def check(self) -> None:
        with checking(self):
            self.judge(self.run())
