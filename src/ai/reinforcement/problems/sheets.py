"""MDPs as a CSV or TSV file, with one transition a row. `docs/problems.md` describes the format."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ai.reinforcement._support.ordering import in_fixed_order, plain
from ai.reinforcement._support.ragged import owners_of
from ai.reinforcement._support.spreadsheets import Sheet, as_csv, as_number, read_sheet, read_text
from ai.reinforcement._support.writing import write_file
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.problems.sheet_names import find_twins, read_names
from ai.reinforcement.problems.sheet_numbers import MARKS, CellError, decimal_mark, read_numbers
from ai.reinforcement.problems.transitions import Transitions, arrays_of
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask, TabularMDP, tabulate

# Without their spaces, hyphens and underscores.
COLUMNS = {
    "state": "state s from fromstate statefrom source currentstate startstate idstatefrom",
    "action": "action a act move idaction",
    "next_state": "nextstate next s' s2 s1 sp sprime snext nexts state' statenext newstate to "
    "tostate stateto destination successor idstateto",
    "probability": "probability prob p pr proba chance transitionprobability transitionprob",
    "reward": "reward r payoff cost",
    "done": "done terminated terminal",
}
_COLUMN_OF = {name: column for column, names in COLUMNS.items() for name in names.split()}
OWED = list(COLUMNS)[:5]
TRUTH_VALUES = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n", "falsch", "faux", "falso"), False),
    "": None,
}
UNCLEAR_SIGN = re.compile(r"(?!cost).*\(costs?\)|cost\s*\(.*(reward|negative).*")
NOTES_TITLE = re.compile(r"$|.*(note|comment|remark|descr|expla)")


class MDPFromCSV(TabularMDP):
    """It starts at the state of the first row. A state with no row is a terminal state."""

    def __init__(self, path: str | PathLike[str]) -> None:
        try:
            if (sheet := read_sheet(read_text(Path(path)), is_header)) is None:
                raise ValueError(f"no header row names the columns {', '.join(OWED)}")
            self._read_sheet(_Columns(sheet))
        except CellError as error:
            assert sheet is not None
            raise ValueError(f"{path}: line {sheet.lines[error.row]}: {error}") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def _read_sheet(self, columns: "_Columns") -> None:
        state_names, (states, next_states) = read_names(columns.named("state", "next_state"))
        action_names, (actions,) = read_names(columns.named("action"))
        ordered = in_fixed_order(action_names)
        ranks = {name: rank for rank, name in enumerate(ordered)}
        actions = np.array([ranks[name] for name in action_names])[actions]
        probabilities, rewards = columns.numbers()
        is_done, goes_on = columns.done_flags()
        _refuse_typos(state_names, states, next_states, is_done, goes_on)
        rows = Transitions(states, actions, next_states, probabilities, rewards)
        super().__init__(state_names, arrays_of(rows, len(state_names), ordered))
        for row in np.flatnonzero(is_done & ~self.is_end[next_states])[:1]:
            problem = "this row ends the episode, but its next state has rows of its own"
            raise CellError(row, f"{problem}. Lead it to a state that has none")


def _refuse_typos(
    names: list[Any], states: Indices, next_states: Indices, is_done: Mask, goes_on: Mask
) -> None:
    """A state with no row is a terminal state, so a mistyped next state would pass for one."""
    is_unconfirmed = np.ones(len(names), dtype=bool)
    is_unconfirmed[states] = False
    has_no_row = is_unconfirmed.copy()
    is_unconfirmed[next_states[is_done]] = False
    if twins := find_twins(names, set(np.flatnonzero(is_unconfirmed).tolist())):
        first, second, difference = twins
        row = ((states == second) | (next_states == second)).argmax()
        problem = f"{names[second]!r} differs from {names[first]!r} in {difference} only"
        raise CellError(row, f"{problem}. Spell one state in one way, and two states apart")
    is_doubted = has_no_row[next_states] & goes_on
    if is_done.any():  # then a blank cell means false
        is_doubted |= is_unconfirmed[next_states]
    for row in np.flatnonzero(is_doubted)[:1]:
        problem = f"the episode is not done, but the next state {names[next_states[row]]!r}"
        raise CellError(row, f"{problem} has no row of its own. Is it mistyped?")


def is_header(cells: list[str]) -> bool:
    return len({_column_of(cell) for cell in cells} - {None}) >= 3


def export_to_csv(mdp: MDPProblem, path: str | PathLike[str]) -> None:
    """Write the rows, with tabs if the name ends in .tsv. The start's rows come first."""
    table = tabulate(mdp)
    pairs = owners_of(table.first_outcome)
    states = owners_of(table.first_pair)[pairs]
    kept = np.flatnonzero(~table.is_end[states] & (table.probabilities > 0))
    kept = kept[np.argsort(states[kept] != table.start_numbers[0], kind="stable")]
    names, actions = _labels_of(table.states), list({a: None for row in table.actions for a in row})
    labels = dict(zip(actions, _labels_of(actions), strict=True))
    columns = states, pairs, table.next_states, table.probabilities, table.rewards
    rows = (
        (names[state], labels[table.pairs[pair][1]], names[next_state], probability, reward)
        for state, pair, next_state, probability, reward in zip(
            *(c[kept].tolist() for c in columns), strict=True
        )
    )
    separator = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    write_file(Path(path), as_csv([OWED, *rows], separator=separator))


def _labels_of(values: Sequence[Any]) -> list[int | str]:
    labels = [value if type(value) is int else str(value) for value in map(plain, values)]
    texts = [str(label).strip() for label in labels]
    if "" in texts or len(set(texts)) < len(texts):
        raise ValueError(
            "in a CSV file, two of these states or actions would look alike, or be blank"
        )
    return labels


def _word_of(title: str) -> str:
    """Remove the spaces, and any remark in brackets at the end."""
    title = title.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("\N{PRIME}", "'")
    return re.sub(r"[\s_.-]|\(.*\)$", "", title)


def _column_of(title: str) -> str | None:
    return _COLUMN_OF.get(_word_of(title))


class _Columns:
    """The columns of a sheet, by what they mean."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._places = sheet, dict[str, int]()
        for place, title in enumerate(sheet.header):
            if (column := _column_of(title)) and self._places.setdefault(column, place) != place:
                first = sheet.header[self._places[column]]
                raise ValueError(f"the columns {first!r} and {title!r} could each be the {column}")
        if missing := [column for column in OWED if column not in self._places]:
            found = ", ".join(filter(None, sheet.header))
            raise ValueError(
                f"there is no column for the {' or the '.join(missing)}, only: {found}"
            )
        if not sheet.lines:
            raise ValueError("there is no row of transitions below the header")

    def named(self, *columns: str) -> dict[str, list[str]]:
        return {column: self._sheet.column(self._places[column]) for column in columns}

    def numbers(self) -> tuple[Floats, Floats]:
        """Return the probabilities and the rewards."""
        title = self._sheet.header[self._places["reward"]]
        if UNCLEAR_SIGN.fullmatch(title):
            raise ValueError(
                f"the column {title!r} could hold rewards or costs. Name it reward, or name it "
                "cost if a positive number is a loss"
            )
        cells = self.named("probability", "reward")
        if self._sheet.separator == ",":
            for column in cells:
                self._refuse_split_numbers(column, cells[column])
        probabilities = read_numbers(cells["probability"], "probability", doubtful_marks="")
        for row in np.flatnonzero((probabilities < 0) | (probabilities > 1 + 1e-6))[:1]:
            problem = f"the probability {cells['probability'][row]} is not from 0 to 1"
            raise CellError(row, problem)
        mark = decimal_mark(cells["probability"] + cells["reward"], self._sheet.separator)
        if mark is None and self._is_our_export(cells["reward"]):
            mark = "."
        rewards = read_numbers(cells["reward"], "reward", MARKS.replace(mark or " ", ""))
        return probabilities, 0.0 - rewards if _word_of(title) == "cost" else rewards

    def done_flags(self) -> tuple[Mask, Mask]:
        """Return which rows say that the episode is done, and which say that it is not."""
        if "done" not in self._places:
            nothing = np.zeros(len(self._sheet.lines), dtype=bool)
            return nothing, nothing
        cells, flags = self.named("done")["done"], {}
        for cell in dict.fromkeys(cells):
            if (word := cell.strip().lower().replace(",", ".")) not in TRUTH_VALUES:
                raise CellError(cells.index(cell), f"done must be true or false, not {cell!r}")
            flags[cell] = TRUTH_VALUES[word]
        is_done = np.array([flags[cell] is True for cell in cells])
        return is_done, np.array([flags[cell] is False for cell in cells])

    def _is_our_export(self, rewards: list[str]) -> bool:
        """`export_to_csv` has this very header, and never ends decimals with a 0."""
        is_ours = self._sheet.separator == "\t" and self._sheet.header == OWED
        return is_ours and not any(re.search(r"\.\d*0$|,", cell) for cell in set(rewards))

    def _refuse_split_numbers(self, column: str, cells: list[str]) -> None:
        """Without quotes, -0,5 is two cells, and the 5 could hide in a column that is ignored."""
        sheet, place = self._sheet, self._places[column] + 1
        if place == len(sheet.header) or place in self._places.values():
            return
        following = sheet.column(place)
        holds_numbers = (
            sheet.widths == {len(sheet.header)}
            and not NOTES_TITLE.match(sheet.header[place])
            and all(as_number(cell) is not None for cell in set(following) if cell.strip())
        )
        for row, (whole, rest) in enumerate(zip(cells, following, strict=True)):
            is_suspect = whole == "-0" or not holds_numbers
            if is_suspect and re.fullmatch(r"[+-]?\d+,\d+%?", text := f"{whole},{rest.rstrip()}"):
                problem = f"{text} could be one {column} with a decimal comma, or two cells"
                raise CellError(row, f"{problem}. Write {whole}.{rest}, or {whole}.0,{rest}")
