"""Play without a screen: one action a line comes in, and the story of each step goes out."""

from collections.abc import Iterable
from typing import Any, TextIO

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.player.board import side_by_side
from ai.reinforcement.course.player.recording import Recording, frame_text, label
from ai.reinforcement.course.player.view import View
from ai.reinforcement.experiments.scheduler import StopLearner

WORDS = {"N": "n north up", "S": "s south down", "E": "e east right", "W": "w west left"}


class Lines:
    """It keeps its own `out`, since a student's code is kept from the standard one."""

    def __init__(self, lines: Iterable[str], out: TextIO | None) -> None:
        self._lines, self._out = enumerate(lines, start=1), out
        self._nb_told = 0
        self.fault = ""

    def choose(self, recording: Recording) -> tuple[Any]:
        self.tell(recording)
        (state,) = recording.waiting_in
        actions = recording.actions[state]
        self._say([f"State {label(state)} offers: {', '.join(map(label, actions))}"])
        for number, line in self._lines:
            if word := line.strip().lstrip("\ufeff"):
                if len(found := _named(word, actions, recording)) == 1:
                    return (found[0],)
                offered = ", ".join(map(label, actions))
                self.fault = (
                    f"line {number}: state {label(state)} offers {offered}, and not {word[:40]!r}"
                )
                break
        raise StopLearner

    def tell(self, recording: Recording) -> None:
        self._say([] if self._nb_told or recording.moments else recording.notes)
        for moment in recording.moments[self._nb_told :]:
            self._nb_told += 1
            self._say([frame_text(moment.frame)] if moment.frame else [])
            self._say([f"  {line}" for line in moment.lines()])
            self._say([*recording.verdict(self._nb_told), ""] if moment.is_last else [])

    def _say(self, lines: list[str]) -> None:
        if self._out and lines:
            print(printable("\n".join(lines)), file=self._out, flush=True)


def closing_words(recording: Recording, *, is_ascii: bool) -> str:
    """Return the table that was learned, beside the exact one; or else the latest verdict."""
    moments, view = recording.moments, View(recording, "", is_ascii, shows_exact=True)
    view.go_to(len(moments))
    ends = [count for count, moment in enumerate(moments, start=1) if moment.is_last]
    lines = recording.verdict(ends[-1]) if ends else []
    if recording.learner and moments:
        count = f"step {len(moments):,}, in episode {moments[-1].episode:,}"
        boards = side_by_side(view.boards(), 79, 24)
        texts = ["".join(text for _, text in line).rstrip() for line in boards]
        head = f"{recording.learner}, after {count}:" if moments[0].frame else recording.learner
        if lines:
            lines.insert(0, "The latest episode:")
        lines = [*recording.notes, head, *texts, *lines]
    return printable("\n".join(lines))


def _named(word: str, actions: tuple[Any, ...], recording: Recording) -> list[Any]:
    compass = recording.layout.compass if recording.layout else {}
    if not (compass or any(label(action).isdigit() for action in actions)) and word.isdecimal():
        return [action for number, action in enumerate(actions, 1) if str(number) == word]
    loose = word.strip("'\"").casefold()
    return [action for action in actions if label(action) == word] or [
        action
        for action in actions
        if loose in [label(action).casefold(), *WORDS.get(compass.get(action, ""), "").split()]
    ]
