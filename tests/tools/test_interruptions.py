"""A command that fails or is killed at any write damages nothing, and can be run again."""

import errno
import json
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from ai.reinforcement._support import writing
from ai.reinforcement.course.handout import workspace
from ai.reinforcement.course.handout.wheel import zipped
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.course.site import folder as site

FEW = "--exercises", "sarsa"


class Killed(BaseException):
    pass


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def restore(folder, files):
    for name in files_in(folder):
        (folder / name).unlink()
    for path in sorted(folder.rglob("*"), reverse=True):
        path.rmdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture(params=["disk full", pytest.param("killed", marks=pytest.mark.thorough)])
def at_each_write(request, monkeypatch):
    """Stop the command halfway through each write, or before each rename, and then run it again."""
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(workspace, "wheel_without_corrections", lambda: ("a.whl", b"a wheel"))
    is_killed = request.param == "killed"

    def interrupt(command, folder, number):
        """Return the files that are left, or None if the command has fewer steps than that."""
        steps, left = count(), []

        def step():
            if next(steps) == number:
                left.append(files_in(folder))
                raise Killed if is_killed else OSError(errno.ENOSPC, "No space left on device")

        def write_half(path, content):
            path.write_bytes(content[: len(content) // 2])
            step()
            path.write_bytes(content)

        def rename(path, target):
            if is_killed:
                step()
            os.replace(path, target)  # noqa: PTH105

        with monkeypatch.context() as patch, suppress(Killed, OSError):
            patch.setattr(writing, "_write_new", write_half)
            patch.setattr(Path, "replace", rename)
            command()
        if left and is_killed:  # a killed process tidies nothing up
            restore(folder, left[0])
        return files_in(folder) if left else None

    def run(command, folder, is_usable=lambda files: True):
        folder.mkdir(exist_ok=True)
        before = files_in(folder)
        command()
        after = files_in(folder)
        number = 0
        restore(folder, before)
        while (left := interrupt(command, folder, number)) is not None:
            for name, content in left.items():
                is_apart = writing.DRAFT in name or name == "handout.json"
                assert is_apart or content in (before.get(name), after.get(name)), name
            assert is_usable(left)
            command()
            assert files_in(folder) == after, number
            number += 1
            restore(folder, before)
        return number

    return run


@pytest.fixture
def small_course(ai_rl, tmp_path, monkeypatch):
    """It has few files, so that trying each write is quick."""
    ai_rl("init", "course", "--corrections", "--source", "x", "--exercises", "sarsa,qlearning")
    shutil.rmtree(tmp_path / "course/docs")
    monkeypatch.chdir(tmp_path / "course")


@pytest.mark.usefixtures("small_course")
class TestHandouts:
    @pytest.mark.parametrize("options", [["--graded"], ["--reveal", "sarsa", "--source", "x"]])
    def test_init(self, ai_rl, at_each_write, tmp_path, options):
        assert at_each_write(lambda: ai_rl("init", "../new", *FEW, *options), tmp_path / "new") > 9

    def test_update(self, ai_rl, at_each_write, tmp_path, monkeypatch):
        ai_rl("init", "../handout", *FEW, "--graded")
        shutil.copytree(tmp_path / "handout", mine := tmp_path / "mine")
        (mine / "exercises/sarsa.py").write_text("my work", encoding="utf-8")
        ai_rl("new", "total")
        ai_rl("init", "../handout", "--exercises", "qlearning,total")
        monkeypatch.chdir(mine)
        assert at_each_write(lambda: ai_rl("update", "../handout"), mine) > 4
        assert list(read_course(mine).exercises) == ["sarsa", "qlearning", "total"]
        assert (mine / "exercises/sarsa.py").read_text("utf-8") == "my work"

    def test_new(self, ai_rl, at_each_write, tmp_path):
        assert at_each_write(lambda: ai_rl("new", "total"), tmp_path / "course") > 4


def publish(tmp_path, week, corrections=()):
    (assets := tmp_path / week).mkdir(exist_ok=True)
    exercises = [{"name": "sarsa", "correction": ""}]
    (assets / site.CONTENT).write_text(json.dumps({"exercises": exercises}), encoding="utf-8")
    (assets / site.COURSE_FILES).write_bytes(zipped(dict.fromkeys(corrections, b"")))
    (assets / "main.js").write_text(week, encoding="utf-8")
    site.check_is_free(tmp_path / "public")
    site.publish(assets, f"ASSETS {site.MARK.decode()}", tmp_path / "public")


@pytest.mark.parametrize("has_a_site", [False, True])
def test_site(at_each_write, tmp_path, has_a_site):
    def is_usable(files):
        if "index.html" not in files:
            return not has_a_site
        home = files["index.html"].split()[0].decode()
        return sum(name.startswith(home) for name in files) == 3

    if has_a_site:
        publish(tmp_path, "week 1")
    assert at_each_write(lambda: publish(tmp_path, "week 2"), tmp_path / "public", is_usable) > 4


def test_a_site_is_graded_if_it_holds_no_hidden_correction(tmp_path):
    assert not site.is_graded(tmp_path / "public")
    publish(tmp_path, "open", ["corrections/sarsa.py"])
    assert not site.is_graded(tmp_path / "public")
    publish(tmp_path, "graded")
    assert site.is_graded(tmp_path / "public")
