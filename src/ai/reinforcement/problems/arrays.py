"""MDPs as the arrays of pymdptoolbox: P[action][state, next_state], and R."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse as matrices

from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement._support.ragged import owners_of
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.problems.transitions import Transitions, arrays_of
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask, TabularMDP, tabulate

AXES = "action", "state", "next_state"


class MDPFromArrays(TabularMDP):
    """States and actions are numbered from 0. An absorbing state with reward 0 is terminal.

    `P` has the shape (A, S, S), or lists A matrices, dense or sparse. `R` is by state, (S,); by
    pair, (S, A); or by transition, as `P` is. `axes` gives another order, such as
    "state,action,next_state". An action that a state lacks is None in nested lists, or is false in
    `available`, which has the shape (S, A).
    """

    def __init__(
        self,
        P: Any,
        R: Any,
        *,
        starts: Iterable[int] | None = None,
        axes: str | Sequence[str] | None = None,
        available: Any = None,
    ) -> None:
        P, is_missing = _filled("P", P)
        self.axes = _axes_of(P, axes, has_gaps=is_missing is not None)
        """The order in which the axes of P were read."""
        tables = _matrices("P", P, self.axes)
        nb_actions, nb_states = len(tables), tables[0].shape[0]
        is_offered = np.ones((nb_states, nb_actions), dtype=bool)
        if is_missing is not None:
            is_offered &= ~(is_missing if self.axes[0] == "state" else is_missing.T)
        if available is not None:
            if np.shape(available) != is_offered.shape:
                shapes = f"{is_offered.shape}, not {np.shape(available)}"
                raise ValueError(f"available must have the shape (S, A), which is {shapes}")
            is_offered &= np.asarray(available, dtype=bool)

        entries = matrices.vstack(tables, format="coo")
        actions, states = np.divmod(entries.row.astype(np.int64), nb_states)
        is_empty = np.bincount(entries.row, minlength=entries.shape[0]) == 0
        for action, state in np.argwhere(is_empty.reshape(nb_actions, -1) & is_offered.T)[:1]:
            raise ValueError(
                f"state {state}, action {action}: probabilities sum to 0, not 1. If the state "
                "lacks this action, say so with None or `available`. In a terminal state, each "
                "action stays there with probability 1"
            )
        kept = slice(None) if is_offered.all() else is_offered[states, actions]
        places = actions[kept], states[kept], entries.col[kept]
        rewards = _rewards(R, self.axes, nb_states, nb_actions, places)
        rows = Transitions(places[1], places[0], places[2], entries.data[kept], rewards)
        super().__init__(range(nb_states), arrays_of(rows, nb_states, range(nb_actions)), starts)


def export_to_arrays(mdp: MDPProblem, *, sparse: bool = False) -> tuple[Any, Floats]:
    """P, of shape (A, S, S) or as A sparse matrices, and the mean rewards R, of shape (S, A).

    States come in the MDP's order, and actions sorted. A terminal state absorbs. An action that a
    state does not offer does what its first action does, which changes no optimal value.
    """
    table = tabulate(mdp)
    names = in_fixed_order({action for actions in table.actions for action in actions})
    columns, nb_states = {name: column for column, name in enumerate(names)}, len(table.states)
    pairs = np.repeat(table.first_pair[:-1, None], max(len(names), 1), axis=1)
    offered = [columns.get(action, 0) for actions in table.actions for action in actions or [None]]
    pairs[owners_of(table.first_pair), offered] = np.arange(len(offered))
    outcomes = table.weights, table.next_states, table.first_outcome
    by_pair = matrices.csr_matrix(outcomes, shape=(len(offered), nb_states))
    by_pair = by_pair.tocoo().tocsr()  # this adds up the outcomes that share a next state
    P = [by_pair[column] for column in pairs.T]
    return P if sparse else np.array([each.toarray() for each in P]), table.mean_rewards[pairs]


def _filled(name: str, given: Any) -> tuple[Any, Mask | None]:
    """Replace each row that is None with NaNs. Also return where they were, if there were any."""
    if not isinstance(given, list | tuple) or not all(isinstance(m, list | tuple) for m in given):
        return given, None
    if not any(row is None for matrix in given for row in matrix):
        return given, None
    example = next((row for matrix in given for row in matrix if row is not None), 0)
    blank = np.full(np.shape(example), np.nan)
    try:
        filled = np.array([[blank if row is None else row for row in m] for m in given], float)
    except (TypeError, ValueError):
        raise ValueError(f"the lists in {name} must be equally long, and hold numbers") from None
    return filled, np.array([[row is None for row in matrix] for matrix in given])


def _axes_of(P: Any, axes: str | Sequence[str] | None, *, has_gaps: bool) -> tuple[str, ...]:
    if axes is not None:
        words = axes.split(",") if isinstance(axes, str) else axes
        names = tuple(str(word).strip().lower().replace("-", "_") for word in words)
        if sorted(names) != sorted(AXES) or (has_gaps and names[2] != "next_state"):
            raise ValueError(
                f"axes must put state, action and next_state in order, not {axes!r}. If P has "
                "None in it, next_state comes last"
            )
        return names
    try:
        first = len(P)
        second, third = np.shape(P[0])
    except (LookupError, TypeError, ValueError):
        return AXES  # `_matrices` will say what is wrong
    if first == third != second:
        return "state", "action", "next_state"
    if first == second == third > 1 and has_gaps:
        raise ValueError(
            f"with {first} states and {first} actions, the shape of P does not tell their order. "
            "Add --axes state,action,next_state or --axes action,state,next_state (in Python, "
            "axes=...)"
        )
    return AXES


def _matrices(name: str, given: Any, axes: tuple[str, ...]) -> list[Any]:
    """Return one sparse matrix [state, next state] for each action."""
    wanted = f"{name} must have the shape (A, S, S), or list A square matrices"
    if matrices.issparse(given) or not isinstance(given, Iterable):
        raise ValueError(f"{wanted}, not be a {type(given).__name__}")
    try:
        if axes != AXES:
            dense = [each.toarray() if hasattr(each, "toarray") else each for each in given]
            given = np.asarray(dense, float).transpose([axes.index(axis) for axis in AXES])
        tables: list[Any] = [
            each if matrices.issparse(each) else np.asarray(each, float) for each in given
        ]
    except (TypeError, ValueError):
        advice = "The lists must be equally long: write None for an action that a state lacks"
        raise ValueError(f"{wanted} of numbers. {advice}") from None
    shapes = {each.shape for each in tables}
    if len(shapes) != 1 or len(shape := min(shapes)) != 2 or shape[0] != shape[1] or not shape[0]:
        found = (len(tables), *min(shapes)) if len(shapes) == 1 else sorted(shapes)
        raise ValueError(f"{wanted}, not {found}. For another order, give the axes")
    return [matrices.csr_array(each, dtype=float) for each in tables]


def _rewards(
    R: Any,
    axes: tuple[str, ...],
    nb_states: int,
    nb_actions: int,
    places: tuple[Indices, Indices, Indices],
) -> Any:
    actions, states, next_states = places
    R, _ = _filled("R", R)
    R = R.toarray() if hasattr(R, "toarray") else np.asarray(R) if isinstance(R, np.matrix) else R
    if isinstance(R, Iterable) and np.ndim(next(iter(R), 0)) == 2:
        tables = _matrices("R", R, axes)
        shape = len(tables), *tables[0].shape
        if shape == (nb_actions, nb_states, nb_states):
            return matrices.vstack(tables, format="csr")[actions * nb_states + states, next_states]
    elif (shape := (R := _as_array(R)).shape) == (nb_states, nb_actions):
        return R[states, actions]
    elif shape in ((nb_states,), (nb_states, 1)):
        return R.ravel()[states]
    advice = ". For (A, S), pass R.T" if shape == (nb_actions, nb_states) else ""
    raise ValueError(
        f"with {nb_states} states and {nb_actions} actions, R must have the shape ({nb_states},), "
        f"{(nb_states, nb_actions)} or that of P, not {shape}{advice}"
    )


def _as_array(R: Any) -> Floats:
    try:
        return np.asarray(R, float)
    except (TypeError, ValueError):
        raise ValueError("R must be an array of numbers, whose lists are equally long") from None
