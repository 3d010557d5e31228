"""Play in a terminal. The learner's function waits in a thread of its own between two steps."""

import asyncio
import sys
from collections.abc import Callable
from functools import partial
from threading import Condition, Thread
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from ai.reinforcement.course.player.game import Game
from ai.reinforcement.course.player.recording import Recording
from ai.reinforcement.course.player.view import View
from ai.reinforcement.experiments.scheduler import StopLearner

ARROWS = {"up": "N", "down": "S", "left": "W", "right": "E"}
SPEEDS = 1, 4, 20, 100, 500, 3_000  # steps a second
TICK = 0.05


class Keyboard:
    def __init__(self, game: Game, name: str, *, drives: bool) -> None:
        self._game, self._recording = game, game.recording
        self._view = View(game.recording, name, "utf" not in sys.stdout.encoding.lower())
        self._view.shows_exact, self._is_running = drives or game.is_planning, drives
        self._turn = Condition()
        self._moves: list[tuple[Any]] = []
        self._wanted = 0
        """The number of moments to show, which the learner may still have to play."""
        self._speed, self._message = 1, ""
        self._is_idle = self._is_over = self._is_closed = False
        self._drawn: object = None
        self._error: BaseException | None = None
        window = Window(FormattedTextControl(self._draw), always_hide_cursor=True)
        self._app = Application[None](Layout(window), key_bindings=self._keys(), full_screen=True)

    def run(self) -> None:
        (learner := Thread(target=self._play, daemon=True)).start()
        try:
            self._show(0, patience=5)
            self._app.run(pre_run=self._start_ticking)
        finally:
            with self._turn:
                self._is_closed = True
                self._turn.notify_all()
            learner.join(15)
        if self._error:
            raise self._error

    def _play(self) -> None:
        try:
            self._game.play(self._choose)
        except BaseException as error:
            self._error = error
        with self._turn:
            self._is_idle = self._is_over = True
            self._turn.notify_all()

    def _choose(self, recording: Recording) -> tuple[Any] | None:
        with self._turn:
            while not (self._is_closed or len(recording.moments) < self._wanted):
                self._is_idle = True
                self._turn.notify_all()
                self._turn.wait()
            if self._is_closed:
                raise StopLearner
            return self._moves.pop() if self._moves else None

    def _show(self, position: int, patience: float = 1.0) -> None:
        """Waiting for the learner keeps the keys that were typed ahead in their order."""
        with self._turn:
            self._wanted, self._message = max(position, 0), ""
            if position > len(self._recording.moments) and not self._is_over:
                self._is_idle = False
                self._turn.notify_all()
            self._turn.wait_for(lambda: self._is_idle, patience)
        self._view.go_to(position)

    def _start_ticking(self) -> None:
        self._app.create_background_task(self._tick())

    async def _tick(self) -> None:
        owed = 0.0
        while not self._error:
            await asyncio.sleep(TICK)
            if self._is_running:
                nb_steps, owed = divmod(owed + SPEEDS[self._speed] * TICK, 1)
                self._show(self._view.position + int(nb_steps), patience=0.01)
                self._is_running = not self._is_over or self._view.position == self._wanted
            self._view.go_to(self._wanted)
            if self._is_running or not self._is_idle or self._drawn != self._state():
                self._app.invalidate()
        self._app.exit()

    def _state(self) -> object:
        return self._view.position, self._is_running, self._is_idle, self._is_over

    def _draw(self) -> StyleAndTextTuples:
        size, self._drawn = self._app.output.get_size(), self._state()
        lines = self._view.screen(size.columns - 1, size.rows, self._message, self._help())
        return [*[part for line in lines for part in [*line, ("", "\n")]][:-1]]

    def _help(self) -> list[str]:
        view, moves = self._view, "arrows, Enter or a number: choose"
        if not view.offered:
            moves = "Enter: play again" if view.is_at_an_end else "Enter: on to the present"
        elif view.directions:
            moves = "arrows: move"
        first = " e: exact answer   q: quit"
        if not self._game.is_planning:
            first = f" {moves}  {first}"
        if not self._recording.learner:
            return [first]
        run = "pause" if self._is_running else "run"
        return [
            first,
            f" space: one step   r: {run}   b: back   + -: {SPEEDS[self._speed]:,} steps/s",
        ]

    def _keys(self) -> KeyBindings:
        actions: dict[str, Callable[[], None]] = {
            **{key: partial(self._on_arrow, key) for key in ARROWS},
            **{str(n + 1): partial(self._on_choice, n) for n in range(9)},
            **dict.fromkeys(("enter", "c-j"), lambda: self._on_choice(self._view.selected)),
            **dict.fromkeys(("q", "Q", "c-c", "c-d"), self._quit),
            "e": self._on_exact,
        }
        if self._recording.learner:
            actions |= {" ": partial(self._on_step, 1), "r": self._on_run}
            actions |= dict.fromkeys(("b", "backspace"), partial(self._on_step, -1))
            actions |= {key: partial(self._on_speed, -1 if key == "-" else 1) for key in "+=-"}
        keys = KeyBindings()
        for key, action in actions.items():
            keys.add(key)(lambda _, action=action: action())
        return keys

    def _quit(self) -> None:
        if not self._app.is_done:
            self._app.exit()

    def _on_arrow(self, key: str) -> None:
        view = self._view
        if not view.offered or self._is_running:
            self._on_choice(0)
        elif not view.directions:
            view.selected = (view.selected + (1 if key in ("down", "right") else -1)) % len(
                view.offered
            )
        elif ARROWS[key] in view.directions:
            self._move(view.directions[ARROWS[key]])
        else:
            self._message = "That move is not offered here."

    def _on_choice(self, index: int) -> None:
        view, was_running, self._is_running = self._view, self._is_running, False
        if was_running or view.position < len(self._recording.moments):
            self._show(len(self._recording.moments))
        elif view.is_at_an_end:
            view.has_restarted = not self._is_over
        elif index < len(view.offered) and not view.directions:
            self._move(view.offered[index])

    def _move(self, action: Any) -> None:
        if self._is_idle:
            self._moves.append((action,))
            self._show(self._view.position + 1)

    def _on_step(self, nb_steps: int) -> None:
        self._is_running = False
        self._show(self._view.position + nb_steps, patience=0.03 if nb_steps > 0 else 0)

    def _on_run(self) -> None:
        self._is_running = not self._is_running
        self._show(self._view.position, patience=0)

    def _on_speed(self, change: int) -> None:
        self._speed = max(min(self._speed + change, len(SPEEDS) - 1), 0)

    def _on_exact(self) -> None:
        self._view.shows_exact = not self._view.shows_exact
        self._message = "" if self._recording.exact else "This problem has no exact answer."
