"""Find a problem from its name, as typed on the command line."""

import inspect
import runpy
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from ai.reinforcement._support.spreadsheets import read_sheet, read_text
from ai.reinforcement._support.text import at_users_line, suggestion
from ai.reinforcement.environment_types import Environment
from ai.reinforcement.mdp_example_tram import MDPMagicTram
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.problems import files
from ai.reinforcement.problems.classic_grids import MDPCliff, MDPFourByThree, MDPSwampIsle, MDPWindy
from ai.reinforcement.problems.game import MDPGame
from ai.reinforcement.problems.grid.mdp import MDPGrid
from ai.reinforcement.problems.sheets import MDPFromCSV, is_header
from ai.reinforcement.tabular_mdp import MEMBERS, MDPFromMapping

BUILT_IN: dict[str, Callable[..., MDPProblem]] = {
    "game": MDPGame,
    "tram": partial(MDPMagicTram, start=2, end=13),
    "swamp": MDPSwampIsle,
    "cliff": MDPCliff,
    "windy": MDPWindy,
    "4x3": MDPFourByThree,
}
READER_OPTIONS = "starts", "axes", "available"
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

        return EnvironmentFromGymnasium(_found(self.name, self.parameters), seed=seed)


def load_problem(name: str, /, **parameters: Any) -> MDPProblem | LiveProblem:
    """Return a built-in name, a Gymnasium id, `module:id`, `file.py:name`, or the path
    of a file.
    """
    found = _found(name := str(name), parameters)
    if all(member in dir(found) for member in MEMBERS):
        return cast(MDPProblem, found)
    if not hasattr(found, "unwrapped"):
        missing = next(member for member in MEMBERS if member not in dir(found))
        raise ValueError(
            f"{name} is a {type(found).__name__}, not an MDP, its mapping, a pair of arrays (P, R) "
            f"or a Gymnasium environment: it has no {missing}"
        )
    from ai.reinforcement.problems.gymnasium_table import MDPFromGymnasium, why_no_table

    if (reason := why_no_table(found)) is None:
        return MDPFromGymnasium(found)
    file_name, colon, attribute = name.rpartition(":")
    if _is_python(file_name):  # another process may have another working folder
        name = f"{Path(file_name).resolve()}{colon}{attribute}"
    live = LiveProblem(name, parameters, reason)
    live.environment(seed=0)  # refuses continuous spaces
    return live


def _found(name: str, parameters: dict[str, Any]) -> Any:
    """Return what the name stands for, made anew."""
    if name.lower() in BUILT_IN:
        return _call(name, BUILT_IN[name.lower()], parameters)
    origin, _, attribute = name.rpartition(":")
    if _is_python(origin):
        return _from_python(Path(origin), attribute, parameters)
    if _is_python(name):
        raise ValueError(f"say which MDP of the file to use: {name}:NAME")
    if Path(name).is_file():
        return _from_text(Path(name), parameters)
    if all(part.isidentifier() for part in origin.split(".")) and not Path(name).drive:
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        try:
            import_module(origin)
        except Exception as error:
            raise ValueError(at_users_line(error) or f"cannot import {origin}: {error}") from error
        return _make_env(attribute, parameters)
    return _make_env(GYMNASIUM_NAMES.get(name.lower(), name), parameters)


def _is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def _from_text(path: Path, parameters: dict[str, Any]) -> Any:
    files.refuse_unreadable(path)
    try:
        text = read_text(path)
        is_sheet = read_sheet(files.first_lines(text), is_header) is not None
        lake = None if is_sheet else files.lake_rows(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if lake:
        return _make_env("FrozenLake-v1", {"desc": lake, **parameters})
    try:
        return _call(
            str(path), partial(MDPFromCSV if is_sheet else MDPGrid.from_file, path), parameters
        )
    except ValueError as error:
        raise ValueError(
            error if is_sheet else files.why_not_a_drawing(path, text, error)
        ) from None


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


def _from_python(path: Path, attribute: str, parameters: dict[str, Any]) -> Any:
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Overriding environment")
            names = runpy.run_path(str(path))
        if attribute in names:
            return _from_value(attribute, names[attribute], parameters)
        if attribute not in getattr(sys.modules.get("gymnasium"), "registry", ()):
            raise ValueError(f"it defines no {attribute!r}.{suggestion(attribute, names)}")
    except Exception as error:
        raise ValueError(at_users_line(error) or f"{path}: {error}") from error
    return _make_env(attribute, parameters)


def _from_value(name: str, value: Any, parameters: dict[str, Any]) -> Any:
    """Call the value if it can be called, and then read it if it is plain data."""
    if callable(value):
        own = inspect.signature(value).parameters
        left = {key: parameters[key] for key in READER_OPTIONS if key in parameters.keys() - own}
        value = _call(name, value, {key: parameters[key] for key in parameters.keys() - left})
        parameters = left
    if all(member in dir(value) for member in MEMBERS):
        return _call(name, lambda: value, parameters)
    if isinstance(value, Mapping):
        return _call(name, partial(_reader_of(value), value), parameters)
    if _is_letters(value) and (lake := files.lake_rows("\n".join(map("".join, value)))):
        return _make_env("FrozenLake-v1", {"desc": lake, **parameters})
    if isinstance(value, tuple | list) and len(value) == 2:
        from ai.reinforcement.problems.arrays import MDPFromArrays

        return _call(name, partial(MDPFromArrays, *value), parameters)
    return _call(name, lambda: value, parameters)


def _reader_of(mapping: Mapping[Any, Any]) -> Callable[..., MDPProblem]:
    """Gymnasium lists the outcomes of an action, and an `MDPMapping` has them in a dict."""
    rows = (choices for choices in mapping.values() if isinstance(choices, Mapping))
    outcomes = next((each for choices in rows for each in choices.values()), None)
    if not isinstance(outcomes, list | tuple):
        return MDPFromMapping
    from ai.reinforcement.problems.gymnasium_table import MDPFromGymnasium

    return MDPFromGymnasium


def _is_letters(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(row, str | list | tuple) and all(isinstance(cell, str) for cell in row)
        for row in value
    )


def _make_env(name: str, parameters: dict[str, Any]) -> Any:
    import gymnasium

    if name not in gymnasium.registry:
        advice = suggestion(name, [*BUILT_IN, *GYMNASIUM_NAMES, *gymnasium.registry])
        raise ValueError(
            f"there is no problem or file {name!r}.{advice}\nUse one of "
            f"{', '.join([*BUILT_IN, *GYMNASIUM_NAMES])}, a Gymnasium id, module:id, "
            "file.py:name, or a file with a drawing, a lake or transitions."
        )
    try:
        entry = gymnasium.spec(name).entry_point or gymnasium.make
        make = (
            gymnasium.envs.registration.load_env_creator(entry) if isinstance(entry, str) else entry
        )
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name, **_with_truth_values(make, parameters))
    except (gymnasium.error.Error, ImportError, KeyError, TypeError) as error:
        raise ValueError(f"Gymnasium cannot make {name}: {error}") from error
