"""The `ai-rl` command: arguments and exit codes.

It exits with 0 on success, 1 when a check fails, and 2 on bad input. Each command imports what it
needs when it runs, which keeps `ai-rl check` quick.
"""

import gc
import sys
from io import TextIOWrapper
from typing import Any

import typer

from ai.reinforcement._support.text import at_users_line, printable
from ai.reinforcement.course.cli import exploring, instructor, playing, student

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(student.overview)
_commands: list[Any] = [*student.COMMANDS, *instructor.COMMANDS, exploring.figure]
for _command in _commands:
    app.command()(_command)
for _command in playing.play, exploring.solve, exploring.compare:
    app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
        _command
    )


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # a large problem is a million tuples, none of them garbage
    try:
        app(prog_name="ai-rl")
    except MemoryError:
        print("error: there is not enough memory. Try a smaller problem", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        if not (place := at_users_line(error)) and not isinstance(error, OSError | ValueError):
            raise
        print(f"error: {printable(place or str(error))}", file=sys.stderr)
        sys.exit(2)
