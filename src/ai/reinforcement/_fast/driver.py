"""Finish a long run: in plain Python on numbers, or compiled if that is worth its delay."""

import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar, cast

from ai.reinforcement._fast.compiled import cache
from ai.reinforcement._fast.compiled.tables import ArrayStorage
from ai.reinforcement._fast.loop import advance
from ai.reinforcement._fast.numbering import can_be_numbered
from ai.reinforcement._fast.run import Beginning, NumberedRun
from ai.reinforcement._fast.storage import DictStorage
from ai.reinforcement._fast.world import has_tables
from ai.reinforcement._support.progress import ProgressBar
from ai.reinforcement.environment_from_mdp import EnvironmentFromMDP
from ai.reinforcement.learners.agent import Agent
from ai.reinforcement.learners.job import Job

Result = TypeVar("Result")

TRIAL_SECONDS = 0.1  # of plain Python, before the length of a run is estimated
LONG_SECONDS = 1.0  # of plain Python, from which a run is worth compiling

may_compile_by_itself = ContextVar("may_compile_by_itself", default=True)


def can_play(job: Job) -> bool:
    if not has_tables(job.environment, job.policy):
        return False
    if can_be_numbered(job.agent_type, job.settings):
        return True
    if job.compiled:
        cache.give_up(job.agent_type, "it looks at its states, or uses more than its own tables")
    return False


def finish(
    job: Job,
    agent: Agent,
    known: Mapping[Any, tuple[Any, ...]],
    nb_rounds: int,
    export: Callable[..., Result],
) -> Result:
    """Play the rounds that are left, from what `agent` has learned in the first `nb_rounds`."""
    with ProgressBar(job.agent_type.__name__, job.progress) as bar:
        run = _finished(Beginning(job, agent, known, nb_rounds), partial(_play, bar, export))
    return cast(Result, run.snapshot().exported(export))


def _finished(beginning: Beginning, play: Callable[..., bool]) -> NumberedRun:
    """Try plain Python first. A run that proves long starts again, compiled, on the same draws."""
    job, agent_type = beginning.job, beginning.job.agent_type
    table = cast(EnvironmentFromMDP[Any], job.environment).table

    def on_dicts() -> NumberedRun:
        return NumberedRun(beginning, DictStorage(table))

    def on_arrays() -> NumberedRun:
        return NumberedRun(beginning, ArrayStorage(table, agent_type.updates_policy))

    is_wanted = may_compile_by_itself.get() if job.compiled is None else job.compiled
    if is_wanted and cache.may_compile(agent_type):
        needs_trial = not (job.compiled or cache.is_compiled(agent_type))
        if needs_trial and play(run := on_dicts(), give_up_if_long=True):
            return run
        try:
            run = on_arrays()
            if (loop := cache.loop_for(run, on_dicts, on_arrays)) is not None:
                run.advance = loop
                play(run)
                return run
        except (IndexError, ZeroDivisionError) as error:
            cache.give_up(agent_type, str(error))
    play(run := on_dicts())
    return run


def _play(
    bar: ProgressBar, export: Callable[..., Any], run: NumberedRun, give_up_if_long: bool = False
) -> bool:
    """Play to the end and return True, or give up and leave no trace."""
    finished = True
    clock = time.thread_time if give_up_if_long else float  # a browser has no such clock
    began = last_look = clock()
    done_at_last_look = 0.0
    try:
        for _ in run.slices(export):
            done, now = run.fraction_done(), clock()
            bar.update(done)
            if give_up_if_long and now - last_look > TRIAL_SECONDS / 2:
                # Judge by the latest pace: an agent's first episodes are often its longest.
                pace = (done - done_at_last_look) / (now - last_look)
                if now - began > TRIAL_SECONDS and 1 - done > pace * (LONG_SECONDS - (now - began)):
                    finished = done == 1
                    if not finished:
                        break
                last_look, done_at_last_look = now, done
    except (IndexError, ZeroDivisionError):
        finished = run.advance is advance  # else plain Python takes over, from the same draws
        raise
    finally:
        if finished:
            run.binding.hand_back()
    return finished
