"""What happened in a game, moment by moment. `docs/playing.md` describes its JSON."""

from dataclasses import dataclass, field
from typing import Any

from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.text import counted
from ai.reinforcement.environment_types import Frame
from ai.reinforcement.grid_layout import GridLayout
from ai.reinforcement.mdp_types import PolicyMapping, QualitiesMapping, ValuesMapping
from ai.reinforcement.tabular_mdp import TabularMDP
from ai.reinforcement.testing.oracle import Update

Pair = tuple[Any, Any]
Changes = dict[Pair, tuple[float, float]]  # (old, new)
MAX_TERMS = 4


def update_lines(update: Update) -> list[str]:
    """Write out the arithmetic of the learner's rule, on the learner's own table."""
    first = f"target = {update.target_text(number, MAX_TERMS)}"
    if (rest := update.source.rest) and rest.summary == "one":
        first += f"  ({number(rest.value)} is {quality_name((rest.state, *rest.row))})"
    elif rest:
        origin = f"the {rest.summary} Q-value of state {label(rest.state)}"
        first += f"  ({number(rest.value)} is {origin})"
    old, target, new = number(update.old), number(update.target), number(update.new)
    step = number(update.step_size) if update.fixed_step_size else f"1/{update.nb_updates}"
    return [first, f"{quality_name(update.pair)} = {old} + {step} * ({target} - {old}) = {new}"]


@dataclass(slots=True)
class Moment:
    """One step, and all that was learned before the next. For a planner, one sweep."""

    frame: Frame | None = None
    episode: int = 0
    step: int = 0
    earned: float = 0.0
    """The return of the episode so far."""
    is_last: bool = False
    is_yours: bool = False
    changes: Changes = field(default_factory=dict)
    updates: list[Update] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    values: ValuesMapping | None = None
    policy: PolicyMapping | None = None

    def lines(self) -> list[str]:
        """Return the notes, then the latest updates, then the changes that no update explains."""
        explained = {update.pair for update in self.updates}
        lines = [line for update in self.updates[-20:] for line in update_lines(update)]
        if lines and self.frame and self.updates[-20:][0].pair != self.frame[:2]:
            lines[0] = f"For an earlier step, {lines[0]}"
        return [
            *self.notes,
            *lines,
            *(
                f"{quality_name(pair)} goes from {number(old)} to {number(new)}"
                for pair, (old, new) in list(self.changes.items())[:40]
                if self.frame and pair not in explained
            ),
        ]


@dataclass
class Recording:
    actions: dict[Any, tuple[Any, ...]]
    """It covers every state, or on a live problem the states that were met."""
    mdp: TabularMDP | None
    discount: float
    seed: int
    learner: str = ""
    initial_quality: float = 0.0
    optimal: QualitiesMapping[Any] | None = None
    exact: QualitiesMapping[Any] | None = None
    """What the learner should converge to."""
    exact_name: str = "optimal"
    moments: list[Moment] = field(default_factory=list)
    waiting_in: list[Any] = field(default_factory=list)
    """The state in which the next action is due, if one is."""
    notes: list[str] = field(default_factory=list)
    failure: str = ""
    """Why a user's own learner stopped."""

    @property
    def layout(self) -> GridLayout | None:
        return self.mdp.layout if self.mdp else None

    def table(self, nb_moments: int | None = None) -> QualitiesMapping[Any]:
        """Return the qualities that have changed by then."""
        moments = self.moments[:nb_moments]
        return {pair: new for moment in moments for pair, (_, new) in moment.changes.items()}

    def verdict(self, nb_moments: int) -> list[str]:
        """Judge the episode that ends there: its return beside the best, and its
        costliest choice.
        """
        last = self.moments[nb_moments - 1]
        episode = self.moments[nb_moments - last.step : nb_moments]
        frames = [moment.frame for moment in episode if moment.frame]
        whose = "Your" if any(moment.is_yours for moment in episode) else "Its"
        head = f"{whose} return: {number(last.earned)}, in {counted(last.step, 'step')}."
        if (optimal := self.optimal) is None:
            return [f"{head} There is no exact answer to set beside it."]

        def best(state: Any) -> Pair:
            return max(((state, action) for action in self.actions[state]), key=optimal.__getitem__)

        head += (
            f" The best expected return is {number(expected := optimal[best(frames[0].state)])}."
        )
        costs = [optimal[best(frame.state)] - optimal[frame[:2]] for frame in frames]
        if max(costs) < 1e-6:
            luck = " The difference is luck." if abs(expected - last.earned) > 1e-6 else ""
            return [head, f"Every choice was a best one.{luck}"]
        explores = self.exact_name == "epsilon-greedy"
        premise = ", to an agent that never explores" if explores else ""
        state, action, _, _ = frames[step := costs.index(max(costs))]
        return [
            head,
            f"Costliest choice: {label(action)} in state {label(state)}, at step {step + 1}. It is "
            f"worth {number(max(costs))} less than {label(best(state)[1])}{premise}.",
        ]


def label(value: Any) -> str:
    """Return a state or an action, on one line that a terminal will not obey."""
    text = str(plain(value))
    return text if text.isprintable() and text.strip() else ascii(text)


def number(value: float) -> str:
    return f"{value + 0.0:.4g}" if abs(value) < 1e4 else f"{value:.6g}"


def quality_name(pair: Pair) -> str:
    return f"Q({label(pair[0])}, {label(pair[1])})"


def frame_text(frame: Frame) -> str:
    state, action, reward, next_state = frame
    outcome = f"reward {number(reward)}, next state {label(next_state)}"
    return f"State {label(state)}, action {label(action)}: {outcome}."
