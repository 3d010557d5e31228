"""What a command of the terminal becomes in a page."""

import shlex
from argparse import ArgumentError, ArgumentParser
from typing import Any

_PARSER = ArgumentParser(exit_on_error=False, add_help=False, allow_abbrev=False)
_PARSER.add_argument("--learner", "-l", default="")
_PARSER.add_argument("--discount", type=float, default=1.0)
for _flag in "--mine", "--drive":
    _PARSER.add_argument(_flag, action="store_true")


def scene_of(command: str) -> dict[str, Any] | None:
    """Return None unless the command plays or solves. `options` are the problem's own."""
    try:
        match shlex.split(command, comments=True):
            case ["ai-rl", "play" | "solve" as verb, problem, *words]:
                known, options = _PARSER.parse_known_args(words)
                return {"verb": verb, "problem": problem, "options": options, **vars(known)}
    except (ArgumentError, ValueError):
        pass
    return None
