"""Judge the policy that a learner returns, or the one that it updates."""

from typing import Any, NamedTuple

from ai.reinforcement.testing import oracle
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.learner_run import Run
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.recording import Case
from ai.reinforcement.testing.verdicts import Wrong, same, show

Mapping = dict[Any, Any]
_NONE = object()


class _Lapse(NamedTuple):
    state: Any
    row: dict[Any, float]
    mapped: list[Any]  # empty if the state is missing

    def fields(self) -> dict[str, str]:
        best = [action for action in self.row if same(self.row[action], max(self.row.values()))]
        return {
            "state": show(self.state),
            "row": show(self.row),
            "best": " or ".join(map(show, best)),
            "mapped": show(self.mapped[0]) if self.mapped else "nothing",
        }


def check_returned_policy(run: Run) -> None:
    played = dict.fromkeys(frame[:2] for episode in run.episodes for frame in episode)

    def lapses(numbers: oracle.Qualities, mapping: Mapping) -> list[_Lapse]:
        return _lapses(run.case, mapping, {pair: numbers.get(pair, 0.0) for pair in played})

    found = lapses(run.numbers, run.policy_mapping)
    current_test().replays.append(lambda other: same(lapses(*run.replayed(other)[:2]), found))
    if found:
        verdict = message("returned-policy-not-greedy", **found[0].fields())
        raise Wrong(verdict, evidence=run.story())


def check_updated_policy(run: Run) -> None:
    if run.environment.policy.policy_mapping is not run.first_mapping:
        raise Wrong(message("mapping-replaced"), "rebound")
    mappings = [*run.environment.mappings, run.first_mapping]
    found = _lapses_by_frame(run, mappings)

    def is_matched_by(other: Any) -> bool:
        replay = run.replayed(other)[2]
        return same(_lapses_by_frame(run, [*replay.mappings, replay.policy_mapping]), found)

    current_test().replays.append(is_matched_by)
    for nb_frames, lapses in enumerate(found):
        if lapses:
            state = lapses[0].state
            made = [u for u in run.updates if u.due <= nb_frames and u.pair[0] == state]
            evidence = run.story()
            evidence.updates = [update.text() for update in made]
            held = [show(each[state]) if state in each else "nothing" for each in mappings[:16]]
            is_last = nb_frames == len(found) - 1
            verdict = message(
                "mapping-not-greedy-at-end" if is_last else "mapping-not-greedy",
                update=made[-1].number,
                step=nb_frames + 1,
                history=", ".join(held),
                **lapses[0].fields(),
            )
            raise Wrong(verdict, evidence=evidence)


def _lapses_by_frame(run: Run, mappings: list[Mapping]) -> list[list[_Lapse]]:
    """`mappings` holds the one in force for each frame, and then the final one."""

    tables, qualities, waiting = [], {}, run.updates[::-1]
    for nb_frames in range(len(mappings)):
        while waiting and waiting[-1].due <= nb_frames:
            update = waiting.pop()
            qualities[update.pair] = update.new
        tables.append(dict(qualities))
    found = [_lapses(run.case, *each) for each in zip(mappings, tables, strict=True)]
    for index in range(1, len(found) - 1):
        # Choosing the next action just before the latest update is as good.
        if found[index] and not _lapses(run.case, mappings[index], tables[index - 1]):
            found[index] = []
    return found


def _lapses(case: Case, mapping: Mapping, tried: oracle.Qualities) -> list[_Lapse]:
    """The best of all the actions will do, and so will the best of those tried."""
    lapses = []
    for state in dict.fromkeys(state for state, _ in tried):
        row = {action: tried.get((state, action), 0.0) for action in case.moves[state]}
        best_tried = max(row[action] for action in row if (state, action) in tried)
        mapped = [mapping[state]] if state in mapping else []
        action = next((a for a in row if mapped and same(a, mapped[0])), _NONE)
        is_best = action in row and same(row[action], max(row.values()))
        if not (is_best or same(tried.get((state, action)), best_tried)):
            lapses.append(_Lapse(state, row, mapped))
    return lapses
