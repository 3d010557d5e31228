"""Judge an experiment by what it did: the learners that it called, and with what."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from types import FrameType
from typing import Any, Self

import pytest

from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.learners.training import train
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import Wrong, expect, same, show

SETTINGS = {"discount": "discount", "nb_episodes_per_state": "rounds", "learning_rate": "step size"}


@dataclass(eq=False)
class Call:
    learner: str
    environment: Any
    state_: Any
    policy: Any
    settings: dict[str, Any]
    first_mapping: dict[Any, Any]
    """The policy's, when the call began."""
    result: Any = None
    has_played: bool = False

    def __str__(self) -> str:
        settings = "".join(
            f", {SETTINGS[name]} {show(value)}"
            for name, value in self.settings.items()
            if value is not None
        )
        return f"{self.learner}: {type(self.policy).__name__}, from {show(self.state_)}{settings}"

    def shares(self, state: Any) -> dict[Any, float]:
        """Return how often its policy plays each action there, over 400 draws."""
        actions = self.environment.actions_from_state(state)
        draws = Counter(self.policy.action_from_state(state, actions) for _ in range(400))
        return {action: draws[action] / 400 for action in sorted(actions, key=repr)}


class Experiment:
    """Runs the function, and notes each call of a learner: the library's, or the student's own."""

    def __init__(self, function: Callable[..., Any], **arguments: Any) -> None:
        self.calls: list[Call] = []
        self._running: FrameType | None = None
        self._claimed: dict[str, Call] = {}  # so that of two equal results, each has its own call
        current_test().is_sampled = True  # it is given its seed
        functions = {name: each.function for name, each in all_learners().items()}
        self._learners = {name: each.__code__ for name, each in functions.items()}
        self._setting = ", ".join(f"{name}={value}" for name, value in arguments.items())
        previous = sys.getprofile()
        sys.setprofile(self._on_event)
        try:
            with pytest.MonkeyPatch.context() as patches:
                for each in functions.values():
                    patches.setitem(each.__globals__, "train", _unwatched_train)
                self.result = function(**arguments)
        finally:
            sys.setprofile(previous)

    @property
    def evidence(self) -> Evidence:
        calls = [f"  {number}. {call}" for number, call in enumerate(self.calls[:12], start=1)]
        called = "\n".join(["called:", *calls]) if calls else "called no learner."
        return Evidence(f"Given {self._setting}, your experiment {called}")

    def source_of(
        self,
        field: str,
        learner: str,
        read: Callable[[Any], Any] = lambda result: result,
        tolerance: float = 1e-9,
        where: str = "",
    ) -> Call:
        """Return the call of that learner from whose result the field is `read`."""
        got = getattr(self.result, field)
        self._claimed.pop(field, None)
        own = [call for call in self.calls if call.learner == learner and call.has_played]
        if found := [call for call in own if same(got, read(call.result), tolerance)]:
            self._claimed[field] = min(found, key=lambda call: call in self._claimed.values())
            return self._claimed[field]
        others = [call for call in self.calls if _holds(call.result, got)]
        if others:
            number = self.calls.index(others[0]) + 1
            verdict = message("result-of-other-learner", field=field, learner=learner, call=number)
        elif own:
            verdict = message(
                "result-not-of-call",
                field=field,
                where=where or " the result",
                call=self.calls.index(own[0]) + 1,
                right=show(read(own[0].result)),
                got=show(got),
            )
        else:
            verdict = message("learner-not-called", field=field, learner=learner)
        observed = field, others[0].learner if others else got if own else None
        raise Wrong(verdict, observed, evidence=self.evidence)

    def expect(self, call: Call, what: str, got: Any, right: Any, tolerance: float = 1e-9) -> None:
        what = f"In call {self.calls.index(call) + 1}, {what}"
        try:
            expect(what, got, right, tolerance=tolerance, evidence=self.evidence)
        except Wrong as wrong:
            wrong.observed = call.learner, what.partition(",")[2], got  # in any order of the calls
            raise

    def expect_setup(self, call: Call, mdp: MDPProblem, start: Any, **settings: Any) -> None:
        played = CountedMDP(getattr(call.environment, "mdp", mdp)).mapping
        for state, row in CountedMDP(mdp).mapping.items():
            self.expect(call, f"the MDP's row for {show(state)}", played.get(state), row)
        self.expect(call, "the start", call.state_, start)
        for name, right in settings.items():
            self.expect(call, name, call.settings.get(name, right), right)

    def expect_from_learners(self, *fields: str) -> None:
        """Each field is the result of a call, whichever."""
        for field in fields:
            table = getattr(self.result, field, None)
            if not any(call.has_played and _holds(call.result, table) for call in self.calls):
                raise Wrong(message("result-of-no-learner", field=field), evidence=self.evidence)

    def expect_seeded(self, again: Self, other: Self, *fields: str) -> None:
        """`again` was run with the same seed, and `other` with another."""
        for field in fields:
            own, twin, rival = (getattr(each.result, field) for each in (self, again, other))
            if not same(own, twin):
                raise Wrong(message("seed-does-not-repeat", field=field))
            if isinstance(own, Mapping) and same(own, rival):
                raise Wrong(message("seed-ignored", field=field))

    def _on_event(self, frame: FrameType, event: str, result: Any) -> None:
        if frame is self._running:
            if event == "return":
                self.calls[-1].result, self._running = deepcopy(result), None
        elif event == "call":
            code = frame.f_code
            if self._running is not None:
                if code.co_name == "outcome_from_state_and_action":
                    self.calls[-1].has_played = True
            elif code.co_name in self._learners and code.co_argcount >= 3:
                given, self._running = frame.f_locals, frame
                environment, state, policy = (given[name] for name in code.co_varnames[:3])
                settings = {name: given[name] for name in SETTINGS if name in given}
                mapping = dict(getattr(policy, "policy_mapping", {}))
                call = Call(code.co_name, environment, state, policy, settings, mapping)
                call.has_played = code is self._learners[code.co_name]
                self.calls.append(call)


def _unwatched_train(*arguments: Any) -> Any:
    """Watching would make it five times as slow."""
    watcher = sys.getprofile()
    sys.setprofile(None)
    try:
        return train(*arguments)
    finally:
        sys.setprofile(watcher)


def _holds(result: Any, table: Any) -> bool:
    parts = result if isinstance(result, tuple) else [result]
    return isinstance(table, Mapping) and any(same(part, table) for part in parts)
