"""Numbers as short text, and results as data for `json.dumps`."""

from math import isfinite
from typing import Any

from ai.reinforcement._support.ordering import plain
from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.planning.results import Solution, best_actions

STOP_FIELDS = "reached", "bound", "rounds", "steps", "pair", "reason", "assumption"


def short(number: float, digits: int = 3, least: float = 0.0) -> str:
    """About that many significant digits, and no exponent for everyday sizes. Below `least`, 0."""
    if 10**digits <= abs(number) + 0.5 < 1e7:
        return f"{number:.0f}"
    text = f"{number + 0.0:.{digits}g}" if abs(number) >= 1e-3 else f"{number + 0.0:.1g}"
    return "0" if abs(number) < least else text.replace("e-0", "e-")


def solution_as_json(solution: Solution) -> dict[str, Any]:
    """Return a record for each state, since JSON keys could not hold tuples or tell 1 from "1"."""
    best = best_actions(solution.qualities)
    qualities: dict[Any, list[Any]] = {state: [] for state in solution.values}
    for (state, action), quality in solution.qualities.items():
        qualities[state].append({"action": _plain(action), "quality": _plain(quality)})
    return {
        "states": [
            {
                "state": _plain(state),
                "value": _plain(value),
                "action": _plain(solution.policy_mapping.get(state)) if isfinite(value) else None,
                "best_actions": _plain(best.get(state, [])) if isfinite(value) else [],
                "qualities": qualities[state],
            }
            for state, value in solution.values.items()
        ]
    }


def comparison_as_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "discount": comparison.discount,
        "rounds": comparison.rounds,
        "seeds": comparison.seeds,
        "from_start": comparison.from_start,
        "max_steps": comparison.max_steps,
        "starts": [
            {"state": _plain(state), "probability": probability}
            for state, probability in comparison.starts.items()
        ],
        "notes": comparison.notes,
        "optimal_value": comparison.optimal_value,
        "learners": [
            {
                "label": performance.setting.label,
                "learner": performance.setting.learner,
                "target": performance.setting.target,
                "failure": performance.failure,
                "rounds": performance.rounds,
                "errors": performance.errors.tolist(),
                "return_rounds": performance.return_rounds,
                "returns": performance.returns.tolist(),
                "greedy_values": performance.greedy_values,
                "arrives": performance.arrives,
                "arrival_chances": performance.arrival_chances,
                "error_bounds": _plain([each.bound_where_tried for each in performance.bounds]),
                "until": [
                    {name: _plain(getattr(stop, name)) for name in STOP_FIELDS}
                    for stop in performance.stops
                ],
            }
            for performance in comparison.performances
        ],
    }


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    value = plain(value)
    if type(value) is float:
        return value if isfinite(value) else None
    return value if value is None or type(value) in (bool, int, str) else str(value)
