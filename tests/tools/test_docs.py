"""The examples of the docs run, and the docs cover the API."""

import doctest
import io
import re
import shlex
from pathlib import Path

import pytest

import ai.reinforcement as rl
from ai.reinforcement.course.checking.wording import whole_text

from .our_course import EXERCISES

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
COMMANDS = [
    line
    for text in PAGES.values()
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    for line in block.splitlines()
    if line.startswith("ai-rl ")
]


@pytest.mark.parametrize(
    "page", [path for path in PAGES if ">>>" in PAGES[path]], ids=lambda path: path.name
)
def test_the_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.thorough
@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands(ai_rl, command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    code, text = ai_rl(*shlex.split(command, comments=True)[1:])
    assert code == 0, text


def test_the_feedback_in_the_readme_is_real(checker, tmp_path):
    sarsa = EXERCISES["sarsa"]
    source = sarsa.correction.replace("reward + discount * next_quality", "reward + next_quality")
    (folder := tmp_path / "exercises").mkdir()
    (folder / "sarsa.py").write_text(source, encoding="utf-8")
    assert whole_text(checker.check(sarsa.name, folder)) in PAGES[ROOT / "README.md"]


def test_every_public_name_is_documented():
    everything = "".join(PAGES.values())
    assert [name for name in rl.__all__ if not re.search(rf"`{name}\b", everything)] == []


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page, text in PAGES.items()
        for link in re.findall(r"\]\(([^):#]+)[#)]", text)
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
