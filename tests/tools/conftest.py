import sys

import pytest

from ai.reinforcement.course import cli
from ai.reinforcement.course.checking.checker import Checker

from .our_course import COURSE


@pytest.fixture(scope="session")
def checker():
    with Checker(COURSE) as shared:
        yield shared


@pytest.fixture
def ai_rl(tmp_path, monkeypatch, capsys):
    """Run the command in a temporary folder, and give its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in "FORCE_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ai-rl", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, "".join(capsys.readouterr())

    return run
