"""Let a learner play a game, and note what each step does to its table."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from math import isnan
from typing import Any

from ai.reinforcement.course.player.finding_tables import Row, Search, TablePlace, library_rows
from ai.reinforcement.course.player.interactive import InteractiveEnvironment, InteractivePolicy
from ai.reinforcement.course.player.recording import Moment, label, number
from ai.reinforcement.course.player.rule_checker import RULES, RuleChecker
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.experiments.scheduler import (
    EpisodeScheduler,
    LearnerFailedError,
    run_own_learner,
)
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.planning.value_iteration import value_iteration
from ai.reinforcement.tabular_mdp import MDPFromMapping
from ai.reinforcement.testing.verdicts import Endless

MAX_STEPS = 200_000
FEW_STATES, FULL_LOOK_STEPS = 12, 100
# As a set, these actions are not in their sorted order.
TINY = MDPFromMapping(
    {
        "a": {action: {"b": (0.8, action + 0.5), "a": (0.2, -1.0)} for action in (8, 1, 3)},
        "b": {action: {"end": (0.5, -action), "out": (0.5, 7.0)} for action in (8, 1, 3)},
        "end": {},
        "out": {},
    }
)


class Learning:
    def __init__(self, environment: InteractiveEnvironment, setting: Setting) -> None:
        self._environment, self._setting, self._recording = (
            environment,
            setting,
            environment.recording,
        )
        has_rule = setting.learner in RULES
        self._rule_checker = RuleChecker(environment.recording, setting) if has_rule else None
        self._table: dict[tuple[Any, Any], float] = {}
        self._met: dict[Any, None] = {}
        self._rows: Callable[[], Row] | None = None
        self._steps_at_rerun = 0
        environment.on_step = self._on_step

    def play(self) -> None:
        """Play until whoever chooses the moves raises `StopLearner`."""
        environment, setting = self._environment, self._setting
        discount = self._recording.discount
        policy = InteractivePolicy(environment.move_in, setting.epsilon, self._recording.seed)
        if setting.function is None:
            self._rows = None if setting.target == "model" else library_rows
            start = environment.only_start
            setting.call(discount, environment, start, policy, MAX_STEPS, progress=False)
            return
        kind, place = self._find_table()
        self._rows = place.rows if place else None
        scheduler = kind(environment, None, None, MAX_STEPS, None, setting)
        result = scheduler.run(policy, discount, MAX_STEPS)
        self._rows = (lambda: _rows_of(result)) if place else None
        environment.publish()
        raise LearnerFailedError("Your function returned, though it had more rounds to play.")

    def _run_apart(
        self, make_environment: Callable[[], Any], nb_episodes: int
    ) -> tuple[Any, EpisodeScheduler]:
        """Run the learner outside the game, on an environment that has a `move_in`."""
        return run_own_learner(
            lambda kind: kind(make_environment(), "a", ["a"], nb_episodes, None, self._setting),
            lambda scheduler: InteractivePolicy(scheduler.move_in, self._setting.epsilon, 0),
            self._recording.discount,
        )

    def _find_table(self) -> tuple[type[EpisodeScheduler], TablePlace | None]:
        """Learn on a tiny problem how the function takes a step, and where it keeps its table."""
        search = Search()

        def tiny() -> Any:
            environment: Any = EnvironmentFromMDP(TINY, seed=0)
            environment.move_in = lambda _: search.look()
            return environment

        try:
            result, scheduler = self._run_apart(tiny, 8)
        except LearnerFailedError as error:
            if isinstance(error.__context__, Endless):
                raise
            # Any other fault is left to come again, on states that the player knows.
            return error.scheduler_type, None
        if self._setting.target == "model":
            return type(scheduler), None
        if (place := search.find(result, TINY.actions_from_state("a"))) is None:
            self._recording.notes.append(
                "Your table cannot be seen between steps, so it is shown round by round. A "
                "dict {(state, action): quality} can be."
            )
        return type(scheduler), place

    def _on_step(self, moment: Moment) -> None:
        episode = self._environment.episodes[moment.episode - 1]
        self._met.update(dict.fromkeys(episode[-1][::3]))
        is_seen = bool(self._rows) or (moment.is_last and self._is_worth_a_rerun(moment))
        if self._rows:
            self._note(moment, self._rows(), self._touched(moment))
        elif is_seen:
            self._rerun(moment)
        if self._rule_checker:
            self._rule_checker.explain(
                moment, episode, is_cut=self._environment.was_cut, is_seen=is_seen
            )
        elif self._setting.target == "model":
            moment.notes[:0] = ["It counts this step. Its qualities are planned on its counts."]

    def _touched(self, moment: Moment) -> Iterable[Any]:
        """Reading a large table whole at each step would take longer than learning it."""
        is_due = len(self._recording.moments) % FULL_LOOK_STEPS == 0
        if is_due or self._rule_checker is None or len(self._met) <= FEW_STATES:
            return self._met
        episode = self._environment.episodes[moment.episode - 1]
        frames = episode if moment.is_last else episode[-self._rule_checker.reach - 1 :]
        return dict.fromkeys(state for frame in frames for state in frame[::3])

    def _note(self, moment: Moment, row_of: Row, states: Iterable[Any]) -> None:
        table, initial = self._table, self._recording.initial_quality
        for state in states:
            if actions := self._environment.actions_from_state(state):
                for action, new in row_of(state, actions).items():
                    if new != (old := table.get((state, action), initial)) and not isnan(old):
                        moment.changes[state, action], table[state, action] = (old, new), new

    def _is_worth_a_rerun(self, moment: Moment) -> bool:
        """Each replays all the episodes, so they come ever more seldom."""
        nb_steps = len(self._recording.moments)
        return moment.is_yours or nb_steps < 300 or nb_steps > 1.15 * self._steps_at_rerun

    def _rerun(self, moment: Moment) -> None:
        self._steps_at_rerun = len(self._recording.moments)
        result, scheduler = self._run_apart(self._environment.again, moment.episode)
        if scheduler.episodes != self._environment.episodes[: moment.episode]:
            raise LearnerFailedError("The same seed and the same moves gave other episodes.")
        if self._setting.target == "model":
            result = self._planned(result, moment)
        self._note(moment, _rows_of(result), self._met)

    def _planned(self, model: Mapping[Any, Any], moment: Moment) -> Mapping[Any, float]:
        episode = self._environment.episodes[moment.episode - 1]
        for state, action in list(dict.fromkeys(frame[:2] for frame in episode))[-4:]:
            outcomes = ", or ".join(
                f"{label(to)} with reward {number(reward)} ({number(probability)})"
                for to, (probability, reward) in model.get(state, {}).get(action, {}).items()
            )
            moment.notes.append(f"Its model: {label(action)} in {label(state)} gives {outcomes}")
        with suppress(ValueError):  # a model that is wrong, or has no finite answer so far
            return value_iteration(MDPFromMapping(model), self._recording.discount).qualities
        return {}


def _rows_of(qualities: Mapping[Any, float]) -> Row:
    return lambda s, actions: {a: qualities[s, a] for a in actions if (s, a) in qualities}
