"""How long each learner of a comparison needs before its error is known to be small."""

from dataclasses import replace

from ai.reinforcement._fast.compiled.cache import can_compile
from ai.reinforcement.experiments.plan import Plan
from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.learners.job import Job

STEPS_ON_A_TABLE, STEPS_OTHERWISE = 3_000_000, 100_000  # that a run may take, by default


class FinalBound(Precision):
    """It looks at the end only, and so never cuts a run short."""

    def __init__(self) -> None:
        super().__init__(1e-300)

    def begin(self, job: Job) -> int:
        super().begin(job)
        return job.nb_rounds


def patient(plan: Plan, *, is_live: bool) -> Plan:
    """The same conditions, with many more rounds."""
    steps = STEPS_OTHERWISE if is_live else STEPS_ON_A_TABLE
    rounds = max(plan.rounds, float(f"{steps / plan.steps_per_round:.1g}"))
    return replace(plan, rounds=int(rounds), nb_steps=steps, compiled=not is_live and can_compile())
