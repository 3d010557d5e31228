"""A recording as data for `json.dumps`. States and actions become numbers."""

from math import isfinite, nan, sqrt
from typing import Any

from ai.reinforcement.course.player.recording import Moment, Recording, label
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.tabular_mdp import TabularMDP

Actions = dict[Any, tuple[Any, ...]]
VERSION = 1
MAX_DRAWN = 16  # states in a diagram


def recording_as_json(recording: Recording) -> dict[str, Any]:
    states = {state: index for index, state in enumerate(recording.actions)}
    pairs = {
        (state, action): [states[state], index]
        for state, actions in recording.actions.items()
        for index, action in enumerate(actions)
    }

    def moment_data(moment: Moment) -> dict[str, Any]:
        frame, values, policy = moment.frame, moment.values, moment.policy
        return {
            "episode": moment.episode,
            "step": moment.step,
            "frame": frame and [*pairs[frame[:2]], frame.reward, states[frame.next_state]],
            "return": finite(moment.earned),
            "yours": moment.is_yours,
            "changes": [[*pairs[p], *map(finite, change)] for p, change in moment.changes.items()],
            "updates": [
                [
                    *pairs[u.pair],
                    *map(finite, (u.old, u.target, u.step_size, u.new)),
                ]
                for u in moment.updates
            ],
            "lines": moment.lines(),
            "values": values and [finite(values.get(state, 0.0)) for state in states],
            "policy": policy and [pairs.get((s, policy.get(s)), [0, None])[1] for s in states],
        }

    return {
        "version": VERSION,
        "learner": recording.learner,
        "discount": recording.discount,
        "seed": recording.seed,
        **problem_as_json(recording.actions, recording.mdp),
        "initial_quality": recording.initial_quality,
        "exact_name": recording.exact_name,
        "exact": recording.exact and table_as_json(recording.actions, recording.exact),
        "moments": list(map(moment_data, recording.moments)),
        "episodes": _episodes(recording),
        "waiting_in": next((states[state] for state in recording.waiting_in), None),
        "notes": recording.notes,
        "failure": recording.failure,
    }


def problem_as_json(actions: Actions, mdp: TabularMDP | None) -> dict[str, Any]:
    states = {state: index for index, state in enumerate(actions)}
    data: dict[str, Any] = {
        "states": list(map(label, states)),
        "actions": [list(map(label, row)) for row in actions.values()],
        "grid": None,
        "outcomes": None,
    }
    if mdp and (layout := mdp.layout):
        cells = {cell: states[state] for cell, state in layout.states.items()}
        nb_rows, nb_columns = layout.shape
        data["grid"] = {
            "symbols": [list(row) for row in layout.rows],
            "states": [[cells.get((r, c)) for c in range(nb_columns)] for r in range(nb_rows)],
            "compass": {label(action): way for action, way in layout.compass.items()},
            "wind": list(layout.wind),
        }
    elif mdp and len(states) <= MAX_DRAWN:
        data["outcomes"] = [
            [states[state], index, states[to], *numbers]
            for state, row in actions.items()
            for index, action in enumerate(row)
            for to, numbers in mdp.outcomes_from_state_and_action(state, action).items()
            if numbers[0]
        ]
    return data


def table_as_json(actions: Actions, qualities: QualitiesMapping[Any]) -> list[list[float | None]]:
    return [[finite(qualities.get((s, a), nan)) for a in row] for s, row in actions.items()]


def _episodes(recording: Recording) -> list[dict[str, Any]]:
    exact, episodes = recording.exact or {}, []
    squares = sum((recording.initial_quality - right) ** 2 for right in exact.values())
    for count, moment in enumerate(recording.moments, start=1):
        for pair, (old, new) in moment.changes.items():
            squares += (new - old) * (new + old - 2 * exact[pair]) if pair in exact else 0
        if moment.is_last:
            error = finite(sqrt(max(squares, 0) / len(exact))) if exact else None
            episodes.append(
                {
                    "moments": count,
                    "return": finite(moment.earned),
                    "error": error,
                    "verdict": recording.verdict(count),
                }
            )
    return episodes


def finite(number: float) -> float | None:
    return float(number) if isfinite(number) else None
