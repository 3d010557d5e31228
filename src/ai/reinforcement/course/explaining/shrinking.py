"""Find a smaller case on which a solution fails in the same way."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ai.reinforcement.testing.recording import Case
from ai.reinforcement.testing.verdicts import failure_of

C = TypeVar("C")
Moves = Mapping[Any, Mapping[Any, Any]]


def shrink(
    case: C,
    error: BaseException,
    check: Callable[[C], object],
    smaller: Callable[[C], Iterable[C]],
    nb_tries: int = 200,
) -> tuple[C, BaseException]:
    candidates = iter(smaller(case))
    for _ in range(nb_tries):
        if (candidate := next(candidates, None)) is None:
            break
        if (found := failure_of(check, candidate)) and type(found) is type(error):
            case, error, candidates = candidate, found, iter(smaller(candidate))
    return case, error


def smaller_cases(case: Case) -> Iterator[Case]:
    """Yield the plainer cases first, so that whatever stays unusual is known to matter."""
    if case.edge_case_notes():
        yield from (
            plain for plain in _plainer(case) if plain.edge_case_notes() != case.edge_case_notes()
        )
    yield from (replace(case, rounds=rounds) for rounds in range(1, case.rounds))
    shorter = (
        {**case.moves, state: {**row, action: [*outcomes[:index], *outcomes[index + 1 :]]}}
        for state, row in case.moves.items()
        for action, outcomes in row.items()
        for index in range(len(outcomes) if len(outcomes) > 1 else 0)
    )
    for moves in [*with_less(case.moves), *shorter]:
        plays = {
            state: turns
            for state, listed in case.plays.items()
            if (turns := [action for action in listed if action in moves.get(state, ())])
        }
        mapping = {s: action for s, action in case.mapping.items() if action in moves.get(s, ())}
        if _always_ends(smaller := replace(case, moves=moves, plays=plays, mapping=mapping)):
            yield smaller
    yield from (replace(case, moves=moves) for moves in _from_a_later_start(case.moves))


def with_less(moves: Moves) -> Iterator[Moves]:
    """Yield the moves without one state other than the first, and then without one action."""
    for gone in reversed(list(moves)[1:]):
        yield {state: row for state, row in moves.items() if state != gone}
    for state, row in moves.items():
        if len(row) > 1:
            for gone in row:
                yield {**moves, state: {action: row[action] for action in row if action != gone}}


def _from_a_later_start(moves: Moves) -> Iterator[Moves]:
    if len(moves) > 1:
        yield dict(list(moves.items())[1:])


def _plainer(case: Case) -> Iterator[Case]:
    yield replace(case, reward_type=float)
    states = {s: chr(ord("a") + index) for index, s in enumerate(case.moves)}
    states |= {state: "end" for state in case.states if state not in states}
    actions = {a: chr(ord("z") - index) for index, a in enumerate(reversed(case.actions))}
    yield case.renamed(states, {})
    yield case.renamed({}, actions)


def _always_ends(case: Case) -> bool:
    """It does if the actions that are played lead from every state to an end."""
    stuck = dict(case.moves)
    while free := [
        state
        for state, row in stuck.items()
        if any(to not in stuck for action in case.plays.get(state, row) for to, _ in row[action])
    ]:
        stuck = {state: row for state, row in stuck.items() if state not in free}
    return not stuck
