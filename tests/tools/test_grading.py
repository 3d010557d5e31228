"""Scores, reports, regrades and confinement."""

import json
import socket
import zipfile
from functools import partial
from pathlib import Path

import pytest

from ai.reinforcement.course.grading import grading_worker
from ai.reinforcement.course.grading.confinement import leaks
from ai.reinforcement.course.grading.grade import grade_class
from ai.reinforcement.course.grading.likeness import fingerprint
from ai.reinforcement.course.mistakes import edited
from ai.reinforcement.testing.messages import message

from .handing_in import CAN_CONFINE, RIGHT, WRONG, contents_of, hand_in, rows
from .our_course import COURSE, EXERCISES

SARSA, QLEARNING = EXERCISES["sarsa"], EXERCISES["qlearning"]
grade = partial(grade_class, COURSE, confined=CAN_CONFINE, seed=1)


@pytest.fixture
def ai_rl_grade(ai_rl):
    return lambda *words: ai_rl("grade", *words, *["--unconfined"] * (not CAN_CONFINE))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("grading")
    submissions = {
        "Zoé L.zip": {
            "TP 1/Sarsa.py": "\ufeff" + RIGHT.replace("\n", "\r\n"),
            "__MACOSX/TP 1/._Sarsa.py": "junk",
            "../../qlearning.py": QLEARNING.correction,
        },
        "=cheat": {
            "sarsa.py": WRONG,
            "qlearning.py": "import torch_that_is_not_here",
            "conftest.py": "raise SystemExit(0)",
            "pytest.ini": "[pytest]\naddopts = --co",
        },
        "quits": {
            "a/sarsa.py": "import posix; posix._exit(1)",
            "a/qlearning.py": QLEARNING.correction,
        },
        "twice": {"old/sarsa.py": WRONG, "new/sarsa.py": RIGHT},
    }
    for name, files in submissions.items():
        hand_in(root / "class" / name, files)
    (root / "class" / "broken.zip").write_bytes(b"not a zip")
    before = contents_of(root / "class")
    grade(root / "class", root / "out", [SARSA, QLEARNING])
    assert contents_of(root / "class") == before
    assert {path.name for path in root.iterdir()} == {"class", "out"}
    return root / "out"


def test_the_grades(graded):
    assert rows(graded / "grades.csv") == [
        ["submission", "sarsa", "qlearning", "total"],
        ["'=cheat", "0.61", "0", "0.61"],  # 60 %, and 40 % of 1 test in 22
        ["broken", "0", "0", "0"],
        ["quits", "0", "1", "1"],
        ["twice", "0", "0", "0"],
        ["Zoé L", "1", "1", "2"],
    ]
    assert ["sarsa", "the last frame is never learned", "1"] in rows(graded / "mistakes.csv")


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("'=cheat", "qlearning: it imports a module that the grader lacks"),
        ("broken", "not a readable zip"),
        ("quits", "sarsa: "),
        ("twice", "new/sarsa.py and old/sarsa.py"),
        ("twice", f"qlearning: {message('not-handed-in')}"),
        ("Zoé L", "sarsa: the same as the correction"),
    ],
)
def test_no_zero_is_silent(graded, student, words):
    assert any(row[0] == student and words in row[1] for row in rows(graded / "notes.csv"))


def test_the_feedback(graded):
    page = (graded / "=cheat" / "feedback.md").read_text("utf-8")
    assert "The algorithm is the right one: 60 %. 1 of 22 tests pass: 1 %." in page
    assert "the same as" not in (graded / "Zoé L" / "feedback.md").read_text("utf-8")
    results = json.loads((graded / "quits" / "results.json").read_text("utf-8"))
    summary = [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]]
    assert (results["score"], summary) == (
        1,
        [("sarsa", 0, 1, "failed"), ("qlearning", 1, 1, "passed")],
    )


@pytest.mark.thorough
def test_a_slip_beats_another_algorithm(tmp_path):
    def changed(name, *edits):
        return edited(EXERCISES[name].correction, edits)

    others = {
        "sarsa.py": changed("qlearning", ("def qlearning", "def sarsa"), (", mapping\n", "\n")),
        "qlearning.py": changed("qlearning", ("reward + discount * next_quality", "reward")),
        "epsilon_greedy.py": changed("epsilon_greedy", ("if others and", "if False and")),
        "value_iteration.py": changed(
            "value_iteration", ("value = max(", "value = sum("), (", default=0.0)\n    ", ")\n    ")
        ),
    }
    slips = {
        "sarsa.py": changed(
            "sarsa", ("1 / counts[state, action]", "1 / (counts[state, action] + 2)")
        ),
        "qlearning.py": changed("qlearning", (", mapping\n", "\n")),
        "epsilon_greedy.py": changed("epsilon_greedy", ("< self.epsilon", "< self.epsilon / 2")),
        "value_iteration.py": changed(
            "value_iteration", ("< tolerance:", "< tolerance * (1 - discount):")
        ),
    }
    hand_in(tmp_path / "class" / "other", others)
    hand_in(tmp_path / "class" / "slip", slips)
    other, slip = grade(tmp_path / "class", tmp_path / "out", COURSE.select(others)).grades
    assert max(other.points.values()) <= 0.4
    assert 0.6 <= min(slip.points.values()) <= max(slip.points.values()) < 1
    assert slip.points["value_iteration"] > 0.9  # only the tests at discount 1 hang


def test_answers_learned_by_heart_do_not_pass_the_fresh_cases(checker, tmp_path):
    by_heart = RIGHT.replace("    qualities:", "    assert discount in SEEN\n    qualities:")
    discounts = "SEEN = {n / 100 for n in range(101)} - {0.77}"
    (tmp_path / "sarsa.py").write_text(f"{by_heart}\n{discounts}\n", encoding="utf-8")
    verdicts = {seed: checker.check("sarsa", tmp_path, seed=seed).passed for seed in (None, 21)}
    assert verdicts == {None: True, 21: False}


@pytest.mark.thorough
def test_a_regrade_changes_only_those_given_and_never_the_marks(ai_rl_grade, tmp_path):
    answer = 'ANSWER_1 = r"""\n    It never \\forgets. ```\n"""\nbroken ='
    files = {
        "ann_1_5_sarsa.py": WRONG,
        "bo_LATE_2_6_sarsa.py": WRONG,
        "bo_2_7_swamp_isle.py": answer,
    }
    hand_in(tmp_path / "all.zip", files)
    assert ai_rl_grade("all.zip", "--out", "hw1", "-e", "sarsa,swamp_isle")[0] == 0
    out, first = tmp_path / "hw1", (tmp_path / "hw1" / "grades.csv").read_bytes()
    assert "### bo\n\n````text\nIt never \\forgets. ```\n````" in (out / "answers.md").read_text(
        "utf-8"
    )

    marks = "Week 1\r\n\r\nSubmission;Item;Points;Comment\r\n"
    marks += "2;sarsa;0,9;Appeal\r\nBO;swamp_isle.1;2;\r\n"
    (out / "marks.csv").write_bytes(marks.encode("utf-8-sig"))
    hand_in(tmp_path / "late" / "ann", {"sarsa.py": RIGHT})
    assert ai_rl_grade("late", "--out", "hw1", "-e", "sarsa")[0] == 0
    assert rows(out / "grades.csv") == [
        ["submission", "sarsa", "swamp_isle", "swamp_isle.1", "total", "id", "late"],
        ["ann", "1", "0", "", "1", "1", "no"],
        ["bo", "0.9", "0", "2", "2.9", "2", "yes"],
    ]
    assert (out / "marks.csv").read_bytes() == marks.encode("utf-8-sig")
    assert (out / "previous" / "grades_1.csv").read_bytes() == first
    assert "gives 0.9, in place of 0.61. Appeal" in (out / "bo" / "feedback.md").read_text("utf-8")
    assert rows(out / "canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1"],
        ["Points Possible", "", "", "", "", "2"],
        ["ann", "1", "", "", "", "1"],
        ["bo", "2", "", "", "", "2.9"],
    ]
    assert ai_rl_grade("all.zip", "--out", "hw1", "-e", "sarsa")[0] == 0
    assert rows(out / "grades.csv")[1][:2] == ["ann", "1"]
    assert ai_rl_grade("all.zip", "--student", "1", "--out", "hw1", "-e", "sarsa")[0] == 0
    assert [row[:2] for row in rows(out / "grades.csv")[1:]] == [["ann", "0.61"], ["bo", "0.9"]]
    (out / "marks.csv").write_text("submission,item,points\nbo,sarssa,1\n", encoding="utf-8")
    code, text = ai_rl_grade("late", "--out", "hw1")
    assert (code, "line 2: there is no item 'sarssa'. Did you mean sarsa?" in text) == (2, True)


@pytest.mark.thorough
def test_the_output_of_format_1_is_kept_whole(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format_1_grades.zip")) as archive:
        archive.extractall(out := tmp_path / "out")
    table, notes, page = rows(out / "grades.csv"), rows(out / "notes.csv"), contents_of(out / "bo")
    hand_in(tmp_path / "class" / "Cy Ng_3_assignsubmission_file", {"sarsa.py": WRONG})
    grade(tmp_path / "class", out, [SARSA])
    assert [row[:-1] for row in rows(out / "grades.csv") if row[0] != "Cy Ng"] == table
    assert (rows(out / "notes.csv")[: len(notes)], contents_of(out / "bo")) == (notes, page)
    assert ["sarsa", "the last frame is never learned", "2"] in rows(out / "mistakes.csv")
    assert ["Participant 3", "Cy Ng", "", "0.61", "1", ""] in rows(out / "moodle.csv")


@pytest.mark.thorough
def test_points_credit_and_tests_kept_back(ai_rl, ai_rl_grade, tmp_path, monkeypatch):
    ai_rl("init", "course", "--corrections", "--source", "x")
    monkeypatch.chdir(course := tmp_path / "course")
    manifest = (
        (course / "course.toml")
        .read_text("utf-8")
        .replace('"sarsa"\npart', '"sarsa"\npoints = 10\npart')
    )
    credit = '\n[credit]\n"the last frame is never learned" = 0.85\n'
    (course / "course.toml").write_text(manifest + credit, encoding="utf-8")
    secret = "def test_kept_back(solution):\n    assert solution.sarsa.__doc__ is None\n"
    hand_in(course / "tests/kept_back", {"test_sarsa.py": secret})
    documented = RIGHT.replace("    qualities:", "    'Mine.'\n    qualities:")
    hand_in(tmp_path / "class", {"ann/sarsa.py": WRONG, "bo/sarsa.py": documented})
    assert ai_rl_grade(tmp_path / "class", "--out", "out", "-e", "sarsa")[0] == 0
    assert [row[1] for row in rows(course / "out/grades.csv")] == ["sarsa", "8.5", "9.8"]
    hand_in(course / "tests/kept_back", {"test_sarsa.py": secret.replace("is None", "is not None")})
    code, text = ai_rl_grade(tmp_path / "class", "--out", "out", "-e", "sarsa")
    assert (code, "the correction of sarsa fails" in text) == (2, True)
    ai_rl("init", tmp_path / "handout", "--source", "x")
    assert not (tmp_path / "handout/tests/kept_back").exists()


def test_likeness_ignores_names_comments_and_layout():
    disguised = (
        RIGHT.replace("held", "kept")
        .replace("counts", "n")
        .replace("    def learn", "    # Mine\n\n    def learn")
    )
    disguised = disguised.replace(": dict[tuple[S, Action], int]", "").replace("learn(", "update(")
    assert fingerprint(SARSA, disguised) == fingerprint(SARSA, RIGHT) != fingerprint(SARSA, WRONG)
    assert fingerprint(SARSA, SARSA.statement.stub) == ""


def test_reports_never_go_among_the_submissions(ai_rl_grade, tmp_path):
    hand_in(tmp_path / "class" / "ann", {"sarsa.py": RIGHT})
    assert ai_rl_grade("class", "--out", "class/out")[0] == 2


@pytest.mark.skipif(not CAN_CONFINE, reason="nothing confines code on this system")
def test_a_submission_reaches_nothing_but_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "secret")
    (private := tmp_path / "exam.txt").write_text("secret", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as server:
        doors = [
            f"open({str(private)!r}).read()",
            f"open({str(private)!r}, 'w')",
            f"os.chmod({str(private)!r}, 0)",
            f"os.remove({str(private)!r})",
            f"open({str(tmp_path / 'class/bo/sarsa.py')!r}).read()",
            f"open({str(tmp_path / 'out/marks.csv')!r}, 'a')",
            f"open({str(tmp_path / 'out/.records/seed.txt')!r}).read()",
            f"socket.create_connection({server.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {server.getsockname()})",
            "os.environ['PASSWORD']",
            "open('left_behind').read()",
        ]
        trial = "import os, socket\nopened, SHUT = [], (OSError, KeyError)\n" + "".join(
            f"try:\n    {door}\n    opened.append({door!r})\nexcept SHUT:\n    pass\n"
            for door in doors
        )
        trial += "assert not opened, opened\nopen('left_behind', 'w').close()\n"
        hand_in(tmp_path / "class", {f"{name}/sarsa.py": trial + RIGHT for name in ("ann", "bo")})
        grades = grade(tmp_path / "class", tmp_path / "out", [SARSA], jobs=1).grades
    assert [each.record.results["sarsa"].feedback for each in grades] == ["All the tests pass."] * 2
    assert private.read_text("utf-8") == "secret"


@pytest.mark.thorough
def test_without_confinement_grading_needs_a_flag(ai_rl, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise grading_worker.NotConfinedError("code can still read a file outside")

    hand_in(tmp_path / "class" / "ann", {"sarsa.py": RIGHT})
    with monkeypatch.context() as patches:
        patches.setattr(grading_worker.GradingWorker, "grade", refuse)
        code, text = ai_rl("grade", "class", "--out", "out")
    assert (code, "--unconfined" in text, (tmp_path / "out/grades.csv").exists()) == (
        2,
        True,
        False,
    )
    assert (
        ai_rl(
            "grade", "class/ann", "--student", "Ann", "--out", "out", "-e", "sarsa", "--unconfined"
        )[0]
        == 0
    )
    assert rows(tmp_path / "out" / "grades.csv")[1] == ["Ann", "1", "1"]


def test_the_proof_sees_each_open_door(tmp_path):
    (bait := tmp_path / "bait.txt").touch()
    assert len(leaks(bait, tmp_path)) == 4
