"""Find a problem from its name, as typed on the command line."""

import inspect
import runpy
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ai.reinforcement._support.text import at_users_line, suggestion
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.mdp_example_tram import MDPMagicTram
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.problems.classic_grids import MDPCliff, MDPFourByThree, MDPSwampIsle, MDPWindy
from ai.reinforcement.problems.game import MDPGame
from ai.reinforcement.problems.grid.mdp import MDPGrid
from ai.reinforcement.tabular_mdp import MEMBERS, MDPFromMapping

BUILT_IN: dict[str, Callable[..., MDPProblem]] = {
    "game": MDPGame,
    "tram": partial(MDPMagicTram, start=2, end=13),
    "swamp": MDPSwampIsle,
    "cliff": MDPCliff,
    "windy": MDPWindy,
    "4x3": MDPFourByThree,
}
GYMNASIUM_NAMES = {"lake": "FrozenLake-v1"}
TRUTH_VALUES = {
    **dict.fromkeys(("yes", "y", "true", "t", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "off", "0"), False),
}


@dataclass(frozen=True)
class LiveProblem:
    """A Gymnasium environment with no usable table: it can be learned, but not solved."""

    name: str
    parameters: dict[str, Any]
    reason: str

    def environment(self, seed: int) -> Environment[Any]:
        from ai.reinforcement.environment_from_gymnasium import EnvironmentFromGymnasium

        return EnvironmentFromGymnasium(_make_env(self.name, self.parameters), seed=seed)


def load_problem(name: str, /, **parameters: Any) -> MDPProblem | LiveProblem:
    """A built-in name, a Gymnasium id, `file.py:name`, or the path of a drawing."""
    if name.lower() in BUILT_IN:
        return _call(name, BUILT_IN[name.lower()], parameters)  # type: ignore[no-any-return]
    file_name, _, attribute = name.rpartition(":")
    if file_name.lower().endswith(".py"):
        return _from_python(Path(file_name), attribute, parameters)
    if name.lower().endswith(".py"):
        raise ValueError(f"say which MDP of the file to use: {name}:NAME")
    if Path(name).is_file():
        return _call(name, partial(MDPGrid.from_file, name), parameters)  # type: ignore[no-any-return]
    return _from_gymnasium(GYMNASIUM_NAMES.get(name.lower(), name), parameters)


def _call(name: str, make: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    signature = inspect.signature(make)
    try:
        signature.bind(**parameters)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise ValueError(f"{name}: {error}. Its parameters are: {known}") from None
    return make(**_with_truth_values(make, parameters))


def _with_truth_values(make: Callable[..., Any], parameters: dict[str, Any]) -> dict[str, Any]:
    """To Python any word is true, "no" included."""
    declared, read = inspect.signature(make).parameters, dict(parameters)
    for name, value in parameters.items():
        own, word = declared.get(name), str(value).lower()
        kinds = (own.annotation, type(own.default)) if own else ()
        if bool in kinds or "bool" in kinds:
            if word not in TRUTH_VALUES:
                raise ValueError(f"{name} must be yes or no, not {value!r}")
            read[name] = TRUTH_VALUES[word]
        elif word in ("yes", "no", "on", "off") and not (str in kinds or "str" in kinds):
            read[name] = TRUTH_VALUES[word]
    return read


def _from_python(path: Path, attribute: str, parameters: dict[str, Any]) -> MDPProblem:
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.append(str(path.resolve().parent))
    try:
        names = runpy.run_path(str(path))
        if attribute not in names:
            raise ValueError(f"it defines no {attribute!r}.{suggestion(attribute, names)}")
        found = names[attribute]
        found = _call(attribute, found if callable(found) else lambda: found, parameters)
    except Exception as error:
        raise ValueError(at_users_line(error) or f"{path}: {error}") from error
    if isinstance(found, Mapping):
        return MDPFromMapping(found)
    if missing := [name for name in MEMBERS if name not in dir(found)]:
        raise ValueError(
            f"{path}:{attribute} is a {type(found).__name__}, not an MDP or its mapping: it has "
            f"no {missing[0]}"
        )
    return found  # type: ignore[no-any-return]


def _from_gymnasium(name: str, parameters: dict[str, Any]) -> MDPProblem | LiveProblem:
    import gymnasium

    from ai.reinforcement.problems.gymnasium_table import MDPFromGymnasium, why_no_table

    if name not in gymnasium.registry:
        advice = suggestion(name, [*BUILT_IN, *GYMNASIUM_NAMES, *gymnasium.registry])
        raise ValueError(
            f"there is no problem or file {name!r}.{advice}\nUse one of "
            f"{', '.join([*BUILT_IN, *GYMNASIUM_NAMES])}, a Gymnasium id, file.py:name, "
            "or a drawing."
        )
    env = _make_env(name, parameters)
    if (reason := why_no_table(env)) is None:
        return MDPFromGymnasium(env)
    live = LiveProblem(name, parameters, reason)
    live.environment(seed=0)  # refuses continuous spaces
    return live


def _make_env(name: str, parameters: dict[str, Any]) -> Any:
    import gymnasium

    try:
        entry = gymnasium.spec(name).entry_point or gymnasium.make
        make = (
            gymnasium.envs.registration.load_env_creator(entry) if isinstance(entry, str) else entry
        )
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name, **_with_truth_values(make, parameters))
    except (gymnasium.error.Error, ImportError, KeyError, TypeError) as error:
        raise ValueError(f"Gymnasium cannot make {name}: {error}") from error
