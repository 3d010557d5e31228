"""A rule that someone adds gives the same numbers in a short run and in a long one."""

import math
import random
from dataclasses import dataclass

import pytest

import ai.reinforcement as rl
from ai.reinforcement._fast.compiled import cache
from ai.reinforcement._fast.numbering import can_be_numbered
from ai.reinforcement.learners.agent import Agent, frames, per_pair, per_transition
from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.learners.job import Job
from ai.reinforcement.learners.training import train

from .problems import players

pytestmark = pytest.mark.skipif(not cache.can_compile(), reason="needs the fast extra")
BONUS = 0.5
BONUSES = {13: 5}


def agent_with(*lines):
    """An agent whose rule is these lines, which see `row` and may change `target`."""
    source = "\n    ".join(
        [
            "def learn(self, state, action, reward, next_state, next_action):",
            "row = self.qualities[next_state]",
            "target = reward + max(row.values())",
            *lines,
            "self.move_towards(state, action, target)",
        ]
    )
    exec(source, globals(), defined := {})

    @dataclass(kw_only=True)
    class Added(Agent):
        tallies: dict = per_pair(0)
        seen: list = frames()
        arrivals: dict = per_transition(int)
        learn = defined["learn"]

    return Added


def learned(agent, compiled):
    random.seed(0)
    given = dict(
        zip(("environment", "state_", "policy"), players(rl.MDPMagicTram(2, 13)), strict=True)
    )
    given |= {"discount": 0.9, "nb_episodes_per_state": 200, "learning_rate": 0.2}
    return train(
        Job(agent, given | {"options": {"compiled": compiled}}), lambda qualities, **_: qualities
    )


def slow(*values):
    """It takes a compilation to find out."""
    return pytest.param(*values, marks=pytest.mark.thorough)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["target += random.random()"], "more than its own tables"),
        (["print(target, file=None)"], "more than its own tables"),
        (["target = reward + sum(row.values()) / len(row)"], "uses sum"),
        (["target *= self.discount**3"], "uses **"),
        slow(["for value in row.values(): target += value / 9"], "cannot compile"),
        slow(
            ["self.tallies[state][action] += 0.5", "target += self.tallies[state][action]"], "hold"
        ),
        slow(
            ["self.tallies[state][action] += self.tallies[state][action] + 1"],
            "hold",
        ),
        slow(["for _ in range(9): self.seen.append((state, action, reward, state))"], "one frame"),
        slow(["self.arrivals[state, action, state] += 1"], "cannot happen"),
        slow(["target += (len(row) + 7) * 9223372036854775807 * 3 % 11"], "other numbers"),
    ],
)
def test_it_runs_in_plain_python_with_a_notice(lines, reason, capsys):
    agent = agent_with(*lines)
    assert learned(agent, compiled=True) == learned(agent, compiled=False)
    (notice,) = capsys.readouterr().err.splitlines()
    assert notice.startswith("Added runs in plain Python")
    assert reason in notice


@pytest.mark.parametrize(
    "lines",
    [
        ["target += state"],
        ["if next_state == 13: target += 5"],
        ["if action == 'tram': target += 5"],
        ["target += BONUSES.get(next_state, 0)"],
        ["self.nb_steps = getattr(self, 'nb_steps', 0) + 1", "target += 1 / self.nb_steps"],
    ],
)
def test_a_rule_that_needs_the_real_states_keeps_them_in_a_long_run(lines, monkeypatch):
    agent = agent_with(*lines)
    in_a_long_run = learned(agent, compiled=True)
    monkeypatch.setattr("ai.reinforcement.learners.training.LONG", math.inf)
    assert in_a_long_run == learned(agent, compiled=False)


def test_the_rules_of_the_library_can_all_be_numbered():
    for each in all_learners().values():
        own = {name: value for name, value in each.defaults.items() if name != "learning_rate"}
        assert can_be_numbered(each.agent, {"discount": 1.0, "step_size": rl.Decay(1), **own})


@pytest.mark.thorough
@pytest.mark.parametrize("line", ["target = row[2]", "target = row[-1]"])
@pytest.mark.parametrize("compiled", [False, True])
def test_no_read_goes_outside_its_row(line, compiled):
    with pytest.raises(KeyError):
        learned(agent_with(line), compiled)


@pytest.mark.thorough
def test_a_faithful_rule_compiles_until_it_is_changed(capsys, monkeypatch):
    agent = agent_with("target += BONUS / math.floor(1 + self.counts[state][action])")
    first = learned(agent, compiled=True)
    assert (first, capsys.readouterr().err) == (learned(agent, compiled=False), "")
    monkeypatch.setitem(globals(), "BONUS", math.pi)
    assert learned(agent, compiled=True) == learned(agent, compiled=False) != first
    assert "has changed" in capsys.readouterr().err
