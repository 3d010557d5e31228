"""Name the mistake behind a failure, by comparing the student's code with each known one.

A mistake is named only if the correction, once given that mistake, does just what the student's
code does on every test of the group that failed, and passes every other test that the student's
code passes. If none does, or several do, nothing is said.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ai.reinforcement.course.checking.chance import seeded_generators
from ai.reinforcement.course.checking.guards import Limits, guarded
from ai.reinforcement.course.checking.solutions import Definitions, known
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.mistakes import Mistake, edited, variants_of
from ai.reinforcement.testing.context import new_test_context
from ai.reinforcement.testing.verdicts import Endless, Remark, Wrong, same

Test = Callable[..., None]
PATIENCE = 1 / 8  # of the time for a test: it only costs a diagnosis if a slow machine runs out


class _Behaviour(NamedTuple):
    error: BaseException | None
    replays: list[Callable[[Any], bool]]


@dataclass
class Examiner:
    exercise: Exercise
    limits: Limits
    draw_seed: int
    case_seed: int

    def on_correction(self, test: Test) -> BaseException | None:
        """Return how the correction fails the test, if the course has one.

        A slow machine is no fault.
        """
        if self.exercise.correction_path is None:
            return None
        error = self._watch(None, test, known(self.exercise, self.exercise.correction)).error
        return None if isinstance(error, Endless) else error

    def diagnose(
        self,
        student: Definitions,
        folder: Path,
        group: Sequence[Test],
        others: Sequence[Test],
        error: BaseException,
    ) -> list[Mistake]:
        """`group` holds the test that failed and its kin, and `others` any tests at all."""
        if not (variants := variants_of(self.exercise)):
            return []
        hang = _Behaviour(error, []) if isinstance(error, Endless) else None
        seen = [(test, hang or self._watch(folder, test, student)) for test in group]
        seen.sort(key=lambda item: item[1].error is None)  # failures rule out the most
        if not seen or seen[0][1].error is None:
            return []

        def fitting(
            suspects: Iterable[tuple[tuple[Mistake, ...], str | None]],
        ) -> set[tuple[Mistake, ...]]:
            loaded = ((names, known(self.exercise, source)) for names, source in suspects if source)
            fits = [fit for fit in loaded if all(self._acts_alike(fit[1], *item) for item in seen)]
            for test in (test for test in others if test not in group):
                failing = [fit for fit in fits if self._watch(None, test, fit[1]).error]
                if failing and self._watch(folder, test, student).error is None:
                    fits = [fit for fit in fits if fit not in failing]
            return {mistakes for mistakes, _ in fits}

        found = fitting(((variant.mistake,), variant.source) for variant in variants)
        if not found and seen[0][1].replays:
            passed = [item for item in seen if item[1].error is None][:6]
            loaded = {each.source: known(self.exercise, each.source) for each in variants}
            # Neither of two mistakes shows where the student passes, and one shows first.
            able = [
                v for v in variants if all(self._acts_alike(loaded[v.source], *i) for i in passed)
            ]
            shown = [v for v in able if self._watch(None, seen[0][0], loaded[v.source]).error]
            found = fitting(
                ((first.mistake, second.mistake), edited(first.source, second.edits))
                for first, second in combinations(able, 2)
                if first.mistake != second.mistake and (first in shown or second in shown)
            )
        return list(found.pop()) if len(found) == 1 else []

    def _watch(self, folder: Path | None, test: Test, solution: Definitions) -> _Behaviour:
        with new_test_context() as notes, seeded_generators(self.draw_seed):
            notes.generator.seed(self.case_seed)
            notes.patience = 1 if folder else PATIENCE
            try:
                with guarded(
                    replace(self.exercise, seconds=self.exercise.seconds * PATIENCE, off_limits=()),
                    folder,
                    self.limits,
                    quiet=True,
                ):
                    test(solution=solution)
            except Remark:
                return _Behaviour(None, [])
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                return _Behaviour(error, notes.replays)
        return _Behaviour(None, notes.replays)

    def _acts_alike(self, suspect: Definitions, test: Test, student: _Behaviour) -> bool:
        if student.replays and (student.error is None or type(student.error) is Wrong):
            try:
                return all(replay(suspect) for replay in student.replays)
            except (Exception, Wrong):
                return False
        ours, theirs = self._watch(None, test, suspect).error, student.error
        if isinstance(ours, Wrong) and isinstance(theirs, Wrong):
            return ours.observed is not None and same(
                ours.observed, theirs.observed, ours.tolerance
            )
        if isinstance(ours, AssertionError):
            return False  # a bare assert says nothing of what was observed
        return repr(ours) == repr(theirs) or all(isinstance(e, Endless) for e in (ours, theirs))
