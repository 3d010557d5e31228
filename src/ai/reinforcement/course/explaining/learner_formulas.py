"""Find the update at which a learner's own arithmetic departs from the rule.

The learner has played with symbols for its rewards and settings. Each number that it returned
therefore holds its whole history, in which the stored qualities are those made by the same
instruction. Each update is judged from the student's own earlier qualities.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from ai.reinforcement.course.explaining.explanation import Formula
from ai.reinforcement.course.explaining.formulas import own_formula
from ai.reinforcement.course.explaining.traced import Traced, renamed, symbol, traced
from ai.reinforcement.testing.evidence import Step, drawn, unquoted
from ai.reinforcement.testing.learner_run import Run, rewards_by_outcome
from ai.reinforcement.testing.oracle import Target
from ai.reinforcement.testing.recording import Case, RecordingEnvironment
from ai.reinforcement.testing.verdicts import show

Pair = tuple[Any, Any]


class SymbolicEnvironment(RecordingEnvironment):
    """Its rewards are r1, r2 and so on, in the order of the frames."""

    def __init__(self, case: Case) -> None:
        rate = case.learning_rate and symbol("alpha", case.learning_rate)
        discount, epsilon = symbol("gamma", case.discount), symbol("epsilon", case.epsilon)
        super().__init__(replace(case, discount=discount, learning_rate=rate, epsilon=epsilon))

    def paid(self, reward: float) -> float:
        return symbol(f"r{len(self.mappings) + 1}", reward)


def wrong_formulas(run: Run) -> Iterator[Formula]:
    """Yield them in the order of the updates. The run must be one in a SymbolicEnvironment."""
    if run.rule is None:
        return filter(None, _of_model(run))
    return (replace(each, update=number) for number, each in _of_qualities(run) if each)


def _of_model(run: Run) -> Iterator[Formula | None]:
    frames = [frame for episode in run.episodes for frame in episode]
    for state, choices in run.result.items():
        for action, by_next_state in rewards_by_outcome(frames, state).items():
            for to, paid in by_next_state.items():
                what = unquoted(f"For the reward of {show((state, action, to))}")
                _, yours = choices.get(action, {}).get(to, (0, None))
                yield own_formula(what, yours, [sum(paid) / len(paid)])


def _of_qualities(run: Run) -> Iterator[tuple[int, Formula | None]]:
    case, stored = run.case, _stored_qualities(run)
    pairs = [(state, action) for state, row in case.moves.items() for action in row]
    table: dict[Pair, float] = {pair: renamed(0, _name(pair)) for pair in pairs}
    names = {
        id(quality): f"{_name(update.pair)} after update {update.number}"
        for update in run.updates
        for quality in stored[update.number]
    }
    targets: defaultdict[Pair, list[float]] = defaultdict(list)
    latest: dict[Pair, float] = {}
    assert run.rule is not None
    found = (target for episode in run.episodes for target in run.rule(case, episode, table))
    for number, target in enumerate(found, start=1):
        pair, forms = target.frame[:2], _target_forms(case.discount, target)
        targets[pair].append(forms[0])
        count, old = len(targets[pair]), table[pair]
        rights = [new for form in forms for new in _moved(case, old, form, count)]
        if not case.learning_rate and id(latest.get(pair)) not in names:
            rights.insert(0, sum(targets[pair]) / count)
        frame = drawn([Step(*map(show, target.frame))])
        what, result = f"At update {number}, of {frame}", run.result.get(pair)
        if result is not None and result is latest.get(pair):
            skipped = f"Update {number}, of {frame}, is skipped, or what it adds is lost"
            yield number, own_formula(skipped, old, rights[-1:])
        for yours in stored[number] or [traced(rights[0])]:
            current = {id(quality): _name(key) for key, quality in latest.items()}
            if _rewards(yours, names) <= {traced(target.frame.reward).label}:
                current |= {id(target.frame.reward): "r"} if len(target.rewards) == 1 else {}
            name = partial(_look_up, names | current)
            yield number, own_formula(what, yours, rights, name, count)
            latest[pair], table[pair] = yours, renamed(yours, _name(pair))
            what, rights = f"After update {number}, you learn {frame} a second time", [table[pair]]


def _stored_qualities(run: Run) -> defaultdict[int, list[Traced]]:
    """Return them by the number of their update, which the rewards that enter them tell."""
    results = {id(q): (pair, q) for pair, q in run.result.items() if isinstance(q, Traced)}
    places = {quality.place for _, quality in results.values() if quality.place}
    made = {id(q): q for _, q in results.values()}
    made |= {id(p): p for q in made.values() for p in q.parts() if p.place in places}
    stored = defaultdict(list)
    for quality in sorted(made.values(), key=lambda quality: len([*quality.parts()])):
        own = _rewards(quality, made)
        updates = [u for u in run.updates if traced(u.source.rewards[0]).label in own]
        if id(quality) in results:
            of_pair = [update for update in run.updates if update.pair == results[id(quality)][0]]
            updates = [update for update in updates if update in of_pair][-1:] or of_pair[-1:]
        whole = [
            u for u in updates if all(traced(reward).label in own for reward in u.source.rewards)
        ]
        for update in (
            sorted(whole, key=lambda update: len(update.source.rewards))[-1:] or updates[:1]
        ):
            stored[update.number].append(quality)
    return stored


def _rewards(quality: Traced, stored: dict[int, Any]) -> set[str]:
    """Return the rewards that enter it directly, and not through an earlier Q-value."""
    parts = quality.parts(lambda part: id(part) in stored)
    return {part.label for part in parts if part.label[:1] == "r" and part.label[1:].isdigit()}


def _target_forms(discount: float, target: Target) -> list[float]:
    first, *later = target.terms
    weights = [discount, *(discount**delay for delay in range(2, len(later) + 1))]
    flat = sum((weight * term for weight, term in zip(weights, later, strict=False)), first)
    return [flat, reduce(lambda rest, term: term + discount * rest, reversed([first, *later]))]


def _moved(case: Case, old: float, target: float, count: int) -> list[float]:
    """Return the usual ways to write the update."""
    if step := case.learning_rate:
        return [old + step * (target - old), (1 - step) * old + step * target]
    return [
        old + (target - old) / count,
        old + 1 / count * (target - old),
        (1 - 1 / count) * old + 1 / count * target,
    ][: 1 if count == 1 else None]


def _look_up(names: dict[int, str], part: Traced) -> str | None:
    return names.get(id(part))


def _name(pair: Pair) -> str:
    return unquoted(f"Q({show(pair[0])}, {show(pair[1])})")
