"""Solve V = r + gamma * P V by removing the states one by one, in as many digits as it takes.

The chance of leaving a state is the sum of its ways out, never 1 minus the chance of staying
(Grassmann, Taksar and Heyman, 1985). No probability is ever subtracted, so an exit keeps its
digits however rare it is.
"""

from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from heapq import heapify, heappop, heappush

import numpy as np

from ai.reinforcement.planning.errors import PrecisionError
from ai.reinforcement.planning.model import Model, Numbers
from ai.reinforcement.tabular_mdp import Mask

LEAST_DIGITS = 38
MAX_WORK = 20_000_000  # multiplications at that many digits: a few seconds

# Beside the next states, a row has these three columns.
ENDING, REWARD, GROSS = -1, -2, -3
Row = dict[int, Decimal]


def with_digits(nb_digits: int) -> AbstractContextManager[Context]:
    return localcontext(Context(prec=nb_digits, Emin=MIN_EMIN, Emax=MAX_EMAX))


def digits_lacking(errors: Numbers) -> int:
    return LEAST_DIGITS + max(int(errors.max().adjusted()), 0)


def eliminate(chain: Model, is_over: Mask) -> tuple[Numbers, Numbers]:
    """Return the values, and a bound on their errors. States where it `is_over` are worth 0."""
    cost = 1 + (getcontext().prec / 120) ** 2
    work = 10 * len(chain.next_states)
    _check_budget(work * cost, chain)
    rows = _rows(chain, is_over)
    callers: dict[int, set[int]] = {state: set() for state in (*rows, ENDING, REWARD, GROSS)}
    for state, row in rows.items():
        for column in row:
            callers[column].add(state)

    def effort(state: int) -> int:
        return len(callers[state]) * len(rows[state])

    queue, removed = [(effort(state), state) for state in rows], []
    heapify(queue)
    while queue:
        expected, state = heappop(queue)
        if effort(state) > expected:
            heappush(queue, (effort(state), state))
            continue
        work += effort(state)
        _check_budget((work + effort(state) * len(rows) / 3) * cost, chain)  # the rest cost no less
        row = rows.pop(state)
        row.pop(state, None)
        leaving = sum(share for column, share in row.items() if column >= ENDING)
        row = {column: share / leaving for column, share in row.items()}
        removed.append((state, row))
        sources = callers.pop(state) - {state}
        for source in sources:
            other = rows[source]
            through = other.pop(state)
            for column, share in row.items():
                other[column] = other.get(column, 0) + through * share
        for column in row:
            callers[column].discard(state)
            callers[column] |= sources

    values, gross = ([Decimal(0)] * chain.nb_states for _ in range(2))
    for state, row in reversed(removed):
        ahead = [(column, share) for column, share in row.items() if column > ENDING]
        values[state] = row[REWARD] + sum(share * values[column] for column, share in ahead)
        gross[state] = row[GROSS] + sum(share * gross[column] for column, share in ahead)
    return np.array(values), np.array(gross) * (chain.rounding * chain.nb_states)


def _rows(chain: Model, is_over: Mask) -> dict[int, Row]:
    rewards = chain.rewards.tolist()
    gross = np.where(chain.rewards == 0, 0, chain.mean_by_pair(abs(chain.payments))).tolist()
    rows = {
        state: {ENDING: 1 - chain.discount, REWARD: rewards[state], GROSS: gross[state]}
        for state in np.flatnonzero(~is_over).tolist()
    }
    columns = np.where(is_over[chain.next_states], ENDING, chain.next_states).tolist()
    shares = (chain.discount * chain.probabilities).tolist()
    for state, column, share in zip(chain.origins.tolist(), columns, shares, strict=True):
        if state in rows:
            rows[state][column] = rows[state].get(column, 0) + share
    return rows


def _check_budget(work: float, chain: Model) -> None:
    if work > MAX_WORK:
        raise PrecisionError.of_size(len(chain.names))
