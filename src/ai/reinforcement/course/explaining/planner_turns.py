"""Tell what a planner's loop did: its sweeps or its successive policies, and when it stopped."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

from ai.reinforcement.course.explaining.explanation import Quote
from ai.reinforcement.course.explaining.loops import Loop
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.evidence import unquoted
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.planner_checks import CLOSE
from ai.reinforcement.testing.verdicts import TOLERANCE, same, show

Table = dict[Any, Any]  # by state


@dataclass
class Sweeps:
    mdp: CountedMDP
    discount: float
    loop: Loop
    values: list[Table]
    """It holds the table before the first turn and after each one, if the loop has one."""
    policies: list[Table]

    @classmethod
    def of(cls, mdp: CountedMDP, discount: float, loops: list[Loop], result: Any) -> Self | None:
        """`result` is None if the planner was stopped."""
        for loop in loops:
            if result is not None or len(loop.tables) > 8 or loop is loops[-1]:
                values = _history(loop, mdp, getattr(result, "values", None), of_values=True)
                mapping = getattr(result, "policy_mapping", None)
                policies = _history(loop, mdp, mapping, of_values=False)
                if values or (policies and policies[0]):
                    return cls(mdp, discount, loop, values, policies if any(policies[:1]) else [])
        return None

    @property
    def stop_test(self) -> list[Quote]:
        return [Quote(self.loop.file, line) for line in self.loop.jumps + self.loop.stop_lines]

    @property
    def has_settled(self) -> bool:
        return bool(self.policies) or same(self.values[-1], self.values[-2], CLOSE)

    @property
    def _word(self) -> str:
        return "turn" if self.policies else "sweep"

    def rows(self) -> list[str]:
        states = [state for state, row in self.mdp.mapping.items() if row][:4]
        rows, nb_turns = [], len(self.loop.tables) - 1
        for turn in range(
            0 if self.policies else 1, min(nb_turns, (self._settled() or 40) + 2) + 1
        ):
            cells = [
                f"{show(s)} -> {show(self.policies[turn].get(s))}"
                if self.policies
                else f"V({show(s)}) = {show(self.values[turn].get(s, 0))}"
                for s in states
            ]
            read = ", ".join(f"{n} = {show(v)}" for n, v in self.loop.tested.get(turn, {}).items())
            head = f"after {self._word} {turn}" if turn else "at first"
            row = unquoted(f"{head}: {', '.join(cells)}")
            rows.append(f"{row}; stop test: {read}" if read else row)
        if len(rows) < nb_turns:
            rows.append("...")
        return rows

    def why_endless(self) -> str:
        if (settled := self._settled()) is not None:
            return message("policy-settled" if self.policies else "values-settled", turn=settled)
        if self.policies:
            return message("policy-never-settles")
        state, change = self._largest_move(len(self.values) - 2)
        return message("values-never-settle", state=show(state), change=show(change))

    def worst(self, values: Mapping[Any, float]) -> tuple[Any, float]:
        """Return the state whose value lies furthest from its best quality, and how far."""
        rows = {state: self.mdp.row(state, values, self.discount) for state in self.mdp.states}
        gaps = {s: abs(max(row.values(), default=0) - values.get(s, 0)) for s, row in rows.items()}
        return max(gaps.items(), key=lambda gap: gap[1])

    def why_wrong(self, values: Mapping[Any, float]) -> str:
        """Return "" if each returned value is the best of the Q-values that those values give."""
        rows = {s: row for s in self.mdp.states if (row := self.mdp.row(s, values, self.discount))}
        (worst, gap), last = self.worst(values), len(self.loop.tables) - 1
        if gap < TOLERANCE:
            return ""
        shown = show(rows.get(worst, {}))
        if self.policies:
            if not same(self.policies[-1], self.policies[-2]):
                return message("stopped-while-policy-changes", turn=last)
            for state in rows:
                quality, value = rows[state].get(self.policies[-1].get(state)), values.get(state)
                if not same(quality, value, CLOSE):
                    fields = {"state": show(state), "value": show(value), "quality": show(quality)}
                    return message("stopped-before-evaluated", turn=last, **fields)
            return message("stopped-before-best-action", turn=last, state=show(worst), row=shown)
        state, change = self._largest_move(last)
        if change < TOLERANCE:
            fields = {"state": show(worst), "value": show(values.get(worst)), "row": shown}
            return message("settled-on-wrong-value", turn=last, **fields)
        text = message(
            "stopped-while-values-move", turn=last, state=show(state), change=show(change)
        )
        if twins := self.loop.twins:
            return text + "\n" + message("tables-are-one", first=twins[0], second=twins[1])
        return text

    def _largest_move(self, turn: int) -> tuple[Any, float]:
        before, after = self.values[turn - 1 : turn + 1]
        moves = {
            state: abs(after.get(state, 0) - before.get(state, 0)) for state in self.mdp.states
        }
        return max(moves.items(), key=lambda move: move[1])

    def _settled(self) -> int | None:
        """Return the first turn from which nothing changes."""
        tables = self.policies or self.values
        turn = len(tables) - 1
        while turn > 0 and same(tables[turn - 1], tables[turn]):
            turn -= 1
        return turn + 1 if turn < len(tables) - 2 else None


def _history(loop: Loop, mdp: CountedMDP, returned: Any, *, of_values: bool) -> list[Table]:
    """Return the history of the variable that was returned, or else of one the loop began with."""

    def by_state(table: Any) -> Table:
        if not isinstance(table, dict):
            fits = of_values and len(table) == len(mdp.states) and table.dtype.kind == "f"
            return dict(zip(mdp.states, table.tolist(), strict=True)) if fits else {}
        if not table.keys() <= mdp.mapping.keys():
            return {}
        is_policy = all(
            any(type(entry) is type(action) and entry == action for action in mdp.mapping[state])
            for state, entry in table.items()
            if mdp.mapping[state]
        )
        is_values = all(isinstance(entry, Real) for entry in table.values()) and not is_policy
        return table if (is_values if of_values else is_policy) else {}

    last = {name: table for name, each in loop.tables[-1].items() if (table := by_state(each))}
    if not last:
        return []
    name = max(last, key=lambda name: (same(last[name], returned), name in loop.tables[0]))
    history = [by_state(tables.get(name, {})) for tables in loop.tables]
    earlier = (by_state(loop.tables[0].get(other, {})) for other in [name, *last])
    return [next(filter(None, earlier), {}), *history[1:]]
