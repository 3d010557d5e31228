"""Numbers as short text, and results as data for `json.dumps`."""

from typing import Any

from ai.reinforcement.experiments.comparison import Comparison
from ai.reinforcement.planning.results import Solution, best_actions


def short(number: float, digits: int = 3) -> str:
    """About that many significant digits, and no exponent for everyday sizes."""
    if 10**digits <= abs(number) + 0.5 < 1e7:
        return f"{number:.0f}"
    text = f"{number + 0.0:.{digits}g}" if abs(number) >= 1e-3 else f"{number + 0.0:.1g}"
    return "0" if abs(number) < 1e-9 else text.replace("e-0", "e-")


def solution_as_json(solution: Solution) -> dict[str, Any]:
    """A record for each state, since JSON keys could not hold tuples or tell 1 from "1"."""
    best = best_actions(solution.qualities)
    qualities: dict[Any, list[Any]] = {state: [] for state in solution.values}
    for (state, action), quality in solution.qualities.items():
        qualities[state].append({"action": _plain(action), "quality": quality})
    return {
        "states": [
            {
                "state": _plain(state),
                "value": value,
                "action": _plain(solution.policy_mapping.get(state)),
                "best_actions": _plain(best.get(state, [])),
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
            }
            for performance in comparison.performances
        ],
    }


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    return value if value is None or type(value) in (bool, int, float, str) else str(value)
