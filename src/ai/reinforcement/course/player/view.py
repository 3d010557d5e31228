"""What the screen shows of a recording, at one of its moments."""

from dataclasses import dataclass, field
from textwrap import wrap
from typing import Any

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.player.board import Board, side_by_side, window
from ai.reinforcement.course.player.recording import Moment, Recording, frame_text, label, number
from ai.reinforcement.experiments.display.text_grid import Line


@dataclass
class View:
    recording: Recording
    name: str
    is_ascii: bool = False
    shows_exact: bool = False
    position: int = 0
    """The number of moments that are shown as past."""
    has_restarted: bool = False
    """Whether the player has left the end of an episode for the next start."""
    selected: int = 0
    _table: dict[Any, float] = field(default_factory=dict)

    @property
    def moment(self) -> Moment | None:
        return self.recording.moments[self.position - 1] if self.position else None

    @property
    def is_at_an_end(self) -> bool:
        return bool(self.moment and self.moment.is_last and not self.has_restarted)

    @property
    def offered(self) -> tuple[Any, ...]:
        """Return the actions that the player can play now."""
        is_due = self.position == len(self.recording.moments) and not self.is_at_an_end
        states = self.recording.waiting_in if is_due else []
        return self.recording.actions[states[0]] if states else ()

    @property
    def directions(self) -> dict[str, Any]:
        compass = self.recording.layout.compass if self.recording.layout else {}
        is_all = all(action in compass for action in self.offered)
        return {compass[action]: action for action in self.offered if is_all}

    def go_to(self, position: int) -> None:
        moments = self.recording.moments
        if (position := max(min(position, len(moments)), 0)) != self.position:
            self.has_restarted, self.selected = False, 0
        for moment in moments[self.position : position]:
            self._table.update((pair, new) for pair, (_, new) in moment.changes.items())
        for moment in reversed(moments[position : self.position]):
            for pair, (old, _) in moment.changes.items():
                self._table[pair] = old
                if old == self.recording.initial_quality:
                    del self._table[pair]
        self.position = position

    def boards(self) -> list[Board]:
        recording, moment, here = self.recording, self.moment, self._here()
        table = self._table if recording.learner else None
        own = Board(recording, "learned" if recording.learner else "", table, here, moment)
        exact = Board(recording, f"exact: {recording.exact_name}", recording.exact, here)
        own.is_ascii = exact.is_ascii = self.is_ascii
        return [own, exact] if self.shows_exact and recording.exact else [own]

    def screen(self, width: int, height: int, message: str, keys: list[str]) -> list[Line]:
        nb_texts = 6 if self.recording.learner else 4
        room = max(height - nb_texts - len(keys) - 2, 4)
        lines = side_by_side(self.boards(), width, room)
        texts = [part for text in self._texts(message) for part in wrap(text, width) or [""]]
        room = height - len(lines) - len(keys) - 2
        if len(texts) > room:
            texts[room - 1 :] = ["..."]
        return [
            [("bold", self._title()[:width])],
            *lines,
            *([("", text)] for text in texts + [""] * (room - len(texts))),
            self._menu(width),
            *([("reverse", text[:width].ljust(width))] for text in keys),
        ]

    def _here(self) -> list[Any]:
        if self.moment and self.moment.frame and not self.has_restarted:
            return [self.moment.frame.next_state]
        later = self.recording.moments[self.position : self.position + 1]
        return [each.frame.state for each in later if each.frame] or self.recording.waiting_in

    def _title(self) -> str:
        parts, moment = [label(self.name), self.recording.learner], self.moment
        if moment and moment.frame and not self.has_restarted:
            parts += [
                f"episode {moment.episode}, step {moment.step}, return {number(moment.earned)}"
            ]
        return "  |  ".join(filter(None, parts))

    def _texts(self, message: str) -> list[str]:
        recording, moment = self.recording, self.moment
        texts = [message] if message else []
        if self.position == len(recording.moments):
            texts += printable(recording.failure).splitlines()
        if moment is None:
            return [
                *texts,
                *recording.notes,
                "You are the @." if self.offered else "Press space to begin.",
            ]
        if self.has_restarted:
            return [*texts, "A new episode begins."]
        if moment.is_last:
            texts += recording.verdict(self.position)
        if moment.frame:
            texts.append(frame_text(moment.frame))
        if lines := moment.lines():
            texts += lines
        elif recording.learner:
            texts.append("No Q-value has changed.")
        if moment.frame and recording.layout and recording.learner:
            state = moment.frame.state
            texts += [f"{b.title}, in {label(state)}:  {b.row_text(state)}" for b in self.boards()]
        return texts + recording.notes

    def _menu(self, width: int) -> Line:
        if self.directions or not self.offered:
            return []
        items = []
        for index, action in enumerate(self.offered):
            text = f"{index + 1}. {label(action)} "
            items.append(("reverse", f">{text}") if index == self.selected else ("", f" {text}"))
        longest = max(len(text) for _, text in items)
        return list(window(items, self.selected, width // longest))
