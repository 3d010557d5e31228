"""The loop that every learner shares: play rounds of episodes, and call `learn` at each step."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import fields
from itertools import islice, repeat
from math import isfinite
from typing import Any, TypeVar

from ai.reinforcement._fast import driver as fast
from ai.reinforcement._support.choosing import not_offered
from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement.environment_types import Frame
from ai.reinforcement.learners import errors
from ai.reinforcement.learners.agent import Agent, tried_qualities
from ai.reinforcement.learners.job import LONG, Job
from ai.reinforcement.learners.monitor import Monitor

Result = TypeVar("Result")
Known = dict[Any, tuple[Any, ...]]  # the actions of each state that has been met


def train(job: Job, export: Callable[..., Result]) -> Result:
    """Play the rounds of a job. `export` turns the Q-values into the learner's result."""
    tie_draws = job.stream.draws if job.breaks_ties else repeat(0.0)
    agent = job.agent_type(
        policy=job.policy, draws=job.stream.draws, tie_draws=tie_draws, **job.settings
    )
    known: Known = {}
    nb_rounds, nb_steps, monitor = 0, 0, None
    with ExitStack() as stack:
        while True:
            # Skip this block on a first reading: a short run never enters it.
            steps_left = nb_steps / max(nb_rounds, 1) * (job.nb_rounds - nb_rounds)
            if (job.is_heavy or steps_left > LONG) and monitor is None:
                if fast.can_play(job):
                    return fast.finish(job, agent, known, nb_rounds, export)
                monitor = stack.enter_context(Monitor(job, agent, known, export))
            if monitor and not monitor.goes_on(nb_rounds, nb_steps):
                break
            if nb_rounds == job.nb_rounds:
                break

            if job.epsilon is not None:
                job.policy.epsilon = job.epsilon.at(nb_rounds)
            for start in list(job.starts):
                frames = job.environment.yield_frame_in_episode(start, job.policy)
                if monitor:
                    frames = monitor.watch(frames)
                nb_steps += learn_from_episode(job, agent, known, frames)
            nb_rounds += 1
    qualities, transitions = tried_qualities(agent, job.state_numbers)
    return export(qualities, **transitions)


def learn_from_episode(job: Job, agent: Agent, known: Known, frames: Iterator[Frame]) -> int:
    """Each frame is played only when this loop asks for it. Return the number of steps."""
    length, held = 0, None
    for length, frame in enumerate(frames, start=1):
        state, action, reward, next_state = frame
        for met in state, next_state:
            if met not in known:
                add_state(job, agent, known, met)
        if action not in agent.qualities[state]:
            raise not_offered(state, action, known[state])
        if not isfinite(reward):
            raise ValueError(f"the environment gave a reward that is not finite: {frame}")

        if not agent.uses_next_action:
            agent.learn(state, action, float(reward), next_state, None)
        elif held is not None:
            agent.learn(*held, action)
        held = state, action, float(reward), next_state

        if length == job.max_steps and known[next_state]:
            break
        if length == errors.ENDLESS and job.max_steps is None and known[next_state]:
            later = [frame[0] for frame in islice(frames, errors.NB_WATCHED)]
            raise errors.EndlessEpisodeError.among([next_state, *later])
    if held is None:
        raise ValueError("an episode has no frame, though its start is not a terminal state")

    last_state, last_action = held[3], None
    if known[last_state]:  # the episode was truncated, so the last target still looks ahead
        if agent.needs_whole_episodes:
            raise errors.CutEpisodeError(errors.TRUNCATED)
        if agent.uses_next_action:
            actions = job.environment.actions_from_state(last_state)
            last_action = job.policy.action_from_state(last_state, actions)
    if agent.uses_next_action:
        agent.learn(*held, last_action)
    agent.finish_episode(last_state, last_action)
    return length


def add_state(job: Job, agent: Agent, known: Known, state: Any) -> None:
    """Give a new state its row in each table. Later rounds also start from it."""
    if job.environment.is_end_state(state):
        known[state] = ()
    else:
        known[state] = in_fixed_order(job.environment.actions_from_state(state))
        if not job.has_fixed_starts and state not in job.first_starts:
            job.starts.append(state)
    for table in fields(agent):
        if table.metadata.get("kind") in ("qualities", "pairs"):
            first = table.metadata.get("first", job.initial_quality)
            getattr(agent, table.name)[state] = dict.fromkeys(known[state], first) or {None: 0.0}
