"""The MDP in the table of a Gymnasium environment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv

from ai.reinforcement.grid_layout import GridLayout
from ai.reinforcement.mdp_types import END, Branches
from ai.reinforcement.tabular_mdp import Choices, TabularMDP

Row = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Table = dict[int, dict[int, list[Row]]]

NB_RESETS = 10_000
HARMLESS_WRAPPERS = (
    wrappers.TimeLimit,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.RecordVideo,
    wrappers.RenderCollection,
    wrappers.HumanRendering,
)


class MDPFromGymnasium(TabularMDP):
    """Reads `env.unwrapped.P`, or such a table by itself, with its own state and action numbers.

    A state that is entered by a terminating move is a terminal state. If play can also go on from
    that state, the terminating moves lead to `END` instead. A time limit is no part of an MDP.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any] | Mapping[int, Any],
        *,
        starts: Iterable[int] | None = None,
    ) -> None:
        if isinstance(env, Mapping):
            table = _plain_table(env)
            playing = [state for state, choices in table.items() if _has_play(choices)]
            starts = playing[:1] if starts is None else starts
            in_play = set(playing)
        else:
            if (fault := why_no_table(env)) is not None:
                raise ValueError(f"{fault}. Learn from it with EnvironmentFromGymnasium instead")
            core: Any = env.unwrapped
            table, declared = _plain_table(core.P), _declared_starts(core)
            own_starts = declared or _sampled_starts(core)
            if starts is None and not declared and len(own_starts) > 1:
                self.nb_sampled_starts = NB_RESETS
            starts = own_starts if starts is None else starts
            in_play = _in_play(table, list(starts))
            self.layout = _layout(core)
        finals = {
            next_state
            for choices in table.values()
            for rows in choices.values()
            for _, next_state, _, terminated in rows
            if terminated
        }
        ends = finals - in_play

        def choices_from_state(state: Any) -> Choices:
            if state == END or state in ends:
                return {}
            return {
                action: Branches.of(
                    (END if terminated and next_state in in_play else next_state, share, reward)
                    for share, next_state, reward, terminated in rows
                )
                for action, rows in table[state].items()
            }

        extra = [*sorted(ends - table.keys()), *([END] if finals & in_play else [])]
        super().__init__([*table, *extra], choices_from_state, starts)


def why_no_table(env: gymnasium.Env[Any, Any]) -> str | None:
    """Return why the environment has no table that tells the truth, if so."""
    name = env.spec.id if env.spec else type(env.unwrapped).__name__
    if not _is_nested(getattr(env.unwrapped, "P", None), depth=3):
        return f"{name} has no table of transitions (env.unwrapped.P)"
    if getattr(env.unwrapped, "fickle_passenger", False):
        return f"the table of {name} leaves out the fickle_passenger option"
    while isinstance(env, gymnasium.Wrapper):
        is_harmless = type(env) in HARMLESS_WRAPPERS or getattr(type(env), "keeps_table", False)
        if not is_harmless or vars(env).keys() & {"step", "reset"}:
            return f"the table of {name} leaves out the wrapper {type(env).__name__}"
        env = env.env
    if _overrides(env, "step"):
        return f"the table of {name} leaves out the step method of {type(env).__name__}"
    return None


def _is_nested(table: Any, depth: int) -> bool:
    """P also names probabilities, prices and matrices, which are no tables of transitions."""
    if not isinstance(table, Mapping | list | tuple) and getattr(table, "dtype", None) != "O":
        return False
    rows = table.values() if isinstance(table, Mapping) else table
    return depth == 1 or any(_is_nested(row, depth - 1) for row in rows)


def _overrides(core: Any, method: str) -> bool:
    """Return whether a subclass or a patch has replaced the method that came with the table."""
    owners = [cls for cls in type(core).__mro__ if method in vars(cls) and cls is not gymnasium.Env]
    return (len(owners) > 1 or method in vars(core)) and not getattr(core, "keeps_table", False)


def _declared_starts(core: Any) -> dict[int, float]:
    if not hasattr(core, "initial_state_distrib") or _overrides(core, "reset"):
        return {}
    shares = {state: float(share) for state, share in _entries(core.initial_state_distrib) if share}
    total = sum(shares.values())
    return {state: share / total for state, share in shares.items()}


def _sampled_starts(core: Any) -> dict[int, float]:
    seeds = [0] + [None] * (NB_RESETS - 1)
    counts = Counter(int(core.reset(seed=seed)[0]) for seed in seeds)
    return {state: counts[state] / NB_RESETS for state in sorted(counts)}


def _entries(container: Any) -> Iterator[tuple[int, Any]]:
    entries = container.items() if isinstance(container, Mapping) else enumerate(container)
    return ((int(number), entry) for number, entry in entries)


def _plain_table(table: Any) -> Table:
    try:
        return {
            state: {
                action: [
                    (float(probability), int(next_state), float(reward), bool(terminated))
                    for probability, next_state, reward, terminated in rows
                    if probability != 0
                ]
                for action, rows in _entries(choices)
            }
            for state, choices in _entries(table)
        }
    except (TypeError, ValueError) as error:
        raise ValueError(
            "P[state][action] must list (probability, next_state, reward, "
            f"terminated), with numbered states and actions: {error}"
        ) from None


def _has_play(choices: dict[int, list[Row]]) -> bool:
    """A table marks a terminal state with moves that all terminate, and give no reward."""
    rows = (row for rows in choices.values() for row in rows)
    return any(reward or not terminated for _, _, reward, terminated in rows)


def _in_play(table: Table, starts: list[int]) -> set[int]:
    """Return the states in which an episode can still be under way."""
    reached, frontier = set(starts), list(starts)
    while frontier:
        for rows in table.get(frontier.pop(), {}).values():
            for _, next_state, _, terminated in rows:
                if not terminated and next_state not in reached:
                    reached.add(next_state)
                    frontier.append(next_state)
    return reached


def _layout(core: Any) -> GridLayout | None:
    if isinstance(core, FrozenLakeEnv):
        rows = [row.tobytes().decode().replace("F", ".") for row in np.asarray(core.desc)]
        compass = "WSEN"
    elif isinstance(core, CliffWalkingEnv):
        height, width = core.shape
        rows = ["." * width] * (height - 1) + ["S" + "C" * (width - 2) + "G"]
        compass = "NESW"
    else:
        return None
    states = {
        (row, column): row * len(symbols) + column
        for row, symbols in enumerate(rows)
        for column, symbol in enumerate(symbols)
        if symbol != "C"
    }
    return GridLayout(rows, states, dict(enumerate(compass)))
