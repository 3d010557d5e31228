"""Find the backup at which a planner's own arithmetic departs from Bellman's."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ai.reinforcement.course.explaining.explanation import Formula
from ai.reinforcement.course.explaining.formulas import own_formula
from ai.reinforcement.course.explaining.loops import watch
from ai.reinforcement.course.explaining.planner_turns import Sweeps
from ai.reinforcement.course.explaining.traced import Traced, renamed, symbol, traced
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.evidence import unquoted
from ai.reinforcement.testing.planner_checks import CLOSE
from ai.reinforcement.testing.shapes import Function
from ai.reinforcement.testing.verdicts import FAILURES, same, show

Values = Mapping[Any, float]


def wrong_backup(
    planner: Function, plain: CountedMDP, discount: float, *, is_endless: bool
) -> Formula | None:
    """Return the first wrong backup, unless a later one has names where it has zeros."""
    mdp, gamma = plain.with_numbers(symbol), symbol("gamma", discount)
    result, loops = watch(planner, mdp, gamma, is_endless=is_endless)
    result = None if isinstance(result, FAILURES) else result
    sweeps = Sweeps.of(mdp, discount, loops, result)
    history = sweeps.values if sweeps and not sweeps.policies else []

    def formulas() -> Iterator[Formula | None]:
        for sweep in range(1, min(len(history), 4)):
            for state, value in history[sweep].items():
                what = f"In sweep {sweep}, for V({show(state)})"
                tables = history[sweep - 1 : sweep + 1]
                yield _Backup(mdp, gamma, state, value, tables).of_value(what, takes_best=True)
        if result is not None and (sweeps is None or sweeps.has_settled):
            tables = [result.values, *history[-2:]]
            if not history:
                for state, value in result.values.items():
                    yield _Backup(mdp, gamma, state, value, tables).of_value(
                        f"For V({show(state)})"
                    )
            for (state, action), quality in result.qualities.items():
                what = f"For Q{show((state, action))}"
                yield _Backup(mdp, gamma, state, quality, tables).of_action(what, action)

    return min(filter(None, formulas()), key=lambda formula: formula.nb_zeros, default=None)


class _Backup:
    """One number of the student's, and the tables whose values it may rest on."""

    def __init__(
        self, mdp: CountedMDP, gamma: float, state: Any, yours: float, tables: Sequence[Values]
    ) -> None:
        self._choices, self._gamma, self._yours = mdp.mapping[state], gamma, traced(yours)
        stored = [(s, v) for table in tables for s, v in table.items() if isinstance(v, Traced)]
        places = {value.place for _, value in stored if value.place}
        self._values, self._names = dict(tables[0]), dict[int, str]()
        self._is_readable = True
        for part in self._yours.parts(lambda part: id(part) in self._names):
            if part is not yours and part.place in places:
                alike = (s for s, v in stored if v.place == part.place and same(v, part, CLOSE))
                owners = [s for s, value in stored if value is part] or [
                    s for s in alike if any(s in to for to in self._choices.values())
                ]
                if owners:
                    owner = owners[0]
                    self._values[owner], self._names[id(part)] = part, _short("V", owner)
                self._is_readable &= bool(owners) or part.place != self._yours.place

    def of_value(self, what: str, *, takes_best: bool = False) -> Formula | None:
        parts = {id(part) for part in self._yours.parts(lambda part: id(part) in self._names)}
        used = [
            action
            for action, outcomes in self._choices.items()
            if any(id(number) in parts for numbers in outcomes.values() for number in numbers)
        ]
        if len(used) == 1 and (formula := self.of_action(what, used[0])):
            return formula
        if not (takes_best and self._choices and used):
            return None
        best = max(self._choices, key=lambda action: self._rights(action)[0])
        return self.of_action(f"{what}, whose best action is {show(best)}", best)

    def of_action(self, what: str, action: Any) -> Formula | None:
        if not self._is_readable:
            return None
        names = dict(self._names)
        for to, (probability, reward) in self._choices[action].items():
            names |= {id(probability): _short("p", to), id(reward): _short("r", to)}

        def name(part: Traced) -> str | None:
            return names.get(id(part)) or (None if part.operands else unquoted(part.label))

        return own_formula(unquoted(what), self._yours, self._rights(action), name)

    def _rights(self, action: Any) -> list[float]:
        gamma = self._gamma
        terms = [
            (p, r, renamed(self._values.get(to, 0), _short("V", to)))
            for to, (p, r) in self._choices[action].items()
        ]
        return [
            sum(p * (r + gamma * value) for p, r, value in terms),
            sum(p * r + p * gamma * value for p, r, value in terms),
        ]


def _short(letter: str, state: Any) -> str:
    return unquoted(f"{letter}({show(state)})")
