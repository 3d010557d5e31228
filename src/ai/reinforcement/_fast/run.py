"""One numbered run, played in short slices so that Ctrl-C and the progress bar get their turn."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement._fast.loop import Cursor, Rounds, Starts, advance
from ai.reinforcement._fast.storage import Storage, new_table
from ai.reinforcement._fast.world import Binding, UnplayableError
from ai.reinforcement.learners.agent import Agent, TransitionTable
from ai.reinforcement.learners.errors import DIVERGED, ENDLESS, NB_WATCHED, EndlessEpisodeError
from ai.reinforcement.learners.history import Snapshot, Tally
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.monitor import Checkpoints
from ai.reinforcement.tabular_mdp import TabularMDP

SLICE_SECONDS = 0.02


class Beginning(NamedTuple):
    """What the plain loop had done when it handed the run over."""

    job: Job
    agent: Agent
    known: Mapping[Any, tuple[Any, ...]]
    nb_rounds: int


class NumberedRun:
    def __init__(self, beginning: Beginning, storage: Storage) -> None:
        self.job = job = beginning.job
        self.binding = Binding(job, storage)
        self.advance: Callable[..., Any] = advance
        world = self.binding.world
        self._tables = [table for table in fields(job.agent_type) if table.metadata]
        self.agent = job.agent_type(
            policy=world.policy,
            draws=world.policy_draws,
            tie_draws=world.policy_draws if job.breaks_ties else storage.zero_draws(),
            **job.settings,
            **{
                table.name: new_table(storage, table, job.initial_quality) for table in self._tables
            },
        )
        self._copy_tables(beginning)
        self.rounds = self._plan_rounds()
        self.cursor = Cursor(round=beginning.nb_rounds if job.starts else job.nb_rounds)
        self._slice_steps = 2_000
        self._watched: list[Any] = []

    def slices(self, export: Callable[..., Any]) -> Iterator[None]:
        """Play the rest of the job, and yield after each slice."""
        checkpoints, goes_on = Checkpoints(self.job), True
        while goes_on:
            yield from self._play_until(checkpoints.next_round)
            epsilon = float(self.binding.world.policy.epsilon)
            goes_on = checkpoints.goes_on(self, self.cursor.steps, epsilon)
        played = slice(self.cursor.round)
        returns, lengths = self.rounds.returns[played], self.rounds.lengths[played]
        checkpoints.fill_history(returns, lengths, self.cursor.steps, export)

    def rehearse(self, nb_steps: int) -> object:
        """Play the first steps, and return all that came of them."""
        with suppress(ValueError, IndexError, ZeroDivisionError):  # the real run will meet it again
            if self.cursor.round < self.job.nb_rounds:
                self._play(self.job.nb_rounds, nb_steps)
            return self.cursor, self.snapshot().qualities()
        return None

    def tally(self) -> Tally:
        return self.binding.tally()

    def snapshot(self) -> Snapshot:
        storage, table = self.binding.storage, self.binding.table
        qualities, counts = map(storage.copy_pairs, (self.agent.qualities, self.agent.counts))
        if not np.isfinite(qualities).all():
            raise ValueError(DIVERGED)
        copies = {
            each.name: storage.copy_transitions(getattr(self.agent, each.name))
            for each in self._tables
            if each.metadata["kind"] == "transitions"
        }
        return Snapshot(table.pairs, qualities, counts != 0, partial(_named, table, copies))

    def fraction_done(self) -> float:
        cursor = self.cursor
        of_episode = cursor.length / (self.job.max_steps or ENDLESS)
        of_round = (cursor.episode + of_episode) / max(cursor.nb_episodes, 1)
        return (cursor.round + of_round) / max(self.job.nb_rounds, 1)

    def _copy_tables(self, beginning: Beginning) -> None:
        known, numbers = beginning.known, self.binding.table.number_of

        def pair(state: Any, action: Any) -> tuple[int, int]:
            return numbers[state], known[state].index(action)

        for declared in self._tables:
            source, copy = (
                getattr(agent, declared.name) for agent in (beginning.agent, self.agent)
            )
            if declared.metadata["kind"] == "transitions":
                for (state, action, next_state), value in source.items():
                    copy[*pair(state, action), numbers[next_state]] = value
            elif declared.metadata["kind"] == "frames":
                self.binding.storage.make_room(len(source))
                for state, action, reward, next_state in source:
                    copy.append((*pair(state, action), reward, numbers[next_state]))
            else:
                for state, actions in known.items():
                    for index, action in enumerate(actions):
                        copy[numbers[state]][index] = source[state][action]

    def _plan_rounds(self) -> Rounds:
        job, storage, table = self.job, self.binding.storage, self.binding.table
        numbers = [table.number_of[state] for state in job.starts]
        starts = np.zeros(max(len(numbers), len(table.states)), dtype=np.int32)
        starts[: len(numbers)] = numbers
        is_new = np.full(len(table.states), not job.has_fixed_starts, dtype=np.int32)
        is_new[numbers] = False
        weights = job.start_weights()
        nb_records = 0 if job.history is None else job.nb_rounds
        return Rounds(
            Starts(*map(storage.sequence, (starts, np.array([len(numbers)]), is_new))),
            max_steps=min(job.max_steps or 0, 2**62),
            epsilon=job.epsilon or self.agent.step_size,
            sets_epsilon=job.epsilon is not None,
            nb_recorded=0 if job.history is None else len(weights),
            weights=storage.sequence(np.array(weights)),
            returns=storage.sequence(np.zeros(nb_records)),
            lengths=storage.sequence(np.zeros(nb_records)),
        )

    def _play_until(self, last_round: int) -> Iterator[None]:
        while self.cursor.round < last_round:
            nb_steps = self._slice_steps
            if self.job.max_steps is None:
                nb_steps = min(nb_steps, self._steps_before_next_look())
            began, last_step = perf_counter(), self.cursor.steps + nb_steps
            self._play(last_round, last_step)
            if perf_counter() - began > 2 * SLICE_SECONDS:
                self._slice_steps = max(self._slice_steps // 2, 1)
            elif perf_counter() - began < SLICE_SECONDS and self.cursor.steps == last_step:
                self._slice_steps = min(self._slice_steps * 2, ENDLESS)
            yield

    def _play(self, last_round: int, last_step: int) -> None:
        self.binding.storage.make_room(last_step - self.cursor.steps)
        with suppress(UnplayableError):
            parts = self.binding.world, self.agent, self.rounds, self.cursor
            self.cursor = Cursor(*self.advance(*parts, last_round, last_step))
            return
        self.binding.raise_policys_error()

    def _steps_before_next_look(self) -> int:
        """The last steps before ENDLESS are played one by one, to see where they go."""
        length = self.cursor.length
        if length < ENDLESS - NB_WATCHED:
            self._watched.clear()
            return ENDLESS - NB_WATCHED - length
        self._watched.append(self.binding.table.states[self.cursor.state])
        if length < ENDLESS:
            return 1
        raise EndlessEpisodeError.among(self._watched)


def _named(
    table: TabularMDP, copies: Mapping[str, Callable[[], TransitionTable]]
) -> dict[str, TransitionTable]:
    states, actions = table.states, table.actions
    return {
        name: {
            (states[state], actions[state][action], states[next_state]): value
            for (state, action, next_state), value in sorted(read().items())
        }
        for name, read in copies.items()
    }
